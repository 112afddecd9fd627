"""The summary of a graph's schema that search ranks by: its steps and its classes."""

from __future__ import annotations

import json
from collections.abc import Sequence, Set
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphqa.store.arrays import contains, sample, spans
from graphqa.store.columns import Strings, open_column, write_column
from graphqa.store.indexing.adjacency import Adjacency
from graphqa.store.indexing.labels import Labels
from graphqa.store.indexing.membership import Membership
from graphqa.store.indexing.relations import Relation
from graphqa.store.indexing.triples import Ids
from graphqa.store.interface import Kind

_SAMPLE = 256
_MOST = 0.75
"""The share of a step's ends that a class must hold to be its target."""
_NEARLY_ALL = 0.95
"""The share that it must hold, of `_ENOUGH` ends or more, to displace a wider declared class."""
_ENOUGH = 20
_FEW = 5


def write_classes(folder: Path, membership: Membership, labels: Labels) -> None:
    Strings.of(membership.keys).write(folder, "classes.keys")
    Strings.of(map(labels.label, membership.keys)).write(folder, "classes.labels")
    sizes = [len(terms) for terms in membership.members]
    write_column(folder, "classes.sizes", np.array(sizes, np.int64))
    asserted = [bool(derivation.classes) for derivation in membership.derivations]
    write_column(folder, "classes.asserted", np.array(asserted, np.bool_))


def write_steps(
    folder: Path, relations: Sequence[Relation], naming: Set[str], labels: Labels
) -> None:
    """Write what each step is called. A direction that no property reads borrows the other's."""
    steps = [(relation, backwards) for relation in relations for backwards in (False, True)]
    links = [relation.meanings(backwards)[0] for relation, backwards in steps]
    Strings.of("^" * link.backwards + link.iri for link in links).write(folder, "steps.keys")
    Strings.of(labels.label(link.iri) for link in links).write(folder, "steps.labels")
    Strings.of(labels.comment(link.iri) for link in links).write(folder, "steps.comments")
    write_column(folder, "steps.backwards", np.array([link.backwards for link in links], np.bool_))
    to_names = [
        all(link.iri in naming and not link.backwards for link in relation.links(backwards))
        for relation, backwards in steps
    ]
    write_column(folder, "steps.naming", np.array(to_names, np.bool_))
    alternatives = (json.dumps(relation.alternatives) for relation in relations)
    Strings.of(alternatives).write(folder, "relations.alternatives")


def write_step_ends(
    folder: Path, adjacency: Adjacency, membership: Membership, kinds: NDArray[np.int8]
) -> None:
    """Write how many facts each step has, and the kind and class of what it leads to.

    A step has no class if it also leads to most of another, however small: there are more cities
    than states, but both have a population.
    """
    sizes = np.array([len(terms) for terms in membership.members], np.int64)
    starts, classes = open_column(folder, "terms.classes"), open_column(folder, "members.classes")

    def smallest_class(terms: Ids, share: float) -> int:
        found = classes[spans(starts[terms], starts[terms + 1] - starts[terms])]
        shared = np.flatnonzero(np.bincount(found) >= share * len(terms))
        return int(shared[sizes[shared].argmin()]) if len(shared) else -1

    commonest = np.empty(len(adjacency.opposites), np.int8)
    targets = np.full(len(commonest), -1, np.int32)
    for step in range(len(commonest)):
        commonest[step] = np.bincount(kinds[adjacency.step_ends(step)]).argmax()
        if commonest[step] > Kind.MEDIATOR:
            continue
        ends = sample(adjacency.step_sources(step ^ 1), _SAMPLE)
        if declared := membership.declared[step ^ 1]:
            typed = ends[membership.homes[ends] >= 0]
            seen = smallest_class(typed, _NEARLY_ALL) if len(typed) >= _ENOUGH else -1
            wider = membership.members[declared[0]]
            narrower = seen >= 0 and sizes[seen] < len(wider)
            narrower = narrower and bool(contains(wider, membership.members[seen]).all())
            targets[step] = seen if narrower else declared[0]
        elif (seen := smallest_class(ends, _MOST)) >= 0:
            others = membership.homes[ends[~contains(membership.members[seen], ends)]]
            rivals, counts = np.unique(others[others >= 0], return_counts=True)
            stride = len(adjacency.step_sources(step ^ 1)) / len(ends)
            if not np.any((counts >= _FEW) & (counts * stride >= _MOST * sizes[rivals])):
                targets[step] = seen
    write_column(folder, "steps.facts", np.diff(adjacency.starts[adjacency.step_groups]))
    write_column(folder, "steps.kinds", commonest)
    write_column(folder, "steps.targets", targets)
