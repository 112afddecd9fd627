import pytest
from click.testing import CliRunner

from graphqa.commands.main import graphqa

FACT = "<http://example.org/a> <http://example.org/p> <http://example.org/b> .\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dirty.nt").write_text(f"{FACT}junk\n")
    return lambda *arguments: CliRunner().invoke(graphqa, ["load", *arguments, "--kb", "kb"])


def test_a_broken_line_stops_the_load_and_names_the_flag_that_skips_it(load):
    failed = load("dirty.nt")
    assert (failed.exit_code, failed.stdout) == (2, "")
    assert failed.stderr.startswith("dirty.nt, line 2: ") and "--skip-broken" in failed.stderr

    skipped = load("dirty.nt", "--skip-broken")
    assert (skipped.exit_code, skipped.stdout) == (0, "kb holds 1 triple from 1 file.\n")
    assert skipped.stderr.startswith("Skipped 1 broken line. The first: dirty.nt, line 2: ")


@pytest.mark.parametrize(
    "name, message",
    [("absent.ttl", "no such file"), (".", "is a folder"), ("https://example.org/a.ttl", "URL")],
)
def test_what_is_not_a_file_is_refused_before_anything_is_made(load, tmp_path, name, message):
    result = load("dirty.nt", name)
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "kb").exists()
