"""Laying facts out for search: grouped by step and source, and listed again by term."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphqa.store.arrays import firsts, pack, unpack
from graphqa.store.columns import write_column
from graphqa.store.indexing.relations import Relation, relation_facts
from graphqa.store.indexing.triples import Ids, Mask, Triples, joined, offsets


@dataclass(frozen=True, slots=True)
class Adjacency:
    """The facts with one step and one source are a group, in order of step and then of source."""

    step_groups: NDArray[np.int64]
    sources: Ids
    starts: NDArray[np.int64]
    ends: Ids
    opposites: Ids
    degrees: NDArray[np.int64]

    def step_sources(self, step: int) -> Ids:
        return self.sources[self.step_groups[step] : self.step_groups[step + 1]]

    def step_ends(self, step: int) -> Ids:
        start, stop = self.starts[self.step_groups[step : step + 2]]
        return self.ends[start:stop]


def arrange(triples: Triples, relations: Sequence[Relation]) -> Adjacency:
    """Materialise both directions of every relation."""
    sources: list[Ids] = []
    sizes: list[Ids] = []
    ends: list[Ids] = []
    opposites = np.arange(2 * len(relations), dtype=np.int32) ^ 1
    degrees = np.zeros(triples.size, np.int64)
    for number, relation in enumerate(relations):
        forwards = unpack(relation_facts(triples, relation))
        backwards = unpack(np.sort(pack(forwards[1], forwards[0])))
        for origins, reached in (forwards, backwards):
            starts = firsts(origins).nonzero()[0]
            sources.append(origins[starts])
            sizes.append(np.diff(starts, append=len(origins)).astype(np.int32))
            ends.append(reached)
        degrees[sources[-2]] += sizes[-2]
        if relation.symmetric:
            opposites[2 * number] = 2 * number
        else:
            degrees[sources[-1]] += sizes[-1]
    return Adjacency(
        step_groups=offsets([len(part) for part in sources]),
        sources=joined(sources),
        starts=offsets(joined(sizes)),
        ends=joined(ends),
        opposites=opposites,
        degrees=degrees,
    )


def write_adjacency(folder: Path, adjacency: Adjacency, mediators: Mask) -> None:
    """Write the groups, and each term's exits: its groups, less those of mirrored steps."""
    write_column(folder, "steps.groups", adjacency.step_groups)
    write_column(folder, "steps.opposites", adjacency.opposites)
    write_column(folder, "groups.sources", adjacency.sources)
    write_column(folder, "groups.starts", adjacency.starts)
    write_column(folder, "groups.ends", adjacency.ends)
    write_column(folder, "terms.degrees", adjacency.degrees)

    every_step = np.arange(len(adjacency.opposites), dtype=np.int32)
    steps = every_step.repeat(np.diff(adjacency.step_groups))
    shown = adjacency.opposites[every_step ^ 1] == every_step
    groups = np.arange(len(steps), dtype=np.int32)[shown[steps]]
    keys = pack(adjacency.sources[groups], groups)
    keys.sort()
    terms, groups = unpack(keys)
    del keys
    mediated = np.logical_or.reduceat(mediators[adjacency.ends], adjacency.starts[:-1])
    write_column(folder, "terms.exits", offsets(np.bincount(terms, minlength=len(mediators))))
    write_column(folder, "exits.groups", groups)
    write_column(folder, "exits.steps", steps[groups])
    write_column(folder, "exits.mediated", mediated[groups])
