"""From properties to relations: subproperties, equivalents, inverses, symmetry and transitivity."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from graphqa.store.arrays import contains, distinct, pack, spans, unpack
from graphqa.store.index import Alternative, Link
from graphqa.store.indexing.triples import Triples
from graphqa.store.namespaces import OWL, RDF, RDFS

_SKOS = "http://www.w3.org/2004/02/skos/core#"


@dataclass(frozen=True, slots=True)
class Relation:
    """A set of facts with two directions, which are a step each."""

    readings: tuple[Link, ...]
    """The links that all mean the forward direction, stated ones first."""
    alternatives: tuple[Alternative, ...]
    symmetric: bool

    def links(self, backwards: bool = False) -> list[Link]:
        """The stated links whose facts make up one direction."""
        links = (link for alternative in self.alternatives for link in alternative.links)
        return [turn(link) if backwards else link for link in links]

    def meanings(self, backwards: bool) -> list[Link]:
        """The links that mean one direction, with those that read that way first."""
        links = [turn(link) if backwards else link for link in self.readings]
        if self.symmetric and backwards:
            return [link for link in links if link.backwards]
        return sorted(links, key=lambda link: link.backwards)


def turn(link: Link) -> Link:
    return Link(link.iri, not link.backwards)


def find_relations(triples: Triples, properties: Iterable[str]) -> list[Relation]:
    """A relation for each set of links that imply one another and have facts, stated or implied."""
    stated = set(properties)
    implications = _implications(triples, stated)
    components = nx.condensation(implications)
    component_of = components.graph["mapping"]
    transitive = {triples.iri(term) for term in triples.instances(OWL + "TransitiveProperty")}
    implied: defaultdict[int, set[Alternative]] = defaultdict(set)
    relations = []
    for component in nx.topological_sort(components):
        readings = sorted(
            components.nodes[component]["members"],
            key=lambda link: (link.iri not in stated, link.iri, link.backwards),
        )
        found = implied.pop(component, set())
        found |= {Alternative((link,), False) for link in readings if link.iri in stated}
        if found and any(link.iri in transitive for link in readings):
            found = {Alternative(tuple(sorted({link for a in found for link in a.links})), True)}
        for wider in components.successors(component):
            implied[wider] |= found
        if found and not readings[0].backwards:
            symmetric = component_of[turn(readings[0])] == component
            relations.append(Relation(tuple(readings), tuple(sorted(found)), symmetric))
    return sorted(relations, key=lambda relation: relation.readings[0])


def _implications(triples: Triples, stated: set[str]) -> nx.DiGraph:
    """An edge from each link to those that it implies."""
    rules = [(*pair, False) for pair in triples.between_iris(RDFS + "subPropertyOf")]
    rules += [(iri, RDFS + "member", False) for iri in stated if iri.startswith(RDF + "_")]
    twins = [(*pair, False) for pair in triples.between_iris(OWL + "equivalentProperty")]
    twins += [(*pair, True) for pair in triples.between_iris(OWL + "inverseOf")]
    twins.append((_SKOS + "broader", _SKOS + "narrower", True))
    for one, other, turned in twins:
        rules += [(one, other, turned), (other, one, turned)]
    for term in triples.instances(OWL + "SymmetricProperty"):
        rules.append((triples.iri(term), triples.iri(term), True))
    graph = nx.DiGraph()
    for backwards in (False, True):
        graph.add_nodes_from(Link(iri, backwards) for iri in stated)
        graph.add_edges_from(
            (Link(narrow, backwards), Link(wide, backwards != turned))
            for narrow, wide, turned in rules
            if not wide.startswith(OWL) and (wide in stated or wide not in triples.facts)
        )
    return graph


def relation_facts(triples: Triples, relation: Relation) -> NDArray[np.int64]:
    """The forward facts of a relation, as ascending packed (source, end) pairs."""
    parts = []
    for links, transitive in relation.alternatives:
        facts = np.concatenate([pack(*triples.along(link)) for link in links])
        parts.append(_closure(distinct(facts)) if transitive else facts)
    return distinct(np.concatenate(parts))


def _closure(facts: NDArray[np.int64]) -> NDArray[np.int64]:
    """The pairs that a chain of one or more facts joins. Each round extends only the new ones."""
    sources, ends = unpack(facts)
    known = fresh = facts
    while len(fresh):
        origins, reached = unpack(fresh)
        starts = sources.searchsorted(reached)
        sizes = sources.searchsorted(reached, "right") - starts
        fresh = distinct(pack(origins.repeat(sizes), ends[spans(starts, sizes)]))
        fresh = fresh[~contains(known, fresh)]
        known = np.insert(known, known.searchsorted(fresh), fresh)
    return known
