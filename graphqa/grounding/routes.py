"""The paths out of some sets of terms, or between two sets, and those that best fit a clue."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import Path
from graphqa.grounding.clues import Clue
from graphqa.grounding.route_scores import Scorer, Scores
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.weights import Ints
from graphqa.store.interface import Kind, Terms

WEAKEST_MATCH = 0.45
"""How like a word a label must be to stand for it with no other reason."""


class Route(NamedTuple):
    path: Path
    support: Support
    match: float
    """How much of the better label is in the question."""


class Routes:
    """Some paths, as columns. They are scored only when a clue is given."""

    def __init__(
        self,
        scene: Scene,
        first: Ints,
        last: Ints,
        counts: NDArray[Any],
        origins: Ints | None = None,
        paths: Sequence[Path] | None = None,
    ) -> None:
        """`first` is -1 for a single step. `origins` numbers the set that each path leaves, if
        there are several. Paths of over two steps must be given in `paths`.
        """
        self._scene, self._paths = scene, paths
        self._origins = np.zeros(len(last), np.int32) if origins is None else origins
        self._scorer: Scorer | None = None
        self._scores: dict[Hashable, Scores] = {}
        self._best: dict[Hashable, list[Route]] = {}
        self.first, self.last, self.counts = first, last, counts
        self.kinds = scene.store.steps.kinds.take(last)
        self.starts = np.where(first >= 0, first, last)

    def best(
        self, clue: Clue, before: Support, limit: int, allowed: NDArray[np.bool_] | None = None
    ) -> list[Route]:
        """The paths that add most to `before`, each with just what it adds."""
        if not len(self.last) or (allowed is not None and not allowed.any()):
            return []
        key = clue, before.used, before.free(), limit, allowed is None or allowed.tobytes()
        if key not in self._best:
            scores = self._scored(clue, before)
            totals = scores.totals if allowed is None else np.where(allowed, scores.totals, -np.inf)
            order = (-totals).argsort(kind="stable")[:limit].tolist()
            floor = totals[order[0]] - 1.5 * self._scene.slack
            self._best[key] = [self._route(scores, at) for at in order if totals[at] > floor]
        return list(self._best[key])

    def onward(self, clue: Clue, befores: Sequence[Support]) -> Iterator[tuple[float, int, Route]]:
        """Each path with its whole score and its origin, best first.

        There is a support for each origin, and all explain the same words.
        """
        if not len(self.last):
            return
        scores = self._scored(clue, befores[0])
        totals = scores.totals + np.array([b.score for b in befores]).take(self._origins)
        for at in (-totals).argsort(kind="stable").data:
            yield float(totals[at]), int(self._origins[at]), self._route(scores, at)

    def leading_to(self, *kinds: Kind) -> NDArray[np.bool_]:
        wanted = np.array([kind in kinds for kind in Kind])
        return wanted.take(self.kinds)

    def _scored(self, clue: Clue, before: Support) -> Scores:
        key = clue, before.used, before.cover.tobytes()
        if key not in self._scores:
            if self._scorer is None:
                double = self.first >= 0
                lengths = np.array(list(map(len, self._paths))) if self._paths else double + 1
                columns = self.first, self.last, self.starts, self.counts, self._origins, lengths
                self._scorer = Scorer(self._scene, *columns)
            self._scores[key] = self._scorer.scores(clue, before)
        return self._scores[key]

    def _route(self, scores: Scores, at: int) -> Route:
        first, last = self.first.item(at), self.last.item(at)
        steps = (first, last) if first >= 0 else (last,)
        path = self._paths[at] if self._paths else steps
        return Route(path, scores.support(at, steps), scores.matches.item(at))


def exits(scene: Scene, terms: Terms) -> Routes:
    """Every way out of a set."""

    def find() -> tuple[Routes, Terms]:
        (paths,) = scene.store.paths([terms])
        double = paths.second >= 0
        first, last = np.where(double, paths.first, -1), np.where(double, paths.second, paths.first)
        return Routes(scene, first, last, paths.counts), terms

    return scene.once(("exits", id(terms)), find)[0]


def exits_of_each(scene: Scene, sets: Sequence[Terms]) -> Routes:
    """The ways out of several sets. Scoring them together costs little more than scoring one."""
    each = tuple([exits(scene, terms) for terms in sets])

    def find() -> Routes:
        first, last, counts = (
            np.concatenate(column)
            for column in zip(*[(one.first, one.last, one.counts) for one in each], strict=True)
        )
        origins = np.arange(len(each), dtype=np.int32).repeat([len(one.last) for one in each])
        return Routes(scene, first, last, counts, origins)

    return scene.once(each, find) if each[1:] else each[0]


def joins(scene: Scene, source: Terms, target: Terms, longest: int) -> Routes | None:
    """The ways from one set to another, if there are any."""

    def find() -> tuple[tuple[Path, ...], Terms, Terms]:
        return tuple(scene.store.joins([(source, target)], longest)[0]), source, target

    paths = scene.once(("joins", id(source), id(target), longest), find)[0]
    return routes_of(scene, paths) if paths else None


def routes_of(scene: Scene, paths: tuple[Path, ...]) -> Routes:
    def find() -> Routes:
        first = np.array([path[0] if path[1:] else -1 for path in paths], np.int32)
        last = np.array([path[-1] for path in paths], np.int32)
        return Routes(scene, first, last, np.ones(len(paths)), paths=paths)

    return scene.once(("routes", paths), find)
