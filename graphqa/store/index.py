"""The memory-mapped index of a graph: its terms, its facts by step and by term, and its classes.

Terms are numbered in the order of their N-Triples forms, so literals come first. What the schema
implies is already among the facts and members; `alternatives`, `derivation`, `typing` and `same`
say how it got there, so that SPARQL can imply the same. Every array returned may be a read-only
view of a file.
"""

from __future__ import annotations

import json
import pathlib
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphqa.errors import TooLargeError
from graphqa.graphs.query import Path, Step, Term
from graphqa.store.arrays import NOTHING, Integers, distinct, locate, pack, spans, unpack
from graphqa.store.columns import Strings, open_column
from graphqa.store.interface import Cell, Classes, Entity, Steps, Terms
from graphqa.store.spelling import lexical, value

LIST_MEMBER = "urn:graphqa:list:member"
"""Stands, wherever a property's IRI may, for the path `rdf:rest*/rdf:first`."""
MOST_REPEATS = 5_000_000
"""How many rows a step may give beyond its own facts. Paths through a hub square them."""


class Link(NamedTuple):
    """A property as the graph states it, read from subject to object unless `backwards`."""

    iri: str
    backwards: bool


class Alternative(NamedTuple):
    """One link; or, if `transitive`, a chain of one or more of any of `links`: `(p|^q)+`."""

    links: tuple[Link, ...]
    transitive: bool


class Derivation(NamedTuple):
    """The members of a class: terms with a type in `classes`, and untyped terms at `ends`."""

    classes: tuple[str, ...]
    """The IRIs of the class, its equivalents and its subclasses, where some term is stated one."""
    ends: tuple[Link, ...]
    """A term that is no literal, has no type, and from which one of these leads, is a member."""


class Typing(NamedTuple):
    """A term has a type if one of `properties` leads from it to an IRI that is not `ignored`."""

    properties: tuple[str, ...]
    ignored: tuple[str, ...]
    """The likes of `owl:Thing` and `owl:Class` that this graph uses as types."""


