"""Look every span of a question up among the graph's names, in each way that it may be spelt."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from graphqa.ccg.lexicon import Lexicon
from graphqa.ccg.parser import quotations
from graphqa.grounding.weights import LARGE_SCHEMA
from graphqa.grounding.word_kinds import is_unit
from graphqa.language.encoder import is_word
from graphqa.language.forms import forms, known_forms, lemma, word_table
from graphqa.language.tokens import SIGNS, Token, name_word, name_words
from graphqa.language.values import Span, Value
from graphqa.store.interface import Store
from graphqa.store.names import LONGEST_NAME, Entry, Source

_NAMESAKES = 64
_READINGS = 4
_PARTIAL = 3
_QUALIFIERS = frozenset(["new", "north", "south", "east", "west", "upper", "lower", "non", "anti"])
"""A name without its qualifier is the name of something else: Mexico, York, Virginia."""
_COMPARING = frozenset(["than", "least", "most", "exactly", "top", *SIGNS])
_DERIVED = (("ist", "ism"), ("ist", "y"), ("ist", "s"), ("ician", "ics"), ("ian", "y"))
"""Endings of the word for a person, and of that for their field: Surrealist, dermatologist."""
_SPELLINGS = {"saint": "st", "mount": "mt", "fort": "ft"}
_SPELLINGS |= {short: whole for whole, short in _SPELLINGS.items()}


class Match(StrEnum):
    """How a span was turned into the name that it matched."""

    EXACT = "exact"
    INFLECTED = "inflected"
    DEMONYM = "demonym"
    GENDER = "gender"
    PARTIAL = "partial"


@dataclass(frozen=True, slots=True)
class Spelling:
    """What is known of a span before any entity is chosen."""

    words: list[str]
    content: list[str]
    unknown: float
    capitals: float
    quoted: bool
    valued: bool
    schema_word: bool
    rarity: float
    closed_edge: bool
    run: Span
    """The span, with any capitalised word beside it that looks like more of the same name."""
    beside: list[str]


@dataclass(slots=True)
class Hit:
    """A name that a span matched. The last fields are filled in when it is ranked."""

    span: Span
    spelling: Spelling
    entry: Entry
    match: Match
    corrected: bool
    rank: int
    terms: tuple[int, ...]
    degree: float = 0.0
    inside: bool = False
    whole: bool = False
    cut: bool = False
    rival: float = 0.0


@cache
def _genders() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for gender, nouns in word_table("genders").items():
        for noun in nouns:
            table.setdefault(noun, []).append(gender)
    return table


@cache
def _places() -> frozenset[str]:
    """Countries and the like. Mexico is not the Gulf of Mexico, as Physics is its department."""
    return frozenset(place for places in word_table("demonyms").values() for place in places)


class Finder:
    def __init__(
        self, tokens: Sequence[Token], values: Sequence[Value], store: Store, lexicon: Lexicon
    ) -> None:
        self._tokens = tokens
        self._store = store
        self._words = [name_word(token.word) for token in tokens]
        self._closed = [not word or lexicon.is_closed(word) for word in self._words]
        self._dotted = ["." in token.text for token in tokens]
        self._quoted = quotations(tokens)
        self._valued = {(value.start, value.end) for value in values}
        self._cased = any(token.text.islower() for token in tokens)
        self._counts = [store.names.frequency(word) if word else 0 for word in self._words]
        self._fixes = {
            at: store.names.corrections(word)
            for at, word in enumerate(self._words)
            if not (self._closed[at] or self._counts[at] > 2 or known_forms(word))
            if not (self._cased and tokens[at].text.isupper())  # A code, such as G-NVDR.
            if not is_word(word)
        }

    def hits(self) -> Iterator[Hit]:
        for start, first in enumerate(self._words):
            if not first:
                continue
            for end in range(start + 1, min(start + LONGEST_NAME, len(self._words)) + 1):
                if not self._words[end - 1]:
                    continue
                hits, alive = self._read((start, end))
                yield from hits
                if not alive:
                    break

    def _read(self, span: Span) -> tuple[list[Hit], bool]:
        """The readings of a span, and whether a longer one could still match."""
        start, end = span
        if self._is_amount(span) or self._begins_a_code(span):
            return [], True
        places = [at for at in range(start, end) if self._words[at]]
        content = [at for at in places if not self._closed[at]]
        if not content and not self._stands_out(span):
            return [], True
        words = [self._words[at] for at in places]
        versions = [(words, False)] + [
            ([fix if other == at else self._words[other] for other in places], True)
            for at in content
            for fix in self._fixes.get(at, ())
        ]
        found: list[tuple[list[Entry], Match, bool]] = []
        alive = len(content) <= 1
        for version, corrected in versions:
            for name, match in self._names(version, start, end):
                found.append((self._store.names.exactly(name, _NAMESAKES), match, corrected))
            needed = [
                word for word, at in zip(version, places, strict=True) if not self._closed[at]
            ]
            if needed and not self._closed[end - 1]:
                usable = not (self._closed[start] or span in self._valued or self._is_sort(version))
                holders = self._store.names.holding(needed, 1 + _PARTIAL * usable)
                alive |= bool(holders)
                if usable:
                    found.append(
                        ([e for e in holders if _fits(version, e)], Match.PARTIAL, corrected)
                    )
            else:
                alive = True
        return list(self._hits(span, places, content, found)), alive

    def _names(self, words: list[str], start: int, end: int) -> Iterator[tuple[str, Match]]:
        name = " ".join(words)
        yield name, Match.EXACT
        if any(self._dotted[start:end]):
            dotted = " ".join(token.text.replace(".", " ") for token in self._tokens[start:end])
            yield " ".join(name_words(dotted)), Match.EXACT
        if words[0] in _SPELLINGS and words[1:]:
            yield " ".join([_SPELLINGS[words[0]], *words[1:]]), Match.EXACT
        readings = forms(words[-1])
        if (singular := readings.get("plural", words[-1])) != words[-1]:
            yield " ".join([*words[:-1], singular]), Match.INFLECTED
        elif "noun" in readings and "adjective" not in known_forms(name) and len(name) > 2:
            yield name + "s", Match.INFLECTED
        if len(words) == 2 or (
            words[1:] and self._tokens[start].end == self._tokens[start + 1].start
        ):
            yield "".join(words), Match.INFLECTED
        if end < len(self._tokens) and self._tokens[end].word == "'s":
            yield name + "s", Match.INFLECTED
        base = " ".join([*words[:-1], lemma(words[-1])])
        for ending, other in _DERIVED:
            if base.endswith(ending) and len(base) > len(ending) + 3:
                yield base.removesuffix(ending) + other, Match.INFLECTED
        demonyms = word_table("demonyms")
        for place in demonyms.get(name) or demonyms.get(name.removesuffix("s")) or []:
            yield place, Match.DEMONYM
        for gender in _genders().get(base, ()):
            yield gender, Match.GENDER

    def _is_amount(self, span: Span) -> bool:
        """Whether a span is a number that is compared with, or a unit: no highway and no state."""
        start, end = span
        if span in self._valued:
            return start > 0 and self._tokens[start - 1].word in _COMPARING
        typed = self._tokens[start].text.islower() and self._tokens[start - 1].word != "in"
        return end == start + 1 and typed and is_unit(self._tokens, start)

    def _begins_a_code(self, span: Span) -> bool:
        """The "AB" of AB-1043 is nobody's initials."""
        start, end = span
        if end > start + 1 or len(self._tokens) < end + 2 or len(self._words[start]) > 3:
            return False
        letters, dash, digits = self._tokens[start : end + 2]
        glued = dash.text == "-" and digits.start == letters.end + 1
        return glued and letters.word.isalpha() and digits.word.isdigit()

    def _is_sort(self, words: list[str]) -> bool:
        """Whether words are a plural of the schema: "countries" is not "Nordic Countries"."""
        plural = len(words) == 1 and known_forms(words[0]).get("plural", words[0]) != words[0]
        return (
            plural
            and self._store.glossary.has_word(words[0])
            and self._store.breadth < LARGE_SCHEMA
        )

    def _stands_out(self, span: Span) -> bool:
        """Function words name something only in quotes, in capitals or after "the": the US."""
        start, end = span
        return (
            span in self._quoted
            or (start > 0 and self._cased and self._tokens[start].text[0].isupper())
            or (start > 0 and end - start == 1 and self._words[start - 1] in ("the", "in", "of"))
        ) and self._words[start] not in ("the", "a", "i")

    def _hits(
        self,
        span: Span,
        places: list[int],
        content: list[int],
        found: list[tuple[list[Entry], Match, bool]],
    ) -> Iterator[Hit]:
        seen: set[int] = set()
        spelling = None
        for entries, match, corrected in [one for one in found if one[0]]:
            fresh = list({e.term: e for e in entries[::-1] if e.term not in seen}.values())[::-1]
            fresh.sort(key=lambda entry: entry.source >= Source.SHORT)
            if not fresh:
                continue
            spelling = spelling or self._spell(span, places, content)
            seen.update(entry.term for entry in fresh)
            values = [entry for entry in fresh if entry.source == Source.VALUE]
            if values[1:] and match is not Match.PARTIAL:  # "Paid" and "paid" are one status.
                terms = tuple(sorted(entry.term for entry in values))
                yield Hit(
                    span, spelling, values[0], match, corrected, fresh.index(values[0]), terms
                )
                fresh = [entry for entry in fresh if entry not in values]
            for rank, entry in enumerate(
                fresh[: _PARTIAL if match is Match.PARTIAL else _READINGS]
            ):
                yield Hit(span, spelling, entry, match, corrected, rank, (entry.term,))
            namesakes = sorted(e.term for e in fresh if e.source <= Source.ALIAS)
            if match is Match.EXACT and len(namesakes) > 1:
                yield Hit(span, spelling, fresh[0], match, corrected, 0, tuple(namesakes))

    def _spell(self, span: Span, places: list[int], content: list[int]) -> Spelling:
        start, end = span
        first, stop = start - self._continues(start - 1, True), end + self._continues(end, False)
        words = [self._words[at] for at in content]
        share = 1 / max(len(content), 1)
        capitals = [at for at in content or places if at and self._tokens[at].text[0].isupper()]
        return Spelling(
            words=[self._words[at] for at in places],
            content=words,
            unknown=share * sum(not known_forms(word) for word in words),
            capitals=self._cased * share * len(capitals),
            quoted=span in self._quoted,
            valued=span in self._valued,
            schema_word=bool(words) and all(map(self._store.glossary.has_word, words)),
            rarity=1 - math.log10(1 + min(self._counts[at] for at in content or places)) / 3,
            closed_edge=self._closed[places[0]] or self._closed[places[-1]],
            run=(first, stop),
            beside=self._words[first:start] + self._words[end:stop],
        )

    def _continues(self, at: int, before: bool) -> bool:
        """Whether a word goes on the name beside it. One before it may be a title: "Professor"."""
        if not (self._cased and 0 <= at < len(self._tokens)) or self._closed[at]:
            return False
        word = self._words[at]
        ordinary = self._store.glossary.has_word(word) or (before and bool(known_forms(word)))
        return self._tokens[at].text.istitle() and not ordinary


def _fits(words: list[str], entry: Entry) -> bool:
    """Part of a name matches only in order, and part of a code never does."""
    rest = iter(name := entry.name.split(" "))
    coded = any(word[-1].isdigit() for word in name) and len(name) <= 3
    spelled = all(word in rest for word in words if word not in ("the", "of"))
    dropped = name[0] in _QUALIFIERS and name[0] not in words and len(name) == len(words) + 1
    dropped |= name[-len(words) - 1 :] == ["of", *words] and " ".join(words) in _places()
    return spelled and not dropped and not (coded and not any(word[-1].isdigit() for word in words))
