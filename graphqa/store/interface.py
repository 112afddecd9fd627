"""The one interface through which search sees a graph. Each call takes a whole frontier."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import Node, Path, Query, Term

if TYPE_CHECKING:
    from graphqa.store.glossary import Glossary
    from graphqa.store.names import Names

Terms: TypeAlias = NDArray[np.int32]
"""Distinct terms, in ascending order."""
Known: TypeAlias = dict[Node, Terms]
"""The nodes evaluated so far for one question, which a store reuses and adds to."""


class Kind(IntEnum):
    """What a term is. A mediator is a node with no name: a marriage, an address, a join row."""

    THING = 0
    MEDIATOR = 1
    TEXT = 2
    NUMBER = 3
    DATE = 4
    BOOLEAN = 5


@dataclass(frozen=True, slots=True)
class Steps:
    """Every step of a graph, as columns indexed by step.

    Two properties that are declared inverse make one relation, and name one direction each.
    """

    keys: Sequence[str]
    """A name that survives reloading: the property's IRI, after `^` if it is read backwards."""
    labels: Sequence[str]
    """Lower-case words, such as "place of birth"."""
    comments: Sequence[str]
    backwards: NDArray[np.bool_]
    """Whether the label describes the opposite direction, for want of one of its own."""
    naming: NDArray[np.bool_]
    """Whether the step leads to the name, or part of the name, of the thing that it leaves."""
    facts: NDArray[np.int64]
    kinds: NDArray[np.int8]
    """The commonest `Kind` of the terms that the step leads to."""
    targets: NDArray[np.int32]
    """The class that the step leads to, or -1. The class that it leaves is `targets[step ^ 1]`."""


@dataclass(frozen=True, slots=True)
class Classes:
    """Every class that has members, as columns indexed by class."""

    keys: Sequence[str]
    labels: Sequence[str]
    sizes: NDArray[np.int64]
    asserted: NDArray[np.bool_]
    """Whether some member is stated to be one, rather than implied by a domain or range."""


@dataclass(frozen=True, slots=True)
class Paths:
    """The ways out of a set of terms: single steps, and pairs of steps through a mediator."""

    first: NDArray[np.int32]
    second: NDArray[np.int32]
    """-1 for a single step."""
    counts: NDArray[np.int32]
    """About how many facts follow the path. Zero if only other members of the class have it."""


@dataclass(frozen=True, slots=True)
class Entity:
    """An answer that is a node of the graph. A blank node's IRI is `_:` and its label."""

    iri: str
    label: str | None


Cell: TypeAlias = Entity | str | int | float | bool | None


@dataclass(frozen=True, slots=True)
class Table:
    """The result of a query. That of an `Ask` is one boolean cell."""

    rows: Sequence[tuple[Cell, ...]]
    left_out: int = 0
    """How many values the columns' aggregates passed over because they are not on their scale."""


class Store(Protocol):
    """A graph, as search and answering see it. Safe to share between threads."""

    @property
    def steps(self) -> Steps: ...

    @property
    def classes(self) -> Classes: ...

    @property
    def breadth(self) -> int:
        """About how many steps the whole graph has, even if `steps` holds only some."""

    @property
    def names(self) -> Names: ...

    @property
    def glossary(self) -> Glossary: ...

    def paths(self, frontier: Sequence[Terms]) -> list[Paths]:
        """The ways out of each set. Large sets and hubs are sampled, the same way every time."""

    def joins(self, pairs: Sequence[tuple[Terms, Terms]], longest: int) -> list[list[Path]]:
        """The paths that lead from some term of each first set to some term of the second.

        With `longest` 1, single steps; with 2, also pairs through a mediator; with 3 or 4, also
        the shortest paths of up to that many steps through any terms, if nothing shorter joins.
        """

    def memberships(self, frontier: Sequence[Terms]) -> list[dict[int, float]]:
        """For each set, the share of its terms in each class with any. Large sets are sampled."""

    def kinds(self, terms: Terms) -> NDArray[np.int8]:
        """The `Kind` of each term."""

    def degrees(self, terms: Terms) -> NDArray[np.int64]:
        """How many facts each term takes part in."""

    def follow(self, moves: Sequence[tuple[Terms, Path]]) -> list[Terms]:
        """Where each path leads from its set."""

    def select(self, nodes: Sequence[Node], known: Known) -> list[Terms]:
        """The terms that satisfy each node."""

    def cells(self, terms: Sequence[Term]) -> list[Cell]:
        """Terms as answers: entities with their names, and literals as Python values."""

    def run(self, query: Query, known: Known) -> Table:
        """The whole result of a query, equal to that of its SPARQL."""

    def estimate(self, query: Query, known: Known) -> Table:
        """The same, from only the facts that search sees. It costs an endpoint no request."""

    def sparql(self, query: Query) -> str:
        """The query as standard SPARQL 1.1, for a store with no reasoner."""


@runtime_checkable
class Live(Protocol):
    """A graph too large to search whole, which gives a `Store` for each question."""

    def around(
        self, text: str, kept: Sequence[str], choose: Callable[[Store], Sequence[int]]
    ) -> Store:
        """The facts around the terms that are `kept`, in N-Triples, and around the mentions.

        `choose` is given the things that the words of `text` may name, and ranks them.
        """
