import sys

import pytest

from graphqa.commands.progress import Progress


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_drawn_on_stderr_and_only_on_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with Progress() as progress:
        progress("Reading [a].ttl")
        progress.advance(1, 2)
    out, err = capsys.readouterr()
    assert out == ""
    assert ("Reading [a].ttl" in err and "50%" in err) if terminal else err == ""
