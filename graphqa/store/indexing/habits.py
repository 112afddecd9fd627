"""The paths that the members of each class take, worked out at load because classes are large."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from graphqa.store.arrays import distinct, firsts, pack, sample, unpack
from graphqa.store.columns import write_column
from graphqa.store.index import Index
from graphqa.store.indexing.triples import Ids, offsets
from graphqa.store.paths import first_steps, mediated_pairs

_FAIR_SHARE = 0.05
_MOST_USUAL = 30
_SAMPLE = 1024
_BLOCK = 1 << 18


def write_habits(folder: Path, index: Index) -> None:
    """For each asserted class, every step of its members with its facts, and its usual paths."""
    steps: list[Ids] = []
    usual: list[Ids] = []
    for category, asserted in enumerate(index.classes.asserted.tolist()):
        members = index.members(category)[: None if asserted else 0]
        steps.append(_all_steps(index, members))
        usual.append(_usual_paths(index, sample(members, _SAMPLE)))
    for name, tables in (("steps", steps), ("usual", usual)):
        write_column(folder, f"classes.{name}", offsets([len(table) for table in tables]))
        write_column(
            folder, f"habits.{name}", np.concatenate([np.empty((0, 2), np.int32), *tables])
        )


def _all_steps(index: Index, members: Ids) -> Ids:
    """Rows of (step, facts)."""
    if not len(members):
        return np.empty((0, 2), np.int32)
    facts = np.zeros(len(index.opposites), np.int32)
    for start in range(0, len(members), _BLOCK):
        steps, counts = first_steps(index, index.exits(members[start : start + _BLOCK])[1])
        facts[steps] += counts
    steps = facts.nonzero()[0].astype(np.int32)
    return np.column_stack([steps, facts[steps]])


def _usual_paths(index: Index, members: Ids) -> Ids:
    """Rows of (first, second + 1): steps that a fair share have, and their commonest pairs."""
    if not len(members):
        return np.empty((0, 2), np.int32)
    sizes, exits = index.exits(members)
    taken = np.sort(index.exit_steps[exits])
    starts = firsts(taken).nonzero()[0]
    holders = np.diff(starts, append=len(taken))
    best = np.argsort(-holders, kind="stable")[:_MOST_USUAL]
    steps = taken[starts[best[holders[best] >= _FAIR_SHARE * len(members)]]]
    pairs, counts = mediated_pairs(index, members.repeat(sizes), exits)
    fair = np.isin(pairs >> 32, steps) & (counts >= _FAIR_SHARE * len(members))
    pairs = pairs[fair][np.argsort(-counts[fair], kind="stable")[:_MOST_USUAL]]
    return np.column_stack(unpack(distinct(np.concatenate([pack(steps, 0), pairs]))))
