"""The facts behind an answer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

import numpy as np

from graphqa.answering.steps import stated
from graphqa.answering.terms import cell_text
from graphqa.graphs.query import (
    Among,
    AnyOf,
    Arithmetic,
    Ask,
    Best,
    Compare,
    Function,
    IsA,
    Measure,
    Node,
    Path,
    Query,
    Related,
    Term,
)
from graphqa.store.interface import Entity, Known, Store, Terms
from graphqa.store.shapes import listable

Fact: TypeAlias = tuple[str, str, str]
_WITNESSES = 3
"""How many of the things or values behind one row's measure are shown."""


def supporting_facts(store: Store, query: Query, known: Known, limit: int) -> list[Fact]:
    """At most `limit` labelled triples that show why the first answers are answers.

    What a negation rules out has no facts to show. Some triples follow from the schema.
    """
    facts: dict[Fact, None] = {}
    for fact in _Finder(store, known, limit).query(query):
        if len(facts) >= limit:
            break
        facts[fact] = None
    return list(facts)


class _Finder:
    def __init__(self, store: Store, known: Known, limit: int) -> None:
        self._store, self._known, self._limit = store, known, limit

    def query(self, query: Query) -> Iterator[Fact]:
        rows = query.node if isinstance(query, Ask) else query.rows
        measures = [] if isinstance(query, Ask) else _measures(query.columns)
        if rows is None:
            for measure in measures:
                for thing in self._select(measure.things)[: self._limit // len(measures) + 1]:
                    yield from self._node(thing, measure.things)
                    yield from self._values(thing, measure)
            return
        for row in self._select(rows)[: self._limit]:
            yield from self._node(row, rows)
            for measure in measures:
                yield from self._measure(row, measure)

    def _select(self, node: Node) -> list[Term]:
        return list(self._store.select([node], self._known)[0][: self._limit].tolist())

    def _among(self, terms: Terms, node: Node) -> Terms:
        """Those of the terms that satisfy a node. One that ranks must rank its own terms."""
        if not node or not len(terms):
            return terms
        if listable(node) and (node in self._known or any(isinstance(p, Best) for p in node)):
            return np.intersect1d(terms, self._store.select([node], self._known)[0])
        return self._store.select([(Among(tuple(terms.tolist())), *node)], self._known)[0]

    def _node(self, term: Term, node: Node) -> Iterator[Fact]:
        for part in node:
            match part:
                case IsA(category):
                    yield self._name(term), "is a", self._store.classes.labels[category]
                case Related(path, other, via):
                    yield from next(self._walks(term, path, other, via, term), ())
                case AnyOf(nodes):
                    held = (n for n in nodes if len(self._among(_one(term), n)))
                    yield from self._node(term, next(held, ()))
                case Compare() | Best():
                    yield from self._measure(term, part.measure)

    def _measure(self, term: Term, measure: Measure) -> Iterator[Fact]:
        if measure.link is None:
            return
        things = measure.things
        if measure.link and measure.attribute and measure.function is not Function.COUNT:
            things = (*things, Related(measure.attribute))
        if not measure.link:
            yield from self._values(term, measure)
            return
        for walk in islice(self._walks(term, measure.link, things, (), term), _WITNESSES):
            yield from walk

    def _values(self, term: Term, measure: Measure) -> Iterator[Fact]:
        if measure.function is not Function.COUNT:
            for walk in islice(self._walks(term, measure.attribute, (), (), term), _WITNESSES):
                yield from walk

    def _walks(
        self, term: Term, path: Path, other: Node, via: Node, origin: Term
    ) -> Iterator[list[Fact]]:
        """The facts along each way from a term to one that satisfies `other`."""
        if not path:
            yield list(self._node(term, other))
            return
        step, rest = path[0], path[1:]
        (ends,) = self._store.follow([(_one(term), (step,))])
        if rest:
            ends = self._among(self._among(ends, (Related(rest, other),)), via)
        else:
            ends = self._among(ends if term == origin else ends[ends != origin], other)
        label, forwards = stated(self._store, step)
        for end in ends[: self._limit].tolist():
            source, target = (term, end) if forwards else (end, term)
            fact = self._name(source), label, self._name(target)
            for walk in islice(self._walks(end, rest, other, (), origin), _WITNESSES):
                yield [fact, *walk, *self._node(end, via)]

    def _name(self, term: Term) -> str:
        """A nameless thing goes by its class and a number that tells it from others."""
        (cell,) = self._store.cells([term])
        if not isinstance(cell, Entity) or cell.label:
            return cell_text(cell)
        classes = self._store.classes
        (shares,) = self._store.memberships([_one(term)])
        category = min(shares, key=classes.sizes.__getitem__, default=None)
        return f"[{'node' if category is None else classes.labels[category]} {term}]"


def _one(term: Term) -> Terms:
    return np.array([term], np.int32)


def _measures(columns: tuple[Measure | Arithmetic, ...]) -> list[Measure]:
    pairs = [(c.left, c.right) if isinstance(c, Arithmetic) else (c,) for c in columns]
    return [measure for pair in pairs for measure in pair]
