"""The `Store` of a graph that has been loaded: everything is answered from its mapped index."""

from __future__ import annotations

import pathlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphqa.errors import InputError
from graphqa.graphs.query import Node, Path, Query, Term
from graphqa.store import evaluate
from graphqa.store.arrays import sample
from graphqa.store.glossary import Glossary
from graphqa.store.index import Index
from graphqa.store.interface import Cell, Classes, Known, Paths, Steps, Store, Table, Terms
from graphqa.store.joins import join
from graphqa.store.names import Names
from graphqa.store.paths import PathFinder
from graphqa.store.sparql import compile_query
from graphqa.store.spelling import spelling_of

_SAMPLE = 64
"""How many terms of a set its memberships are judged by."""


class _Files(NamedTuple):
    graph: Index
    finder: PathFinder
    names: Names
    glossary: Glossary


class LocalStore:
    """Opens in constant time and maps every file at once, so the folder may then be deleted."""

    def __init__(self, folder: pathlib.Path) -> None:
        self._folder = folder
        index = Index(folder)
        try:
            names, glossary = Names(folder), Glossary(folder)
        except (OSError, ValueError, EOFError, RuntimeError) as error:
            raise InputError(
                f"{folder}: the index of names cannot be read ({error}). Load the graph again."
            ) from error
        self._files: _Files | None = _Files(index, PathFinder(index, folder), names, glossary)

    def close(self) -> None:
        """Let go of the files. Each is unmapped once no result that views it is left."""
        self._files = None

    @property
    def _open(self) -> _Files:
        files = self._files
        if files is None:
            raise InputError(f"{self._folder}: this graph has been closed. Open it again.")
        return files

    @property
    def index(self) -> Index:
        return self._open.graph

    @property
    def steps(self) -> Steps:
        return self._open.graph.steps

    @property
    def classes(self) -> Classes:
        return self._open.graph.classes

    @property
    def breadth(self) -> int:
        return len(self.steps.kinds)

    @property
    def names(self) -> Names:
        return self._open.names

    @property
    def glossary(self) -> Glossary:
        return self._open.glossary

    def paths(self, frontier: Sequence[Terms]) -> list[Paths]:
        return list(map(self._open.finder.paths, frontier))

    def joins(self, pairs: Sequence[tuple[Terms, Terms]], longest: int) -> list[list[Path]]:
        return [join(self.index, left, right, longest) for left, right in pairs]

    def memberships(self, frontier: Sequence[Terms]) -> list[dict[int, float]]:
        index = self.index
        shares = []
        for terms in frontier:
            chosen = sample(terms, _SAMPLE)
            found, size = index.categories(chosen).tolist(), len(chosen)
            if size == 1:
                shares.append(dict.fromkeys(found, 1.0))
            else:
                shares.append({category: n / size for category, n in Counter(found).items()})
        return shares

    def kinds(self, terms: Terms) -> NDArray[np.int8]:
        return self.index.kinds[terms]

    def degrees(self, terms: Terms) -> NDArray[np.int64]:
        return self.index.degrees[terms]

    def follow(self, moves: Sequence[tuple[Terms, Path]]) -> list[Terms]:
        index = self.index
        return [index.follow(terms, path) for terms, path in moves]

    def select(self, nodes: Sequence[Node], known: Known) -> list[Terms]:
        return evaluate.select(self.index, nodes, known)

    def cells(self, terms: Sequence[Term]) -> list[Cell]:
        return self.index.cells(terms)

    def run(self, query: Query, known: Known) -> Table:
        return self.estimate(query, known)

    def estimate(self, query: Query, known: Known) -> Table:
        return evaluate.run(self.index, query, known)

    def sparql(self, query: Query) -> str:
        return compile_query(self.index, query)


def term_of(store: Store, iri: str) -> Term | None:
    """The term that an answer's `iri` names, if the graph has it."""
    assert isinstance(store, LocalStore)
    return store.index.term(spelling_of(iri))
