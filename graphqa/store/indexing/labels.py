"""Words for classes and properties: the graph's own labels, or else those in their IRIs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

import numpy as np

from graphqa.language.forms import known_forms
from graphqa.store.conventions import Conventions
from graphqa.store.indexing.triples import Triples
from graphqa.store.spelling import language_rank, lexical

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[0-9])(?=[A-Z][a-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ABBREVIATIONS = {
    "addr": "address", "amt": "amount", "avg": "average", "cnt": "count", "ctry": "country",
    "dept": "department", "desc": "description", "descr": "description", "dt": "date",
    "dob": "date of birth", "ht": "height", "mfr": "manufacturer", "mgr": "manager",
    "nbr": "number", "nm": "name", "nr": "number", "num": "number", "pct": "percent",
    "qty": "quantity", "tel": "telephone", "wt": "weight", "yr": "year",
}  # fmt: skip
_SHORTEST_PART = 4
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


def path_words(iri: str) -> list[str]:
    """The lower-case words of all that follows an IRI's host."""
    return _SEPARATORS.sub(" ", split_humps(unquote(iri.split("/", 3)[-1]))).lower().split()


def with_own_types(triples: Triples, conventions: Conventions) -> Conventions:
    """Add a graph's own "instance of" and "subclass of", as each Wikibase has under some id."""
    labels, own = Labels(triples, conventions), {"instance of": [], "subclass of": list[str]()}
    for iri, (_, objects) in triples.facts.items():
        known = iri in conventions.types or iri in conventions.subclasses
        if not known and objects.min() >= triples.literals and labels.label(iri) in own:
            own[labels.label(iri)].append(iri)
    return replace(
        conventions,
        types=(*conventions.types, *own["instance of"]),
        subclasses=(*conventions.subclasses, *own["subclass of"]),
    )


class Labels:
    """Looks up what a graph says about its own vocabulary."""

    def __init__(self, triples: Triples, conventions: Conventions) -> None:
        self._triples = triples
        self._conventions = conventions
        self._term = cache(triples.term)
        self._bearers = {used: node for node, used in triples.between_iris(*conventions.claims)}
        self._labels: dict[str, str] = {}
        self.vocabulary = {word for iri in triples.facts for word in path_words(iri)}
        """The words in the IRIs of the properties."""

    def label(self, iri: str) -> str:
        """Lower-case words. A foreign label is used only if the IRI is no more than an id."""
        if iri not in self._labels:
            words = iri_words(iri)
            given = self._texts(iri, self._conventions.names, not words.replace(" ", "").isalpha())
            if given:
                text = given[0] if " " in given[0] else split_humps(given[0])
                words = " ".join(text.replace("_", " ").lower().split()) or words
            self._labels[iri] = self._spelt_out(words)
        return self._labels[iri]

    def aliases(self, iri: str) -> list[str]:
        return self._texts(iri, self._conventions.aliases, foreign=False)

    def comment(self, iri: str) -> str:
        """Other names for a property, that in its IRI among them, and then its description."""
        aliases = self.aliases(iri)
        words = [word for word in iri_words(iri).split() if len(word) > 3]
        if words and all(known_forms(word) and word not in self.label(iri) for word in words):
            aliases.append(iri_words(iri))
        comments = self._texts(iri, self._conventions.comments, foreign=False)
        return "; ".join(aliases[:5] + comments[:1])

    def _spelt_out(self, label: str) -> str:
        """Expand "qty", part "countrycode", and read the "no" of "part no" as "number"."""
        words = [_ABBREVIATIONS.get(word) or self._parted(word) for word in label.split()]
        if words[:2] == ["no", "of"]:
            words[0] = "number"
        if len(words) > 1 and words[-1] == "no":
            words[-1] = "number"
        return " ".join(words)

    def _parted(self, word: str) -> str:
        """Two words run together are told from one rare word by being used elsewhere."""
        if known_forms(word):
            return word
        if word.endswith("by") and "participle" in known_forms(word[:-2]):
            return f"{word[:-2]} by"
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            parts = word[:cut], word[cut:]
            if all(part in self.vocabulary and known_forms(part) for part in parts):
                return " ".join(parts)
        return word

    def _texts(self, iri: str, properties: Sequence[str], foreign: bool) -> list[str]:
        """What some properties say of an IRI, English first."""
        triples = self._triples
        term = self._term(self._bearers.get(iri, iri))
        literals = []
        for subjects, objects in filter(None, map(triples.facts.get, properties)):
            start, stop = subjects.searchsorted(np.array([term, term + 1], np.int32))
            literals += [triples.spellings[o] for o in objects[start:stop] if o < triples.literals]
        literals.sort(key=language_rank)
        return [lexical(text) for text in literals if foreign or language_rank(text) < 3]
