"""Words for classes and properties: the graph's own labels, or else those in their IRIs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import unquote

import numpy as np

from graphqa.store.conventions import Conventions
from graphqa.store.indexing.triples import Triples
from graphqa.store.spelling import language, lexical

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[0-9])(?=[A-Z][a-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SEPARATORS = re.compile(r"[\W_]+")


def split_humps(text: str) -> str:
    """Spell "placeOfBirth" as "place Of Birth", and "ISBNCode" as "ISBN Code"."""
    return _HUMP.sub(" ", text)


def iri_words(iri: str) -> str:
    """The lower-case words of an IRI's last segment, or of the last part of a dotted name.

    A final `_s` is what is left of "spouse(s)" once it is made safe for an IRI.
    """
    segment = re.split(r"[/#:]", iri.rstrip("/#"))[-1]
    parts = unquote(segment).split(".")
    last = next((part for part in reversed(parts) if len(part) > 1), segment)
    return _SEPARATORS.sub(" ", split_humps(last.removesuffix("_s"))).strip().lower()


def language_rank(literal: str) -> int:
    """0 for plain English, 1 for a kind of English, 2 for no language and 3 for any other."""
    if literal.endswith('"@en'):
        return 0
    tag = language(literal)
    return 2 if not tag else 1 if tag.startswith("en-") else 3


class Labels:
    """Looks up what a graph says about its own vocabulary."""

    def __init__(self, triples: Triples, conventions: Conventions) -> None:
        self._triples = triples
        self._conventions = conventions
        self._literals = triples.literals
        self._bearers = {used: node for node, used in triples.between_iris(*conventions.claims)}
        self._labels: dict[str, str] = {}

    def label(self, iri: str) -> str:
        """Lower-case words. A foreign label is used only if the IRI is no more than an id."""
        if iri not in self._labels:
            words = iri_words(iri)
            given = self._texts(iri, self._conventions.names, not words.replace(" ", "").isalpha())
            if given:
                text = given[0] if " " in given[0] else split_humps(given[0])
                words = " ".join(text.replace("_", " ").lower().split()) or words
            self._labels[iri] = words
        return self._labels[iri]

    def comment(self, iri: str) -> str:
        """Other names for a property, and then its description."""
        aliases = self._texts(iri, self._conventions.aliases, foreign=False)
        comments = self._texts(iri, self._conventions.comments, foreign=False)
        return "; ".join(aliases[:5] + comments[:1])

    def _texts(self, iri: str, properties: Sequence[str], foreign: bool) -> list[str]:
        """What some properties say of an IRI, English first."""
        triples = self._triples
        term = triples.term(self._bearers.get(iri, iri))
        literals = []
        for subjects, objects in filter(None, map(triples.facts.get, properties)):
            start, stop = subjects.searchsorted(np.array([term, term + 1], np.int32))
            literals += [triples.spellings[o] for o in objects[start:stop] if o < self._literals]
        literals.sort(key=language_rank)
        return [lexical(text) for text in literals if foreign or language_rank(text) < 3]