class Index:
    """A graph's index, opened in constant time. Safe to share between threads.

    A step has every fact of its properties, so it equals the union of its `alternatives` exactly.
    The facts with one step and one source are a *group*; groups are in order of step, then source.
    """

    def __init__(self, folder: pathlib.Path) -> None:
        self._spellings = Strings.open(folder, "terms")
        self._labels = Strings.open(folder, "terms.labels")
        self.kinds: NDArray[np.int8] = open_column(folder, "terms.kinds")
        """The `Kind` of every term, indexed by term."""
        self.degrees: NDArray[np.int64] = open_column(folder, "terms.degrees")
        """How many facts each term takes part in."""
        self._numbers: NDArray[np.float64] = open_column(folder, "terms.numbers")
        self.literals: int = len(self._numbers) - 1
        """How many literals there are. A term is one if it is less than this."""

        self._step_groups = open_column(folder, "steps.groups").data
        self._sources: Terms = open_column(folder, "groups.sources")
        self.starts: NDArray[np.int64] = open_column(folder, "groups.starts")
        """Group `g` leads to `ends[starts[g]:starts[g + 1]]`, which are in ascending order."""
        self.ends: NDArray[np.int32] = open_column(folder, "groups.ends")
        self._exits: NDArray[np.int64] = open_column(folder, "terms.exits")
        self.exit_steps: NDArray[np.int32] = open_column(folder, "exits.steps")
        self.exit_groups: NDArray[np.int32] = open_column(folder, "exits.groups")
        self.exit_mediated: NDArray[np.bool_] = open_column(folder, "exits.mediated")
        """Whether the exit leads to some mediator."""

        self._class_members: NDArray[np.int64] = open_column(folder, "classes.members")
        self._members: Terms = open_column(folder, "members.terms")
        self._term_classes: NDArray[np.int64] = open_column(folder, "terms.classes")
        self._categories: NDArray[np.int32] = open_column(folder, "members.classes")
        self.homes: NDArray[np.int32] = open_column(folder, "terms.homes")
        """The smallest class that each term is stated to be in, or -1."""

        self.steps = Steps(
            keys=Strings.open(folder, "steps.keys"),
            labels=Strings.open(folder, "steps.labels"),
            comments=Strings.open(folder, "steps.comments"),
            backwards=open_column(folder, "steps.backwards"),
            naming=open_column(folder, "steps.naming"),
            facts=open_column(folder, "steps.facts"),
            kinds=open_column(folder, "steps.kinds"),
            targets=open_column(folder, "steps.targets"),
        )
        self.opposites: NDArray[np.int32] = open_column(folder, "steps.opposites")
        """The step that undoes each: `step ^ 1`, but the forward step of a symmetric relation."""
        self.classes = Classes(
            keys=Strings.open(folder, "classes.keys"),
            labels=Strings.open(folder, "classes.labels"),
            sizes=open_column(folder, "classes.sizes"),
            asserted=open_column(folder, "classes.asserted"),
        )
        self._alternatives = Strings.open(folder, "relations.alternatives")
        self._derivations = Strings.open(folder, "classes.derivations")
        properties, ignored = json.loads(Strings.open(folder, "typing")[0])
        self.typing = Typing(tuple(properties), tuple(ignored))
        self.merged: Terms = open_column(folder, "same.merged")
        """The terms that `owl:sameAs` merged into another. They have no facts or classes left."""
        self.representatives: NDArray[np.int32] = open_column(folder, "same.representatives")
        """What each of `merged` became.

        Of the terms that a chain of `owl:sameAs` joins, in either direction, those with other facts
        are merged. They are represented by their least IRI, or by a blank node if there is no IRI.
        """

    def __len__(self) -> int:
        """How many terms there are."""
        return len(self.kinds)

    def sources(self, step: Step) -> Terms:
        """All the terms that have the step."""
        return self._sources[self._step_groups[step] : self._step_groups[step + 1]]

    def neighbours(self, term: Term, step: Step) -> Terms:
        """Where one step leads from one term."""
        low, high = self._step_groups[step], self._step_groups[step + 1]
        sources = self._sources.data
        group = bisect_left(sources, term, low, high)
        if group == high or sources[group] != term:
            return NOTHING
        return self.ends[self.starts[group] : self.starts[group + 1]]

    def edges(self, terms: Integers, step: Step) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Each fact of `step` from `terms`: its source's position in `terms`, and its end.

        `terms` may be in any order and may repeat. The facts are in order of position, then end.
        """
        if len(terms) == 1:
            ends = self.neighbours(int(terms[0]), step)
            return np.zeros(len(ends), np.int64), ends
        sources = self.sources(step)
        places = locate(sources, terms.astype(np.int32, copy=False))
        positions = (sources.take(places, mode="clip") == terms).nonzero()[0]
        groups = places[positions] + np.int64(self._step_groups[step])
        if len(groups) * (facts := int(self.steps.facts[step])) > MOST_REPEATS:
            rows = int((self.starts[1:][groups] - self.starts[groups]).sum())
            if rows > facts + MOST_REPEATS:
                raise TooLargeError(
                    f"This reading pairs up {rows:,} things, and the most is about "
                    f"{MOST_REPEATS:,}. Ask about fewer."
                )
        sizes, ends = self.expand(groups)
        return positions.repeat(sizes), ends

    def pairs(self, terms: Integers, path: Path) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Like `edges` for a whole path, each pair once. An empty path stays where it is.

        A path of two or more steps never ends at the term where it began.
        """
        if not path:
            return np.arange(len(terms)), terms.astype(np.int32, copy=False)
        positions, ends = self.edges(terms, path[0])
        if len(path) == 1:
            return positions, ends
        for step in path[1:]:
            onward, ends = self.edges(ends, step)
            origins, ends = unpack(distinct(pack(positions[onward], ends)))
            positions = origins.astype(np.int64)
        away = terms[positions] != ends
        return positions[away], ends[away]

    def follow(self, terms: Terms, path: Path) -> Terms:
        """The distinct ends of `pairs(terms, path)`."""
        if not path:
            return terms
        if len(terms) == 1:
            start = int(terms[0])
            ends = self.neighbours(start, path[0])
            for step in path[1:]:
                ends = self.follow(ends, (step,))
            return ends[ends != start] if len(path) > 1 else ends
        if len(path) == 1:
            return distinct(self.edges(terms, path[0])[1])
        # Listing the pairs can take the square of the facts. An end is ruled out only if a single
        # start reaches it, so it is enough to carry the least and the greatest start of each term.
        least = greatest = ends = terms
        for step in path:
            positions, ends = self.edges(ends, step)
            if not len(ends):
                return NOTHING
            order = ends.argsort()
            positions, ends = positions[order], ends[order]
            runs = np.flatnonzero(np.diff(ends, prepend=-1))
            least = np.minimum.reduceat(least[positions], runs)
            greatest = np.maximum.reduceat(greatest[positions], runs)
            ends = ends[runs]
        return ends.compress((least != ends) | (greatest != ends))

    def exits(self, terms: Integers) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """How many steps each term has, and the places of them all in the `exit_` columns.

        A symmetric relation is listed by its forward step alone.
        """
        starts = self._exits[terms]
        sizes = self._exits[1:][terms] - starts
        return sizes, spans(starts, sizes)

    def expand(self, groups: Integers) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """How many ends each group has, and all those ends."""
        starts = self.starts[groups]
        sizes = self.starts[1:][groups] - starts
        return sizes, self.ends.take(spans(starts, sizes))

    def members(self, category: int) -> Terms:
        """The terms of a class, by assertion or by what the schema implies."""
        return self._members[self._class_members[category] : self._class_members[category + 1]]

    def categories(self, terms: Integers) -> NDArray[np.int32]:
        """The classes of each term in turn, laid end to end."""
        if len(terms) == 1:
            return self._categories[self._term_classes[terms[0]] : self._term_classes[terms[0] + 1]]
        starts = self._term_classes[terms]
        return self._categories[spans(starts, self._term_classes[1:][terms] - starts)]

    def numbers(self, terms: Integers) -> NDArray[np.float64]:
        """Each term's value, or NaN if it is not a number: see `spelling.classify`."""
        return self._numbers.take(terms, mode="clip")

    def texts(self, terms: Integers) -> list[str]:
        """Each literal's lexical form, and each IRI without its brackets."""
        return [lexical(spelling) for spelling in self._spellings.take(terms)]

    def spell(self, term: Term) -> str:
        """A term in N-Triples, as the store itself writes it."""
        return self._spellings[term]

    def term(self, spelling: str) -> Term | None:
        """The term with this N-Triples form, or the one that it was merged into."""
        term = bisect_left(self._spellings, spelling)
        if term == len(self) or self._spellings[term] != spelling:
            return None
        place = bisect_left(self.merged.data, term)
        if place < len(self.merged) and self.merged[place] == term:
            return int(self.representatives[place])
        return term

    def cells(self, terms: Sequence[Term] | Integers) -> list[Cell]:
        """Terms as answers: entities with their names, and literals as Python values."""
        places = np.asarray(terms, np.int64)
        return [
            value(spelling) if spelling[0] == '"' else Entity(lexical(spelling), label or None)
            for spelling, label in zip(
                self._spellings.take(places), self._labels.take(places), strict=True
            )
        ]

    def alternatives(self, step: Step) -> tuple[Alternative, ...]:
        """The stated properties whose union is the step, once `merged` terms are replaced."""
        turned = bool(step & 1)
        return tuple(
            Alternative(tuple(Link(iri, backwards != turned) for iri, backwards in links), closed)
            for links, closed in json.loads(self._alternatives[step >> 1])
        )

    def derivation(self, category: int) -> Derivation:
        """How a class came by its members. `typing` says what it is to have a type."""
        classes, ends = json.loads(self._derivations[category])
        return Derivation(tuple(classes), tuple(Link(*end) for end in ends))

    def same(self, term: Term) -> list[Term]:
        """A term, and then those that `owl:sameAs` merged into it."""
        return [term, *self.merged[self.representatives == term].tolist()]
