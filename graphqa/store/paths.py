"""The ways out of a set of terms, at a cost that does not grow with hubs or large classes."""

from __future__ import annotations

import pathlib

import numpy as np
from numpy.typing import NDArray

from graphqa.store.arrays import NOTHING, Integer, firsts, pack, sample, spans, unpack
from graphqa.store.columns import open_column
from graphqa.store.index import Index
from graphqa.store.interface import Kind, Paths, Terms

_TERMS = 256
"""How many terms of a set are looked at."""
_MEDIATORS = 512
"""About how many mediators are looked into, shared among the steps that lead to any."""
_LEAST_MEDIATORS = 8
_HOMES = 3

Places = NDArray[np.int64]


class PathFinder:
    """Finds paths as packed (first, second + 1) keys, which sort each step before its pairs."""

    def __init__(self, index: Index, folder: pathlib.Path) -> None:
        self._index = index
        self._class_steps = open_column(folder, "classes.steps")
        self._steps = open_column(folder, "habits.steps")
        self._class_usual = open_column(folder, "classes.usual")
        self._usual = open_column(folder, "habits.usual")

    def paths(self, terms: Terms) -> Paths:
        """The paths that the terms have, and with a count of zero those usual in their class."""
        if not len(terms):
            return Paths(NOTHING, NOTHING, NOTHING)
        index = self._index
        chosen = sample(terms, _TERMS)
        scale = len(terms) / len(chosen)
        sizes, exits = index.exits(chosen)
        whole = self._whole_class(terms) if scale > 1 else None
        if whole is None:
            steps, facts = first_steps(index, exits)
            step_counts = facts * scale
        else:
            rows = self._steps[self._class_steps[whole] : self._class_steps[whole + 1]]
            steps, step_counts = rows[:, 0], rows[:, 1].astype(np.float64)
        pairs, pair_counts = mediated_pairs(index, chosen.repeat(sizes), exits)
        usual = self._usual_paths(chosen)
        keys = np.concatenate([pack(steps, 0), pairs, usual])
        counts = np.concatenate([step_counts, pair_counts * scale, np.zeros(len(usual))])
        order = keys.argsort(kind="stable")
        order = order[firsts(keys[order])]
        first, second = unpack(keys[order])
        return Paths(first, second - 1, counts[order].round().astype(np.int32))

    def _whole_class(self, terms: Terms) -> int | None:
        """The asserted class that has just these members, whose steps were counted at load."""
        index = self._index
        classes = index.categories(terms[:1])
        for category in classes[index.classes.sizes[classes] == len(terms)].tolist():
            if index.classes.asserted[category] and np.array_equal(index.members(category), terms):
                return int(category)
        return None

    def _usual_paths(self, terms: Terms) -> Places:
        homes = self._index.homes[terms]
        homes = homes[homes >= 0]
        if len(homes) > 1:
            ordered = np.sort(homes)
            homes, counts = _totals(ordered, np.ones(len(ordered)))
            homes = homes[np.argsort(-counts, kind="stable")[:_HOMES]]
        if not len(homes):
            return np.empty(0, np.int64)
        starts = self._class_usual[homes]
        rows = self._usual[spans(starts, self._class_usual[homes + 1] - starts)]
        return pack(rows[:, 0], rows[:, 1])


def first_steps(index: Index, exits: Places) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The distinct steps of some exits, and how many facts each has."""
    steps, groups = index.exit_steps[exits], index.exit_groups[exits]
    sizes = index.starts[1:][groups] - index.starts[groups]
    steps, sizes = unpack(np.sort(pack(steps, sizes)))
    starts = firsts(steps).nonzero()[0]
    return steps[starts], np.add.reduceat(sizes, starts, dtype=np.int32)


def mediated_pairs(
    index: Index, origins: Terms, exits: Places
) -> tuple[Places, NDArray[np.float64]]:
    """The pairs of steps through a mediator by some exits of `origins`, and about how many facts.

    Each first step has its own sample of mediators, so that a common one crowds out no other.
    """
    chosen = index.exit_mediated[exits].nonzero()[0]
    if not len(chosen):
        return np.empty(0, np.int64), np.empty(0)
    exits = exits[chosen]
    steps = index.exit_steps[exits]
    order = steps.argsort(kind="stable")
    steps, origins, groups = steps[order], origins[chosen[order]], index.exit_groups[exits[order]]
    stops = index.starts[1:][groups]
    sizes = stops - index.starts[groups]

    # Lay the facts of all groups end to end, and take evenly spaced ones from each step's stretch.
    reach = sizes.cumsum()
    runs = firsts(steps).nonzero()[0]
    totals = np.add.reduceat(sizes, runs)
    taken = np.minimum(totals, max(_LEAST_MEDIATORS, _MEDIATORS // len(runs)))
    weights = (totals / taken).repeat(taken)
    ranks = spans(np.zeros(len(runs), np.int64), taken)
    facts = (reach[runs] - sizes[runs]).repeat(taken) + (ranks * weights).astype(np.int64)
    owners = reach.searchsorted(facts, "right")
    ends = index.ends[(stops - reach)[owners] + facts]
    through = (index.kinds[ends] == Kind.MEDIATOR.value).nonzero()[0]

    widths, onward = index.exits(ends[through])
    through = through.repeat(widths)
    owners, seconds, groups = owners[through], index.exit_steps[onward], index.exit_groups[onward]
    starts = index.starts[groups]
    sizes = index.starts[1:][groups] - starts
    sizes -= (seconds == index.opposites[steps[owners]]) | (index.ends[starts] == origins[owners])
    kept = ((sizes > 0) & ~index.steps.naming[seconds]).nonzero()[0]
    keys = pack(steps[owners[kept]], seconds[kept] + 1)
    order = keys.argsort()
    return _totals(keys[order], (sizes * weights[through])[kept[order]])


def _totals(
    ordered: NDArray[Integer], weights: NDArray[np.float64]
) -> tuple[NDArray[Integer], NDArray[np.float64]]:
    """The distinct keys of an ascending array, and the sum of the weights of each."""
    starts = firsts(ordered).nonzero()[0]
    return ordered[starts], np.add.reduceat(weights, starts)
