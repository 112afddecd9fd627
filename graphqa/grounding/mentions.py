"""Mentions: the spans of a question that may name something, each with its likeliest readings."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from graphqa.ccg.lexicon import Lexicon
from graphqa.grounding.lookups import Finder, Hit, Match
from graphqa.grounding.weights import LOCAL, PRIORS, Evidence, Weights
from graphqa.language.tokens import Token, name_words
from graphqa.language.values import Span, Value
from graphqa.store.interface import Entity, Store
from graphqa.store.names import Source


class Mention(NamedTuple):
    """One reading of a span: a term, or all the namesakes together."""

    span: Span
    terms: tuple[int, ...]
    name: str
    match: Match
    corrected: bool
    score: float
    evidence: Evidence
    cut: Span | None = None
    """The longer name, if the span is only the "Michael" of a "Michael Jordan"."""


def likelihood(mention: Mention) -> float:
    """How surely a span is a name, from 0 to 1."""
    return min(max(mention.score + 0.5, 0), 2) / 2


def _share_of_name(hit: Hit) -> float:
    return min(1.0, len(hit.spelling.words) / (hit.entry.name.count(" ") + 1))


def _partial(hit: Hit) -> bool:
    return hit.match is Match.PARTIAL


def _several(hit: Hit) -> bool:
    return len(hit.spelling.content) > 1 and hit.match is Match.EXACT


def _displaced(hit: Hit) -> bool:
    return hit.whole and (hit.corrected or hit.match is Match.INFLECTED)


def _common(hit: Hit) -> bool:
    return not hit.spelling.unknown and len(hit.spelling.content) <= 1


FEATURES: list[tuple[str, float, Callable[[Hit], float]]] = [
    ("any", -1.2, lambda hit: 1.0),
    ("degree", 1.0, lambda hit: hit.degree),
    ("degree squared", 0.0, lambda hit: hit.degree**2),
    ("degree below a namesake", -0.5, lambda hit: hit.rival - hit.degree),
    ("more words", 0.5, lambda hit: min(len(hit.spelling.content) - 1, 2)),
    ("not in the dictionary", 0.8, lambda hit: hit.spelling.unknown),
    ("one common word", -0.4, _common),
    ("rare in names", 0.2, lambda hit: hit.spelling.rarity),
    ("capitalised", 0.8, lambda hit: hit.spelling.capitals),
    ("quoted", 1.5, lambda hit: hit.spelling.quoted),
    ("a number or date", -1.0, lambda hit: hit.spelling.valued),
    ("a word of the schema", -0.6, lambda hit: hit.spelling.schema_word),
    ("several words of the schema", 0.4, lambda hit: hit.spelling.schema_word and _several(hit)),
    ("only function words", -1.5, lambda hit: not hit.spelling.content),
    ("a function word at its edge", -0.4, lambda hit: hit.spelling.closed_edge),
    ("inside a longer name", -0.8, lambda hit: hit.inside),
    ("alias", -0.1, lambda hit: hit.entry.source == Source.ALIAS),
    ("value", -0.1, lambda hit: hit.entry.source == Source.VALUE),
    ("short name", -0.3, lambda hit: hit.entry.source == Source.SHORT),
    ("acronym", -1.2, lambda hit: hit.entry.source == Source.ACRONYM),
    ("inflected", -0.3, lambda hit: hit.match is Match.INFLECTED),
    ("not as typed, though that is a name", -0.8, _displaced),
    ("partial, though the words are a name", -0.8, lambda hit: hit.whole and _partial(hit)),
    ("demonym, though it is a name", -0.8, lambda hit: hit.whole and hit.match is Match.DEMONYM),
    ("demonym", -0.2, lambda hit: hit.match is Match.DEMONYM),
    ("gender", 0.2, lambda hit: hit.match is Match.GENDER),
    ("partial", -1.4, _partial),
    ("partial, share of name", 0.8, lambda hit: _partial(hit) * _share_of_name(hit)),
    ("partial, common word", -0.8, lambda hit: _partial(hit) and _common(hit)),
    (
        "partial, ends the name",
        0.3,
        lambda hit: _partial(hit) and hit.entry.name.endswith(hit.spelling.words[-1]),
    ),
    (
        "partial, begins the name",
        0.2,
        lambda hit: _partial(hit) and hit.entry.name.startswith(hit.spelling.words[0]),
    ),
    (
        "partial, a word of the schema",
        -1.0,
        lambda hit: _partial(hit) * hit.spelling.schema_word,
    ),
    ("cut from a longer name", -3.0, lambda hit: hit.cut),
    ("corrected", -0.7, lambda hit: hit.corrected),
    ("not the likeliest", -0.2, lambda hit: min(hit.rank, 2)),
    ("all namesakes", -0.1, lambda hit: len(hit.terms) > 1),
]
_NAMES = tuple(f"mention: {name}" for name, _, _ in FEATURES)
PRIORS.update(zip(_NAMES, (prior for _, prior, _ in FEATURES), strict=True))


def find_mentions(
    tokens: Sequence[Token],
    values: Sequence[Value],
    store: Store,
    lexicon: Lexicon,
    weights: Weights,
) -> list[Mention]:
    """Every reading of every span that matches a name or a value, best first."""
    hits = list(Finder(tokens, values, store, lexicon).hits())
    if not hits:
        return []
    degrees = store.degrees(np.array([hit.entry.term for hit in hits], np.int32))
    whole = {hit.span for hit in hits if hit.match is Match.EXACT}
    whole -= {hit.span for hit in hits if hit.spelling.closed_edge}
    rivals: dict[Span, float] = {}
    for hit, degree in zip(hits, degrees.tolist(), strict=True):
        hit.degree = math.log10(1 + degree) / 3
        rivals[hit.span] = max(rivals.get(hit.span, 0.0), hit.degree)
    mentions = []
    for hit in hits:
        start, end = hit.span
        hit.rival = rivals[hit.span]
        hit.whole = hit.span in whole
        hit.inside = any(s <= start and end <= e and e - s > end - start for s, e in whole)
        hit.cut = hit.spelling.run != hit.span and _is_part(hit, store)
        text = " ".join(hit.spelling.words)
        names = (*_NAMES, f"{LOCAL}mention: {text}", f"{LOCAL}entity: {hit.entry.name}")
        found = [feature(hit) for _, _, feature in FEATURES] + [1.0, 1.0]
        reading = hit.span, hit.terms, hit.entry.name, hit.match, hit.corrected
        cut = hit.spelling.run if hit.cut else None
        mentions.append(Mention(*reading, weights.score(names, found), Evidence(names, found), cut))
    return sorted(mentions, key=lambda mention: -mention.score)


def _is_part(hit: Hit, store: Store) -> bool:
    """Whether the span is some of a thing's name, and the word beside it is not."""
    (cell,) = store.cells([hit.entry.term])
    name = name_words((cell.label or "") if isinstance(cell, Entity) else "")
    return set(hit.spelling.words) < set(name) and not set(hit.spelling.beside) <= set(name)
