"""The things that earlier turns have brought up, and which pronouns agree with them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphqa.answering.drafts import GROUP, Draft, anchored
from graphqa.answering.english import singularise
from graphqa.answering.links import used_mentions
from graphqa.answering.result import Result, answer_of, cells_of, name_of
from graphqa.graphs.query import Ask, Function, Measure
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.language.encoder import encode
from graphqa.language.tokens import name_words
from graphqa.store.interface import Kind, Store, Terms
from graphqa.store.local import term_of

_SORTS = {
    "person": ("person", "employee", "practitioner"),
    "place": ("place", "building"),
    "thing": ("organization", "product", "event", "document", "film", "thing"),
}
"""A class is of the sort whose words its name is most like."""
_GENDERS = {"male": ("male", "man", "m"), "female": ("female", "woman", "f")}
_CLASSES = 12
_NAMESAKES = 8
_LONGEST_NAME = 8


class Referent(NamedTuple):
    """One thing, or several that an answer listed together."""

    terms: tuple[int, ...]
    name: str
    nouns: tuple[str, ...]
    """The classes that hold them all, the widest first."""
    answered: bool = False
    """Whether it was an answer, rather than named in a question."""

    def draft(self) -> Draft:
        return anchored(self.name, self.terms)


def referents_of(result: Result, analysis: Analysis, reading: Reading) -> list[Referent]:
    """The answers of a turn, and then the things that its question named."""
    store = analysis.scene.store
    groups = [_answered(result, analysis, reading), *(m.terms for m in used_mentions(reading))]
    return [
        referent(store, terms)._replace(answered=not at)
        for at, terms in enumerate(groups)
        if terms and store.kinds(_array(terms[:1]))[0] < Kind.TEXT
    ]


def referent(store: Store, terms: Sequence[int]) -> Referent:
    classes = store.classes
    shared = [
        number for number, share in store.memberships([_array(terms)])[0].items() if share == 1
    ]
    shared.sort(key=lambda number: (not classes.asserted[number], -classes.sizes[number]))
    asserted = [number for number in shared if classes.asserted[number]] or shared
    nouns = tuple(singularise(classes.labels[number]) for number in asserted[:_CLASSES])
    name = GROUP
    if len(terms) == 1:
        label = name_of(answer_of(store.cells(terms)[0]))
        name = " ".join(label.split()[:_LONGEST_NAME]) if name_words(label) else "That"
    return Referent(tuple(sorted(terms)), name, nouns)


def gender_of(store: Store, one: Referent) -> str | None:
    """ "male" or "female", if the graph links the thing to exactly one of those."""
    found = []
    for gender, names in _GENDERS.items():
        terms = [entry.term for name in names for entry in store.names.exactly(name, _NAMESAKES)]
        if terms and store.joins([(_array(one.terms), _array(terms))], 1)[0]:
            found.append(gender)
    return found[0] if len(found) == 1 else None


def sort_of(nouns: Sequence[str]) -> str | None:
    """ "person", "place" or "thing", going by the nouns for something, if there are any."""
    if not nouns:
        return None
    meaning = np.sum([encode(noun) for noun in nouns], axis=0)
    return max(_SORTS, key=lambda sort: max(float(encode(w) @ meaning) for w in _SORTS[sort]))


def counted(analysis: Analysis, reading: Reading) -> Terms | None:
    """The things that a reading counts, if that is all that it does."""
    if isinstance(reading.query, Ask) or reading.query.rows is not None:
        return None
    match reading.query.columns:
        case (Measure(function=Function.COUNT, things=things),):
            return analysis.scene.terms(things)
    return None


def _answered(result: Result, analysis: Analysis, reading: Reading) -> Sequence[int]:
    """The things counted, or else the entities of the first column."""
    if result.answers and (things := counted(analysis, reading)) is not None:
        return things.tolist()  # type: ignore[no-any-return]
    cells = (cells_of(answer)[0] for answer in result.answers)
    terms = {term_of(analysis.scene.store, cell["iri"]) for cell in cells if isinstance(cell, dict)}
    return [term for term in terms if term is not None]


def _array(terms: Sequence[int]) -> Terms:
    return np.unique(np.array(terms, np.int32))
