"""The lattice that the chart starts from: every reading of every word, phrase, name and value."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from graphqa.ccg.lexicon import Lexicon
from graphqa.ccg.logic import Word
from graphqa.language.forms import forms, known_forms, lemma
from graphqa.language.tokens import SIGNS, Token
from graphqa.language.values import Span, Value

SKIP_CONTENT_WORD = 6.0
_SKIP_FUNCTION_WORD = 3.5
_DEAREST_RUN = 2 * SKIP_CONTENT_WORD
_TAKEN_WORD = 2.0
"""For an ordinary reading of part of a value, or of an unknown word in a name."""


class Reading(NamedTuple):
    """A word under one key of the lexicon, spread over any skipped tokens beside it."""

    start: int
    end: int
    word: Word
    key: str
    cost: float


class Lattice:
    """The readings of a text, and the spans of it that may be passed over."""

    def __init__(
        self,
        tokens: Sequence[Token],
        names: Mapping[Span, float],
        values: Sequence[Value],
        lexicon: Lexicon,
    ) -> None:
        self._words = words = [token.word for token in tokens]
        self._lexicon = lexicon
        self._readings: list[Reading] = []
        marks = [at for at, word in enumerate(words) if not (word[0].isalnum() or word in SIGNS)]
        self._skips = {(at, at + 1): 0.0 for at in marks}
        for (start, end), cost in names.items():
            self._add(Word(start, end, as_typed(tokens[start:end])), "<name>", cost)
        for value in values:
            key = "<ordinal>" if value.ordinal else "<date>" if value.period else "<number>"
            self._add(Word(value.start, value.end, " ".join(words[value.start : value.end])), key)
        self._add_phrases()
        taken = {at for value in values for at in range(value.start, value.end)}
        taken |= {at for span in names for at in range(*span) if not known_forms(words[at])}
        self._add_open_words(taken)

    def harmless(self) -> set[int]:
        """The tokens that are punctuation or filler."""
        return {at for span in self._skips for at in range(*span)}

    def readings(self, skip_words: bool = False) -> list[Reading]:
        """Each reading swallows the skips after it, and the first also those before it."""
        runs = self._runs(skip_words)
        spread = []
        for reading in self._readings:
            spread.append(reading)
            start, end, word, key, cost = reading
            for stop, extra in runs.get(end, {}).items():
                spread.append(Reading(start, stop, word, key, cost + extra))
        if opening := runs.get(0):
            spread += [
                Reading(0, end, word, key, cost + opening[start])
                for start, end, word, key, cost in spread
                if start in opening
            ]
        return spread

    def _add(self, word: Word, key: str, cost: float = 0.0) -> None:
        self._readings.append(Reading(word.start, word.end, word, key, cost))

    def _add_phrases(self) -> None:
        words, lexicon, openings = self._words, self._lexicon, _openings(self._lexicon)
        for start, phrase in enumerate(words):
            for end in range(start + 1, len(words) + 1):
                if phrase in lexicon.entries:
                    self._add(Word(start, end, _base(phrase)), phrase)
                if phrase in lexicon.skips:
                    self._skips[start, end] = lexicon.skips[phrase]
                if end == len(words) or phrase not in openings:
                    break
                phrase += " " + words[end]

    def _add_open_words(self, taken: set[int]) -> None:
        for at, word in enumerate(self._words):
            if word[0].isalnum() and not self._lexicon.is_closed(word):
                cost = self._lexicon.opens.get(word, 0.0) + _TAKEN_WORD * (at in taken)
                for tag, base in forms(word).items():
                    self._add(Word(at, at + 1, base), f"<{tag}>", cost)

    def _runs(self, skip_words: bool) -> dict[int, dict[int, float]]:
        """From each place, where skipping can lead and at what cost."""
        skips = dict(self._skips)
        for at, word in enumerate(self._words if skip_words else ()):
            closed = self._lexicon.is_closed(word)
            skips.setdefault((at, at + 1), _SKIP_FUNCTION_WORD if closed else SKIP_CONTENT_WORD)
        runs: dict[int, dict[int, float]] = {}
        for (start, end), cost in sorted(skips.items(), reverse=True):
            found = runs.setdefault(start, {})
            for stop, rest in [(end, 0.0), *runs.get(end, {}).items()]:
                if cost + rest < found.get(stop, _DEAREST_RUN):
                    found[stop] = cost + rest
        return runs


def as_typed(tokens: Sequence[Token]) -> str:
    """The text of some tokens, with one space wherever there was any."""
    text = tokens[0].text
    for before, token in pairwise(tokens):
        text += " " * (before.end < token.start) + token.text
    return text


@lru_cache(maxsize=8)
def _openings(lexicon: Lexicon) -> frozenset[str]:
    """The beginnings of the lexicon's phrases."""
    phrases = (key.split(" ") for key in (*lexicon.entries, *lexicon.skips))
    return frozenset(" ".join(words[:n]) for words in phrases for n in range(1, len(words)))


def _base(phrase: str) -> str:
    readings = known_forms(phrase)
    if phrase in ("most", "more", "least", "less"):
        return phrase
    verb = phrase in ("has", "had", "having", "does", "did", "done", "doing")
    return (
        lemma(phrase)
        if verb
        else readings.get("superlative") or readings.get("comparative") or phrase
    )
