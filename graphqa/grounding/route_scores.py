"""Score many paths at once by how well they fit a clue."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import Path
from graphqa.grounding.clues import Clue
from graphqa.grounding.route_features import (
    FIRST,
    FIT,
    LAST,
    MIDDLE,
    NAMES,
    SHAPE,
    SOURCE,
    TARGET,
    Fit,
    Shape,
)
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.weights import Cues, Evidence, Ints
from graphqa.language.encoder import Floats
from graphqa.store.arrays import firsts
from graphqa.store.interface import Kind

_ELSEWHERE = 0.7
"""How well a label explains a word that the parse put in another phrase."""
_CLASS_HERE, _CLASS_ELSEWHERE = 0.9, 0.5
_THING = Kind.THING.value


class Scores(NamedTuple):
    """What each path would add to a grounding."""

    clue: Clue
    cues: Cues
    importance: Floats
    kinds: NDArray[np.int8]
    features: Floats
    covers: Floats
    own: Floats
    totals: Floats
    """With the worth of all the words that would then be explained."""
    matches: Floats

    def support(self, at: int, steps: Path) -> Support:
        values, cues, use = self.features[:, at], self.cues, self.clue.use
        evidence = (
            Evidence(NAMES, values, tuple([(cues, s) for s in steps]), steps * use.endswith("hop")),
            Evidence(_names(use), values),
            _kinds(self.clue.asks)[self.kinds.item(at)],
        )
        return Support(self.importance, self.covers[at], self.own.item(at), evidence)


class Scorer:
    """All that can be worked out about some paths before a clue is given."""

    def __init__(
        self,
        scene: Scene,
        first: Ints,
        last: Ints,
        starts: Ints,
        counts: NDArray[Any],
        origins: Ints,
        lengths: NDArray[Any],
    ) -> None:
        """The columns are those of `Routes`, in order of origin and then of starting step."""
        self._scene = scene
        steps, targets = scene.store.steps, scene.weights.targets
        self._elements = elements = np.array([last, first, last, starts ^ 1, first], np.int32)
        elements[TARGET:] = targets.arrivals.take(elements[TARGET:])
        self._kinds = steps.kinds.take(last)
        bearing = scene.wording.bearings(elements)
        covered, double = bearing.covered, first >= 0
        self._leads = bearing.leads
        self._meant = np.maximum(bearing.meant[LAST], bearing.meant[FIRST])
        self._by_steps = np.maximum(np.maximum(covered[LAST], covered[FIRST]), self._meant)
        self._by_classes = np.maximum(np.maximum(covered[TARGET], covered[SOURCE]), covered[MIDDLE])
        self._projected = bearing.projected[LAST] + bearing.projected[FIRST]
        gloss = np.maximum(bearing.gloss[LAST], bearing.gloss[FIRST])
        sets = firsts(origins)
        shape = Shape(
            lengths,
            counts,
            steps.facts.take(last),
            steps.backwards.take(last),
            steps.naming.take(last),
            first == last ^ 1,
            double * counts / np.maximum(_greatest(counts, sets | firsts(starts)), 1),
            bearing.contrary[LAST],
            targets.identifying.take(last),
            double & (steps.kinds.take(first) == _THING),
            bearing.label,
            bearing.gloss,
            gloss,
            np.maximum(_greatest(gloss, sets), 0),
        )
        self._shape = np.empty((len(NAMES), len(last)), np.float32)
        for row, (_, _, feature) in enumerate(SHAPE):
            self._shape[row] = feature(shape)

    def scores(self, clue: Clue, before: Support) -> Scores:
        wording, weights, elements = self._scene.wording, self._scene.weights, self._elements
        free = before.free() | clue.again
        free &= (clue.head | clue.verb) if clue.alone else free
        tail = clue.tail if before.mentions else clue.tail & free
        local = free if clue.loose else (clue.head | clue.verb) & free | tail & ~before.used
        spent = wording.content & ~(before.free() | local | before.used)
        groups = spent, clue.head & free, tail, clue.verb & free, local, free
        found = wording.supported(elements, groups)
        here = wording.tokens(local)
        meant = (self._meant * here).max(axis=1, initial=0)
        match = np.maximum(found[4:, :TARGET].max(axis=(0, 1)), meant)
        scaled = None
        if clue.head & wording.scales and (clue.use == "measure" or clue.asks == "degree"):
            scaled = (self._by_steps * wording.tokens(clue.head & wording.content)).max(axis=1)
        noun = (clue.head & wording.content).bit_length() - 1
        headed = wording.headed(elements[LAST], noun) if noun >= 0 else 0.0
        worded = bool(clue.verb & wording.content)
        fit = Fit(*found, meant, self._leads, clue.role, match, worded, headed, scaled)  # type: ignore[call-arg]
        features = self._shape.copy()
        for row, (_, _, feature) in enumerate(FIT, len(SHAPE)):
            features[row] = feature(fit)
        own = (weights.vector(NAMES) + weights.vector(_names(clue.use))) @ features
        own += weights.vector(_kind_names(clue.asks)).take(self._kinds)
        cues = (*clue.cues, clue.use)
        if clue.use.endswith("hop"):
            cues = clue.cues + wording.cues(before.used)
            own += self._projected
        learned = wording.lexical(cues, elements[:TARGET])
        own += learned[LAST] + learned[FIRST]
        covers = np.maximum(
            self._by_steps * np.maximum(here, _ELSEWHERE),
            self._by_classes * np.maximum(_CLASS_HERE * here, _CLASS_ELSEWHERE),
        )
        if clue.alone:
            covers *= here
        totals = own + np.maximum(covers, before.cover) @ wording.importance
        return Scores(
            clue, cues, wording.importance, self._kinds, features, covers, own, totals, match
        )


def _greatest(values: NDArray[Any], begins: NDArray[np.bool_]) -> NDArray[Any]:
    """For each value, the greatest of its run."""
    greatest: NDArray[Any] = np.maximum.reduceat(values, begins.nonzero()[0])[begins.cumsum() - 1]
    return greatest


@cache
def _names(use: str) -> tuple[str, ...]:
    return tuple(f"{use} {name}" for name in NAMES)


@cache
def _kind_names(asks: str) -> tuple[str, ...]:
    return tuple(f"{asks or 'a link'} leads to a {kind.name.lower()}" for kind in Kind)


@cache
def _kinds(asks: str) -> list[Evidence]:
    return [Evidence((name,), (1.0,)) for name in _kind_names(asks)]
