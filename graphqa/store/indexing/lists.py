"""RDF lists as plain facts, so that every author in a list is two steps from the book."""

from __future__ import annotations

import numpy as np

from graphqa.store.arrays import contains, distinct, pack, spans, unpack
from graphqa.store.index import LIST_MEMBER
from graphqa.store.indexing.triples import Triples
from graphqa.store.namespaces import RDF

_GROWTH = 50
_ALLOWANCE = 100_000
"""The facts grow as the square of a list's length, so a graph of long lists goes without."""


def with_list_members(triples: Triples) -> Triples:
    """The graph with a `LIST_MEMBER` fact from each cell of a list to its item and all later."""
    if RDF + "first" not in triples.facts:
        return triples
    known = fresh = pack(*triples.of(RDF + "first"))
    limit = _ALLOWANCE + _GROWTH * len(known)
    cells, rests = triples.of(RDF + "rest")
    rests, cells = unpack(np.sort(pack(rests, cells)))
    while len(fresh):
        holders, items = unpack(fresh)
        starts = rests.searchsorted(holders)
        sizes = rests.searchsorted(holders, "right") - starts
        fresh = distinct(pack(cells[spans(starts, sizes)], items.repeat(sizes)))
        fresh = fresh[~contains(known, fresh)]
        known = np.insert(known, known.searchsorted(fresh), fresh)
        if len(known) > limit:
            return triples
    return Triples(triples.spellings, {**triples.facts, LIST_MEMBER: unpack(known)})
