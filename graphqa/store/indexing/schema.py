"""Telling a graph's statements about its own vocabulary from its facts."""

from __future__ import annotations

import numpy as np

from graphqa.store.conventions import Conventions
from graphqa.store.index import LIST_MEMBER
from graphqa.store.indexing.triples import Mask, Triples
from graphqa.store.namespaces import OWL, RDF, RDFS, XSD

_AXIOMS = frozenset(
    RDFS + name for name in ("domain", "range", "subClassOf", "subPropertyOf", "isDefinedBy")
)
_OF_INDIVIDUALS = (OWL + "sameAs", OWL + "differentFrom", RDFS + "isDefinedBy")
_TYPES_OF_INDIVIDUALS = (
    *(OWL + "Thing", OWL + "NamedIndividual", RDFS + "Resource"),
    *(RDF + "Statement", RDF + "List", RDF + "Seq", RDF + "Bag", RDF + "Alt"),
)


def built_in(triples: Triples) -> Mask:
    """Which terms belong to RDF, RDFS, OWL or XSD. None of them is one of the graph's classes."""
    mask = triples.mask()
    for namespace in (RDF, RDFS, OWL, XSD):
        terms = triples.starting("<" + namespace)
        mask[terms.start : terms.stop] = True
    return mask


def schema_terms(triples: Triples, conventions: Conventions) -> Mask:
    """Which terms are classes, properties, ontology headers or parts of class expressions."""
    mask = built_in(triples)
    declaring = mask.copy()
    declaring[[term for term in map(triples.term, _TYPES_OF_INDIVIDUALS) if term >= 0]] = False
    subjects, types = triples.of(RDF + "type")
    mask[subjects[declaring[types]]] = True
    mask[types] = True
    mask[[triples.term(iri) for iri in triples.facts]] = True
    for iri, (subjects, objects) in triples.facts.items():
        if _is_axiom(iri, conventions) and iri not in _OF_INDIVIDUALS:
            mask[subjects] = True
            if iri != OWL + "hasValue":
                mask[objects] = True
    cells, rests = triples.of(RDF + "rest")
    while len(later := rests[mask[cells] & ~mask[rests]]):
        mask[later] = True
    mask[: triples.literals] = False
    return mask


def fact_properties(triples: Triples, schema: Mask, conventions: Conventions) -> list[str]:
    """The properties that make steps: not types, axioms, or mere notes on the vocabulary.

    A property is kept or left out whole, so that a step is just what its triple pattern matches.
    """
    notes = {*conventions.names, *conventions.aliases, *conventions.comments}
    classes = triples.mask(
        triples.instances(OWL + "Class"),
        triples.instances(RDFS + "Class"),
        triples.of(RDF + "type")[1],
        *triples.of(RDFS + "subClassOf"),
    )
    kept = []
    for iri, (subjects, _) in triples.facts.items():
        if iri in (RDF + "type", *conventions.types) or _is_axiom(iri, conventions):
            continue
        is_note = iri in notes or iri.startswith((RDF, RDFS, LIST_MEMBER))
        if not np.all(schema[subjects]) or (not is_note and np.any(classes[subjects])):
            kept.append(iri)
    return kept


def _is_axiom(iri: str, conventions: Conventions) -> bool:
    return iri in _AXIOMS or iri.startswith(OWL) or iri in conventions.claims
