"""The spans of a sentence that name things in the graph, each with the things that it may name.

Text is better spelled than questions are, and there is far more of it, so names match only whole
or as a surname. Namesakes are told apart later, by which of them are related.
"""

from collections.abc import Sequence
from typing import TypeAlias

from graphqa.ccg.lexicon import Lexicon
from graphqa.language.forms import known_forms, word_table
from graphqa.language.tokens import Token, name_word
from graphqa.language.values import Span, Value
from graphqa.learning.sentences.corpus import Link
from graphqa.store.local import LocalStore
from graphqa.store.names import Source

Names: TypeAlias = dict[Span, tuple[int, ...]]
_NAMESAKES = 4
_SURNAMES = 12
_LONGEST = 8


def given_names(tokens: Sequence[Token], links: Sequence[Link], store: LocalStore) -> Names:
    """The links that fall on whole tokens and name something that the graph has."""
    starts = {token.start: at for at, token in enumerate(tokens)}
    ends = {token.end: at + 1 for at, token in enumerate(tokens)}
    names: Names = {}
    for start, end, iri in links:
        if start in starts and end in ends and (term := store.index.term(f"<{iri}>")) is not None:
            names[starts[start], ends[end]] = (term,)
    return names


def link_names(
    tokens: Sequence[Token],
    values: Sequence[Value],
    given: Names,
    store: LocalStore,
    lexicon: Lexicon,
) -> Names:
    """The given names and, between them, the longest matches from left to right."""
    words = [name_word(token.word) for token in tokens]
    taken = {at for span in given for at in range(*span)}
    valued = {at for value in values for at in range(value.start, value.end)}
    content = [bool(word) and not lexicon.is_closed(word) for word in words]
    cased = any(token.text[0].isupper() for token in tokens)
    marked = [
        at not in valued
        and (not token.text.islower() or not known_forms(token.word))
        and (content[at] or (len(token.text) > 1 and token.text.isupper()))
        for at, token in enumerate(tokens)
    ]
    names, start = dict(given), 0
    while start < len(tokens):
        stop = start
        while stop < min(start + _LONGEST, len(tokens)) and stop not in taken:
            stop += 1
        for end in (
            range(stop, start, -1) if marked[start] or (content[start] and not cased) else ()
        ):
            if not (marked[end - 1] or end - 1 in valued or (content[end - 1] and not cased)):
                continue
            if not marked[start] and end - start == 1:
                continue
            if terms := named(" ".join(filter(None, words[start:end])), store):
                names[start, end], start = terms, end - 1
                break
        start += 1
    return names


def named(name: str, store: LocalStore, surnames: bool = True) -> tuple[int, ...]:
    """The things with a name, best connected first."""
    entries = store.names.exactly(name, _NAMESAKES)
    for place in word_table("demonyms").get(name, ()):
        entries += store.names.exactly(place, 1)
    if surnames and " " not in name:
        entries += [
            e for e in store.names.holding([name], _SURNAMES) if e.name.endswith(f" {name}")
        ]
    return tuple(dict.fromkeys([e.term for e in entries if e.source != Source.ACRONYM]))
