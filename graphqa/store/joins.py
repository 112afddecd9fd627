"""The paths that join two sets of terms, found by walking out from both and meeting between."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import Path
from graphqa.store.arrays import contains, distinct, firsts, pack, sample, spans, unpack
from graphqa.store.index import Index
from graphqa.store.interface import Kind, Terms

MOST_LONG_PATHS = 12
_TERMS = 2048
"""How many terms of the lighter set are walked from, and of the other for the longest paths."""
_FACTS = 8192
"""About how many facts a walk towards a long path takes at each step after the first."""
_MEDIATORS = 16_384

Ids = NDArray[np.int32]


class Walks(NamedTuple):
    """Walks of one length: each one's start, its steps as a row, and where it has got to."""

    origins: Ids
    steps: Ids
    ends: Ids

    def where(self, kept: NDArray[np.bool_] | NDArray[np.int64]) -> Walks:
        return Walks(self.origins[kept], self.steps[kept], self.ends[kept])


def join(index: Index, left: Terms, right: Terms, longest: int) -> list[Path]:
    """The paths from `left` to `right`, as `Store.joins` describes them, shortest first."""
    if not len(left) or not len(right):
        return []
    if _weight(index, left) <= _weight(index, right):
        paths = _join(index, left, right, longest)
    else:
        paths = [_reverse(index, path) for path in _join(index, right, left, longest)]
    return sorted(paths, key=lambda path: (len(path), path))


def _weight(index: Index, terms: Terms) -> float:
    chosen = sample(terms, 256)
    return int(index.degrees[chosen].sum()) * len(terms) / len(chosen)


def _reverse(index: Index, path: Path) -> Path:
    return tuple([int(index.opposites[step]) for step in path[::-1]])


def _join(index: Index, light: Terms, heavy: Terms, longest: int) -> list[Path]:
    exact = len(light) == 1
    near = _extend(index, _begin(sample(light, _TERMS)), None if exact else 16 * _FACTS)
    paths = _paths(near.where(contains(heavy, near.ends)))
    if longest < 2:
        return paths
    mediated = near.where(index.kinds[near.ends] == Kind.MEDIATOR.value)
    if len(mediated.ends):
        paths += _last_steps(index, mediated, heavy, exact)
    if paths or longest < 3:
        return paths
    return _long_paths(index, near, heavy, longest)


def _last_steps(index: Index, walks: Walks, goals: Terms, exact: bool) -> list[Path]:
    """The paths that one more step takes to a goal, walked from whichever side has fewer facts."""
    if len(goals) <= _TERMS and _weight(index, goals) < _weight(index, walks.ends):
        return list(_meet(index, walks, _extend(index, _begin(goals), None)))
    if not exact:
        walks = walks.where(sample(np.arange(len(walks.ends)), _MEDIATORS))
    walks = _extend(index, walks, None if exact else 16 * _FACTS)
    return _paths(walks.where(contains(goals, walks.ends) & (walks.ends != walks.origins)))


def _long_paths(index: Index, near: Walks, goals: Terms, longest: int) -> list[Path]:
    """The shortest paths through any nodes, those that the most walks take first."""
    near = _among_nodes(index, near)
    far = _among_nodes(index, _extend(index, _begin(sample(goals, _TERMS)), 16 * _FACTS))
    found = _meet(index, near, far)
    if not found:
        near = _among_nodes(index, _extend(index, near, _FACTS))
        found = _meet(index, near, far)
    if not found and longest > 3:
        found = _meet(index, near, _among_nodes(index, _extend(index, far, _FACTS)))
    return sorted(found, key=lambda path: (-found[path], path))[:MOST_LONG_PATHS]


def _among_nodes(index: Index, walks: Walks) -> Walks:
    """The walks that are at no literal, and have not just undone a step."""
    kept = walks.ends >= index.literals
    if walks.steps.shape[1] > 1:
        kept &= walks.steps[:, 1] != index.opposites[walks.steps[:, 0]]
    return walks.where(kept)


def _begin(terms: Terms) -> Walks:
    return Walks(terms, np.empty((len(terms), 0), np.int32), terms)


def _extend(index: Index, walks: Walks, budget: int | None) -> Walks:
    """Take every next step. Over budget, the largest groups are cut short and the rest kept."""
    if budget is not None and len(walks.ends) > budget // 4:
        walks = walks.where(sample(np.arange(len(walks.ends)), budget // 4))
    widths, exits = index.exits(walks.ends)
    groups = index.exit_groups[exits]
    starts = index.starts[groups]
    sizes = index.starts[1:][groups] - starts
    if budget is not None and sizes.sum() > budget:
        sizes = np.minimum(sizes, max(2, budget // len(sizes)))
    owners = np.arange(len(widths)).repeat(widths).repeat(sizes)
    steps = np.empty((len(owners), walks.steps.shape[1] + 1), np.int32)
    steps[:, :-1] = walks.steps[owners]
    steps[:, -1] = index.exit_steps[exits].repeat(sizes)
    return Walks(walks.origins[owners], steps, index.ends[spans(starts, sizes)])


def _paths(walks: Walks) -> list[Path]:
    """The distinct paths of walks of one or two steps."""
    if not len(walks.ends):
        return []
    if walks.steps.shape[1] == 1:
        return [(step,) for step in distinct(walks.steps[:, 0]).tolist()]
    first, second = unpack(distinct(pack(walks.steps[:, 0], walks.steps[:, 1])))
    return list(zip(first.tolist(), second.tolist(), strict=True))


def _meet(index: Index, near: Walks, far: Walks) -> dict[Path, int]:
    """The paths made of a near walk and a far one reversed, with how many terms each meets at."""
    far = far.where(contains(distinct(near.ends), far.ends))
    if not len(far.ends):
        return {}
    near = near.where(contains(distinct(far.ends), near.ends))
    heads, head_ends, head_origins = _arrivals(near)
    tails, tail_ends, tail_origins = _arrivals(far)
    starts = tail_ends.searchsorted(head_ends)
    sizes = tail_ends.searchsorted(head_ends, "right") - starts
    ours, theirs = np.arange(len(heads)).repeat(sizes), spans(starts, sizes)
    away = (head_origins[ours] != tail_origins[theirs]) | (head_origins[ours] < 0)
    steps = np.hstack([heads[ours[away]], index.opposites[tails[theirs[away]]][:, ::-1]])
    if steps.shape[1] > 2:
        steps = steps[(steps[:, 1:] != index.opposites[steps[:, :-1]]).all(axis=1)]
    return dict(_tally(steps))


def _arrivals(walks: Walks) -> tuple[Ids, Ids, Ids]:
    """Each distinct path to each end, in order of end, with its start, or -1 if it has several."""
    order = np.lexsort((*walks.steps.T, walks.ends))
    origins, steps, ends = walks.where(order)
    runs = (firsts(ends) | _new_rows(steps)).nonzero()[0]
    least, greatest = np.minimum.reduceat(origins, runs), np.maximum.reduceat(origins, runs)
    return steps[runs], ends[runs], np.where(least == greatest, least, -1)


def _tally(steps: Ids) -> Iterator[tuple[Path, int]]:
    steps = steps[np.lexsort(steps.T)]
    runs = _new_rows(steps).nonzero()[0]
    counts = np.diff(runs, append=len(steps))
    return zip(map(tuple, steps[runs].tolist()), counts.tolist(), strict=True)


def _new_rows(rows: Ids) -> NDArray[np.bool_]:
    new = np.ones(len(rows), np.bool_)
    new[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    return new
