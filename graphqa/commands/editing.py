"""The shell's line editor: history that lasts, and completion of the graph's names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from graphqa.answering.completion import begun_names
from graphqa.cache import cache_folder
from graphqa.commands.output.layout import one_line
from graphqa.store.interface import Store

_REMEMBERED = 1000
_OFFERED = 30


@contextmanager
def line_editing(store: Store, commands: Sequence[str]) -> Iterator[None]:
    """Give `input` a history and completion, where Python has a line editor."""
    try:
        import readline
    except ImportError:
        yield
        return
    offered: list[str] = []

    def complete(line: str, state: int) -> str | None:
        if not state:
            offered[:] = completions(store, commands, line)
        return offered[state] if state < len(offered) else None

    history = cache_folder() / "history"
    with suppress(OSError):
        history.touch(0o600)
        readline.read_history_file(history)
    readline.set_history_length(_REMEMBERED)
    readline.set_completer(complete)
    readline.set_completer_delims("")  # A name may have begun several words ago.
    libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")
    if not libedit:
        readline.parse_and_bind("set show-all-if-ambiguous on")
    try:
        yield
    finally:
        with suppress(OSError):
            readline.write_history_file(history)


def completions(store: Store, commands: Sequence[str], line: str) -> list[str]:
    """The line with its command completed, or else the longest name that it ends in part of."""
    if line.startswith(":"):
        return [command for command in commands if command.startswith(line)]
    start, names = begun_names(store, line, _OFFERED)
    if len(names) == 1:
        return [line[:start] + one_line(names[0])]
    # The line is cut back to what these share, so each keeps all that was typed.
    return [line + one_line(name)[len(line) - start :] for name in names]
