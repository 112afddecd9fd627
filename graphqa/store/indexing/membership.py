"""Which terms are in which classes: stated types, domains and ranges, and the class hierarchy."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np

from graphqa.store.arrays import distinct, firsts, pack, unpack
from graphqa.store.columns import Strings, write_column
from graphqa.store.conventions import Conventions
from graphqa.store.index import Derivation, Link, Typing
from graphqa.store.indexing.relations import Relation
from graphqa.store.indexing.schema import built_in
from graphqa.store.indexing.triples import Ids, Mask, Triples, joined, offsets
from graphqa.store.namespaces import OWL, RDFS


@dataclass(frozen=True, slots=True)
class Membership:
    """The classes that have members, in order of their IRIs."""

    keys: list[str]
    members: list[Ids]
    derivations: list[Derivation]
    stated: Mapping[int, Ids]
    """The terms stated to be in just that class, for the classes that have any."""
    homes: Ids
    """The smallest class that each term is stated to be in, or -1."""
    declared: list[list[int]]
    """For each step, the classes that the schema says it leaves."""
    typing: Typing


def find_members(
    triples: Triples, relations: Sequence[Relation], conventions: Conventions
) -> Membership:
    """Domains and ranges are often wrong, so they give classes only to terms that state none."""
    iris = triples.iris()
    named = iris & ~built_in(triples)
    subjects, types = triples.of(*conventions.types)
    typing = Typing(
        tuple(iri for iri in conventions.types if iri in triples.facts),
        tuple(map(triples.iri, distinct(types[iris[types] & ~named[types]]))),
    )
    stated = dict(_runs(types[named[types]], subjects[named[types]]))
    untyped = ~triples.mask(subjects[named[types]])
    untyped[: triples.literals] = False

    hierarchy = _hierarchy(triples, conventions, named)

    @cache
    def widened(category: int) -> set[int]:
        return {category, *(nx.descendants(hierarchy, category) if category in hierarchy else ())}

    @cache
    def strays(link: Link) -> Ids:
        sources = triples.along(link)[0]
        return distinct(sources[untyped[sources]])

    subclasses: defaultdict[int, list[int]] = defaultdict(list)
    for category in stated:
        for wider in widened(category):
            subclasses[wider].append(category)
    declared = list(_declared(triples, relations, named))
    ends: defaultdict[int, set[Link]] = defaultdict(set)
    for step, categories in enumerate(declared):
        links = relations[step >> 1].links(bool(step & 1)) if categories else []
        for link in filter(lambda link: len(strays(link)), links):
            for wider in set().union(*map(widened, categories)):
                ends[wider].add(link)

    classes = sorted({*subclasses, *ends})
    number = {category: place for place, category in enumerate(classes)}
    members = [
        distinct(joined([*map(stated.__getitem__, subclasses[c]), *map(strays, ends[c])]))
        for c in classes
    ]
    needed = [
        _covering({link: strays(link) for link in sorted(ends[c])}, triples.size) for c in classes
    ]
    homes = np.full(triples.size, -1, np.int32)
    for category in sorted(stated, key=lambda c: (-len(members[number[c]]), len(widened(c)))):
        homes[stated[category]] = number[category]
    return Membership(
        keys=list(map(triples.iri, classes)),
        members=members,
        derivations=[
            Derivation(tuple(map(triples.iri, subclasses[c])), links)
            for c, links in zip(classes, needed, strict=True)
        ],
        stated={number[category]: terms for category, terms in stated.items()},
        homes=homes,
        declared=[[number[c] for c in categories if c in number] for categories in declared],
        typing=typing,
    )


def _covering(reach: Mapping[Link, Ids], size: int) -> tuple[Link, ...]:
    """Few links that between them reach all the terms, to keep the class's SPARQL short."""
    if len(reach) < 2:
        return tuple(reach)
    covered = np.zeros(size, np.bool_)
    chosen = []
    for link in sorted(reach, key=lambda link: -len(reach[link])):
        if not covered[reach[link]].all():
            covered[reach[link]] = True
            chosen.append(link)
    return tuple(chosen)


def _runs(keys: Ids, values: Ids) -> Iterator[tuple[int, Ids]]:
    """Each distinct key, with its distinct values."""
    keys, values = unpack(distinct(pack(keys, values)))
    for start, stop in pairwise([*firsts(keys).nonzero()[0].tolist(), len(keys)]):
        yield int(keys[start]), values[start:stop]


def _hierarchy(triples: Triples, conventions: Conventions, named: Mask) -> nx.DiGraph:
    """An edge from each named class to those that hold it."""
    narrow, wide = triples.of(*conventions.subclasses)
    one, other = triples.of(OWL + "equivalentClass")
    edges = np.column_stack([joined([narrow, one, other]), joined([wide, other, one])])
    graph = nx.DiGraph()
    graph.add_edges_from(edges[named[edges].all(axis=1)].tolist())
    return graph


def _declared(triples: Triples, relations: Sequence[Relation], named: Mask) -> Iterator[list[int]]:
    """For each step, the named classes of its domain."""
    domains: defaultdict[Link, list[int]] = defaultdict(list)
    for axiom, backwards in (("domain", False), ("range", True)):
        properties, categories = triples.of(RDFS + axiom)
        for term, category in zip(properties.tolist(), categories.tolist(), strict=True):
            if named[category]:
                domains[Link(triples.iri(term), backwards)].append(category)
    for relation in relations:
        for backwards in (False, True):
            links = relation.meanings(backwards and not relation.symmetric)
            yield [category for link in links for category in domains.get(link, ())]


def write_membership(folder: Path, membership: Membership) -> None:
    """Write the members of each class, the classes of each term, and how they were derived."""
    sizes = np.array([len(terms) for terms in membership.members], np.int64)
    members = joined(membership.members)
    write_column(folder, "classes.members", offsets(sizes))
    write_column(folder, "members.terms", members)
    keys = pack(members, np.arange(len(sizes), dtype=np.int32).repeat(sizes))
    keys.sort()
    write_column(folder, "members.classes", keys.astype(np.int32))
    counts = np.bincount(members, minlength=len(membership.homes))
    write_column(folder, "terms.classes", offsets(counts))
    write_column(folder, "terms.homes", membership.homes)
    Strings.of(map(json.dumps, membership.derivations)).write(folder, "classes.derivations")
    Strings.of([json.dumps(membership.typing)]).write(folder, "typing")
