"""The graph's names that finish a question as it is typed."""

import re

from graphqa.answering.terms import cell_text
from graphqa.language.tokens import name_words
from graphqa.store.interface import Store

_LONGEST_NAME = 6


def begun_names(store: Store, line: str, limit: int) -> tuple[int, list[str]]:
    """Where the longest unfinished name at the end of a line starts, and what it may be."""
    for word in list(re.finditer(r"\b\w", line))[-_LONGEST_NAME:]:
        begun = line[word.start() :]
        prefix = " ".join(name_words(begun)) + " " * begun.endswith(" ")
        entries = store.names.completions(prefix, limit) if prefix.strip() else []
        labels = dict.fromkeys(map(cell_text, store.cells([entry.term for entry in entries])))
        if fitting := [n for n in labels if name_words(n[: len(begun)]) == name_words(begun)]:
            return word.start(), fitting
    return len(line), []
