"""The shell's line editor: history that lasts, and completion of the graph's names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from graphqa.answering.result import answer_of, name_of
from graphqa.cache import cache_folder
from graphqa.commands.output.layout import one_line
from graphqa.language.tokens import name_words
from graphqa.store.interface import Store

_REMEMBERED = 1000
_OFFERED = 30
_LONGEST_NAME = 6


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
    for word in list(re.finditer(r"\b\w", line))[-_LONGEST_NAME:]:
        before, begun = line[: word.start()], line[word.start() :]
        prefix = " ".join(name_words(begun)) + " " * begun.endswith(" ")
        entries = store.names.completions(prefix, _OFFERED) if prefix.strip() else []
        labels = [name_of(answer_of(cell)) for cell in store.cells([e.term for e in entries])]
        fitting = [
            label
            for label in dict.fromkeys(map(one_line, labels))
            if name_words(label[: len(begun)]) == name_words(begun)
        ]
        if len(fitting) == 1:
            return [before + fitting[0]]
        if fitting:  # The line is cut back to what these share, so each keeps all that was typed.
            return [line + label[len(begun) :] for label in fitting]
    return []
