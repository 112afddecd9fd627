"""Rank the paths out of a set of terms, or between two sets, by how well they fit a clue."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import Path
from graphqa.grounding.clues import Clue
from graphqa.grounding.route_features import FIRST, FIT, LAST, NAMES, SHAPE, TARGET, Fit, Shape
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.weights import Evidence, Ints
from graphqa.language.encoder import Floats
from graphqa.store.interface import Kind, Terms

WEAKEST_MATCH = 0.45
"""How like a word a label must be to stand for it with no other reason."""
_ELSEWHERE = 0.7
"""How well a label explains a word that the parse put in another phrase."""
_CLASS_HERE, _CLASS_ELSEWHERE = 0.9, 0.5


class Route(NamedTuple):
    path: Path
    support: Support
    match: float
    """How much of the better label is in the question."""


class Routes:
    """Some paths, with all that can be worked out about them before a clue is given."""

    def __init__(
        self,
        scene: Scene,
        first: Ints,
        last: Ints,
        counts: NDArray[Any],
        paths: Sequence[Path] | None = None,
    ) -> None:
        """`first` is -1 for a single step. Paths of over two steps must be given in `paths`."""
        self._scene, self._paths = scene, paths
        self._found: dict[Hashable, list[Route]] = {}
        steps, wording = scene.store.steps, scene.wording
        self.first, self.last, self.counts = first, last, counts
        self.kinds = steps.kinds[last]
        double = first >= 0
        self.starts = np.where(double, first, last)
        classes = steps.targets[np.stack([last, self.starts ^ 1, first])]
        classes[2, ~double] = -1
        classes = np.where(classes < 0, -1, classes + len(steps.kinds))
        self._elements = np.concatenate([last[None], first[None], classes]).astype(np.int32)
        self._leads = wording.leads(self._elements[:2])
        covers = wording.covered(self._elements)
        self._meant = wording.meant(self._elements[:TARGET]).max(axis=0)
        self._by_steps = np.maximum(covers[:TARGET].max(axis=0), self._meant)
        self._by_classes = covers[TARGET:].max(axis=0)
        most = np.zeros(len(steps.kinds), counts.dtype)
        np.maximum.at(most, self.starts, counts)
        labels, glosses, projected = wording.cosines(self._elements)
        self._projected = projected[LAST] + projected[FIRST]
        shape = Shape(
            np.array([len(path) for path in paths]) if paths else double + 1,
            counts,
            steps.facts[last],
            steps.backwards[last],
            steps.naming[last],
            first == last ^ 1,
            double * counts / np.maximum(most[self.starts], 1),
            wording.contradicted(last),
            scene.weights.targets.identifying[last],
            double & (steps.kinds[first] == Kind.THING),
            labels,
            glosses,
        )
        self._shape = np.empty((len(NAMES), len(last)), np.float32)
        for row, (_, _, feature) in enumerate(SHAPE):
            self._shape[row] = feature(shape)

    def best(
        self, clue: Clue, before: Support, limit: int, allowed: NDArray[np.bool_] | None = None
    ) -> list[Route]:
        """The paths that add most to `before`, each with just what it adds."""
        if not len(self.last) or (allowed is not None and not allowed.any()):
            return []
        key = clue, before.used, before.free(), limit, allowed is None or allowed.tobytes()
        if key not in self._found:
            self._found[key] = self._best(clue, before, limit, allowed)
        return list(self._found[key])

    def _best(
        self, clue: Clue, before: Support, limit: int, allowed: NDArray[np.bool_] | None
    ) -> list[Route]:
        wording, weights = self._scene.wording, self._scene.weights
        free = before.free() | clue.again
        free &= (clue.head | clue.verb) if clue.alone else free
        tail = clue.tail if before.mentions else clue.tail & free
        local = free if clue.loose else (clue.head | clue.verb) & free | tail & ~before.used
        spent = wording.content & ~(before.free() | local | before.used)
        groups = spent, clue.head & free, tail, clue.verb & free, local, free
        found = wording.supported(self._elements, groups)
        here = wording.tokens(local)
        meant = (self._meant * here).max(axis=1, initial=0)
        match = np.maximum(found[4:, :2].max(axis=(0, 1)), meant)
        scaled: Floats | float = 1.0
        if clue.head & wording.scales and (clue.use == "measure" or clue.asks == "degree"):
            scaled = (self._by_steps * wording.tokens(clue.head & wording.content)).max(axis=1)
        noun = (clue.head & wording.content).bit_length() - 1
        headed = wording.headed(self._elements[LAST], noun) if noun >= 0 else 0.0
        worded = bool(clue.verb & wording.content)
        fit = Fit(*found, meant, self._leads, clue.role, match, worded, headed, scaled)  # type: ignore[call-arg]
        features = self._shape.copy()
        for row, (_, _, feature) in enumerate(FIT, len(SHAPE)):
            features[row] = feature(fit)
        own, kinds = _names(clue.use), _kind_names(clue.asks)
        scores = (weights.vector(NAMES) + weights.vector(own)) @ features
        scores += weights.vector(kinds)[self.kinds]
        hop = clue.use.endswith("hop")
        cues = clue.cues + (wording.cues(before.used) if hop else (clue.use,))
        scores += hop * self._projected
        scores += wording.lexical(cues, self._elements[:TARGET]).sum(axis=0)
        cover = np.maximum(
            self._by_steps * np.maximum(here, _ELSEWHERE),
            self._by_classes * np.maximum(_CLASS_HERE * here, _CLASS_ELSEWHERE),
        )
        cover *= here if clue.alone else 1
        totals = scores + np.maximum(cover, before.cover) @ wording.importance
        if allowed is not None:
            totals[~allowed] = -np.inf
        order = (-totals).argsort(kind="stable")[:limit]
        routes = []
        for at in order[totals[order] > totals[order[0]] - 1.5 * self._scene.slack].tolist():
            first, last = int(self._elements[FIRST, at]), int(self._elements[LAST, at])
            values = features[:, at]
            steps = (first, last) if first >= 0 else (last,)
            shared = Evidence(NAMES, values, tuple([(cues, s) for s in steps]), steps * hop)
            kind = Evidence((kinds[self.kinds[at]],), (1.0,))
            evidence = shared, Evidence(own, values), kind
            path = self._paths[at] if self._paths else steps
            support = Support(wording.importance, cover[at], float(scores[at]), evidence)
            routes.append(Route(path, support, float(match[at])))
        return routes

    def leading_to(self, *kinds: Kind) -> NDArray[np.bool_]:
        wanted = np.zeros(len(Kind), np.bool_)
        wanted[list(kinds)] = True
        return wanted[self.kinds]


def exits(scene: Scene, terms: Terms) -> Routes:
    """Every way out of a set."""

    def find() -> tuple[Routes, Terms]:
        (paths,) = scene.store.paths([terms])
        double = paths.second >= 0
        first, last = np.where(double, paths.first, -1), np.where(double, paths.second, paths.first)
        return Routes(scene, first, last, paths.counts), terms

    return scene.once(("exits", id(terms)), find)[0]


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
        return Routes(scene, first, last, np.ones(len(paths)), paths)

    return scene.once(("routes", paths), find)


@cache
def _names(use: str) -> tuple[str, ...]:
    return tuple(f"{use} {name}" for name in NAMES)


@cache
def _kind_names(asks: str) -> tuple[str, ...]:
    return tuple(f"{asks or 'a link'} leads to a {kind.name.lower()}" for kind in Kind)
