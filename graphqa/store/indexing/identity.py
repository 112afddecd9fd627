"""Merging the terms that `owl:sameAs` says are one."""

from __future__ import annotations

import networkx as nx
import numpy as np

from graphqa.store.arrays import NOTHING, distinct, pack, unpack
from graphqa.store.indexing.triples import Ids, Mask, Triples
from graphqa.store.namespaces import OWL

SAME_AS = OWL + "sameAs"


def merge_same(triples: Triples, schema: Mask) -> tuple[Triples, Ids, Ids]:
    """The graph with each set of equal terms made one, the terms lost, and what each became.

    A term with no other facts, such as a link out to another data set, is left alone. So are the
    classes and properties in `schema`, for which sameness is equivalence.
    """
    subjects, objects = triples.of(SAME_AS)
    if not len(subjects):
        return triples, NOTHING, NOTHING
    others = [side for iri, sides in triples.facts.items() if iri != SAME_AS for side in sides]
    mergeable = triples.mask(*others) & ~schema
    joining = objects >= triples.literals
    links = np.bincount(np.concatenate([subjects, objects]), minlength=triples.size)
    useful = mergeable | (links > 1)
    joining &= useful[subjects] & useful[objects]
    graph = nx.Graph(zip(subjects[joining].tolist(), objects[joining].tolist(), strict=True))

    iris = triples.iris()
    becomes = np.arange(triples.size, dtype=np.int32)
    for component in nx.connected_components(graph):
        if same := [term for term in component if mergeable[term]]:
            becomes[same] = min(same, key=lambda term: (not iris[term], triples.iri(term), term))
    merged = np.flatnonzero(becomes != np.arange(triples.size)).astype(np.int32)
    facts = {
        iri: unpack(distinct(pack(becomes[subjects], becomes[objects])))
        for iri, (subjects, objects) in triples.facts.items()
    }
    return Triples(triples.spellings, facts), merged, becomes[merged]
