"""The facts of an rdflib graph or dataset, as pyoxigraph triples."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from graphqa.store.loading.repair import named_node, tagged_literal

_BASE = "urn:graphqa:"
_KINDS = (rdflib.URIRef, rdflib.BNode, rdflib.Literal)


def graph_triples(graph: rdflib.Graph) -> Iterator[Triple]:
    """Every fact of `graph`, named graphs included. N3's rules and formulas are left out."""
    blanks: dict[rdflib.BNode, BlankNode] = defaultdict(BlankNode)

    def convert(term: Any) -> Any:
        if isinstance(term, rdflib.BNode):
            return blanks[term]
        return _literal(term) if isinstance(term, rdflib.Literal) else _iri(term)

    facts = graph.quads() if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    for subject, predicate, value, *_ in facts:
        if (
            isinstance(subject, rdflib.URIRef | rdflib.BNode)
            and isinstance(predicate, rdflib.URIRef)
            and isinstance(value, _KINDS)
        ):
            yield Triple(convert(subject), convert(predicate), convert(value))


def _iri(iri: rdflib.URIRef) -> NamedNode:
    return named_node(str(iri), _BASE)


def _literal(literal: rdflib.Literal) -> Literal:
    text = str(literal).encode(errors="replace").decode()
    if literal.language:
        return tagged_literal(text, literal.language)
    return Literal(text, datatype=_iri(literal.datatype) if literal.datatype else None)
