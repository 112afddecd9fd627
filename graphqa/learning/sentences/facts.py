"""What the graph says about the arguments of a clause: their types, and the paths between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import log

import numpy as np

from graphqa.graphs.query import Path, Step
from graphqa.language.values import Value
from graphqa.store.interface import Entity, Kind, Terms
from graphqa.store.local import LocalStore

_REMEMBERED = 4096
_MANY_CLASSES = 200
"""Among so many, the largest is one such as "topic" or "agent", which says nothing."""
_LEAST_NUMBER = 5
"""Smaller numbers are found in the graph by chance."""
_ROUGHLY = 7 / 6
_MOST_VALUES = 12
"""A path with more values would recover any."""


def terms_of(*terms: int) -> Terms:
    return np.array(sorted(terms), np.int32)


class Facts:
    def __init__(self, store: LocalStore) -> None:
        self.store = store
        sizes = store.classes.sizes
        self._vague = int(sizes.argmax()) if len(sizes) > _MANY_CLASSES else -1
        self.classes = lru_cache(_REMEMBERED)(self._classes)
        self._values = lru_cache(_REMEMBERED)(self._find_values)

    def type_of(self, term: int) -> str:
        """The label of the broad class that a term's facts best fit."""
        classes = self.classes(term)
        return self.store.classes.labels[classes[0]] if classes else "thing"

    def name(self, term: int) -> str:
        (cell,) = self.store.cells([term])
        return (cell.label or "") if isinstance(cell, Entity) else str(cell)

    def paths_from(self, term: int, most: int, *kinds: Kind) -> list[Path]:
        """Those that lead to terms of these kinds, but to no more than `most`."""
        (paths,) = self.store.paths([terms_of(term)])
        lasts = np.where(paths.second < 0, paths.first, paths.second)
        kept = np.isin(self.store.steps.kinds[lasts], kinds)
        kept &= (paths.counts > 0) & (paths.counts <= most)
        pairs = zip(paths.first[kept].tolist(), paths.second[kept].tolist(), strict=True)
        return [(first,) if second < 0 else (first, second) for first, second in pairs]

    def steps_from(self, term: int) -> list[Step]:
        index = self.store.index
        steps: list[Step] = index.exit_steps[index.exits(terms_of(term))[1]].tolist()
        return steps

    def between(self, nears: Sequence[int], fars: Sequence[int]) -> tuple[int, int, list[Path]]:
        """The likeliest pair of namesakes that is related, or else the likeliest, and its paths."""
        store = self.store
        fars = [far for far in fars if far not in nears[:1]] or fars
        (paths,) = store.joins([(terms_of(*nears), terms_of(*fars))], 2)
        if len(nears) == len(fars) == 1:
            return nears[0], fars[0], paths
        for near in nears if paths else ():
            reached = store.follow([(terms_of(near), path) for path in paths])
            for far in fars:
                if found := [
                    path for path, ends in zip(paths, reached, strict=True) if far in ends
                ]:
                    return near, far, found
        return nears[0], fars[0], []

    def to_value(self, nears: Sequence[int], value: Value) -> tuple[int, list[Path]]:
        """The likeliest namesake that has the value, or else the likeliest, and its paths to it."""
        for near in nears:
            paths = [path for path, found in self._values(near) if _agrees(found, value)]
            if paths:
                return near, list(dict.fromkeys(paths))
        return nears[0], []

    def _classes(self, term: int) -> list[int]:
        """Those that its properties belong to, by the number of these and the size of the class."""
        index, sizes = self.store.index, self.store.classes.sizes
        own = [c for c in index.categories(terms_of(term)).tolist() if c != self._vague]
        votes = Counter([int(index.steps.targets[step ^ 1]) for step in self.steps_from(term)])
        return sorted(own, key=lambda c: -(votes[c] + 0.1) * log(1 + sizes[c]) ** 3)

    def _find_values(self, term: int) -> list[tuple[Path, float | str]]:
        index = self.store.index
        found: list[tuple[Path, float | str]] = []
        for path in self.paths_from(term, _MOST_VALUES, Kind.NUMBER, Kind.DATE):
            ends = index.follow(terms_of(term), path)
            dates = index.steps.kinds[path[-1]] == Kind.DATE
            values = index.texts(ends) if dates else index.numbers(ends).tolist()
            found += [(path, value) for value in values]
        return found


def _agrees(found: float | str, value: Value) -> bool:
    if isinstance(found, str):
        return value.period is not None and value.period.start <= found < value.period.end
    if value.number is None or value.number < _LEAST_NUMBER:
        return False
    slack = 1 if value.period else _ROUGHLY
    return value.number / slack <= found <= value.number * slack
