"""A second opinion on Virtuoso, which refuses some valid queries and answers a few wrongly."""

import re
from collections.abc import Iterator

import pyoxigraph

from graphqa.store.endpoint.clauses import nodes, union
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.copying import ntriples
from graphqa.store.endpoint.results import FALSE, TRUE, Row
from graphqa.store.index import LIST_MEMBER, Index
from graphqa.store.loading.queries import run_query
from graphqa.store.namespaces import RDF
from graphqa.store.sparql.tokens import can_spell_iri

_MOST_FACTS = 50_000


def recheck(client: Client, index: Index, sparql: str) -> list[Row] | None:
    """A query's rows, worked out here from the present facts of its properties, if they are few."""
    verbs = nodes(sorted(set(_properties(index, sparql))))
    patterns = (f"SELECT ?s ({verb} AS ?p) ?o WHERE {{ ?s {verb} ?o }}" for verb in verbs)
    query = f"SELECT ?s ?p ?o WHERE {{ {union(patterns)} }}"
    if not verbs or client.count(query, _MOST_FACTS + 1) > _MOST_FACTS:
        return None
    text, store = ntriples(client.select(query)), pyoxigraph.Store()
    store.extend(pyoxigraph.parse(text, pyoxigraph.RdfFormat.N_TRIPLES, lenient=True))
    result = run_query(store, sparql)
    if isinstance(result, bool):
        return [(TRUE if result else FALSE,)]
    return [tuple(term or "" for term in row) for row in result]


def _properties(index: Index, sparql: str) -> Iterator[str]:
    """Those that a query names, and perhaps a few more."""
    words = set(re.findall(r"\w+", sparql))
    steps = range(0, len(index.steps.kinds), 2)
    iris = {link.iri for step in steps for way in index.alternatives(step) for link in way.links}
    if LIST_MEMBER in iris:
        iris |= {RDF + "first", RDF + "rest"}
    for iri in filter(can_spell_iri, iris.union(index.typing.properties)):
        prefixed = re.split("[/#]", iri)[-1] in words
        if prefixed or f"<{iri}>" in sparql or (iri == RDF + "type" and "a" in words):
            yield iri
