"""Candidates found and evaluated by a SPARQL query each, as GraphParser did."""

import http.client
import json
import re
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pyoxigraph

from benchmarks.timing import each
from graphqa.evaluation.questions import Question
from graphqa.graphs import query
from graphqa.store.local import LocalStore

_ENTITY = re.compile(r"<http://rdf\.freebase\.com/ns/[mng]\.[^>]*>")
_NAME = "<http://rdf.freebase.com/ns/type.object.name>"


def topics(questions: Sequence[Question]) -> list[str]:
    """The first entity in each question's gold query."""
    return [found[0] for q in questions if (found := _ENTITY.search(q.sparql or ""))]


def probe_each(folder: Path, entities: Sequence[str]) -> list[float]:
    """The seconds that it takes pyoxigraph to list each entity's paths, and to run each path."""
    store = pyoxigraph.Store.read_only(str(folder))

    def rows(variables: str, pattern: str) -> list[pyoxigraph.QuerySolution]:
        found = store.query(f"SELECT DISTINCT {variables} {{ {pattern} }}")
        assert isinstance(found, pyoxigraph.QuerySolutions)
        return list(found)

    def probe(entity: str) -> None:
        nameless = f"FILTER NOT EXISTS {{ ?m {_NAME} ?name }}"
        for (p,) in rows("?p", f"{entity} ?p ?x"):
            rows("?x", f"{entity} {p} ?x")
        for p, q in rows("?p ?q", f"{entity} ?p ?m . ?m ?q ?x {nameless}"):
            rows("?x", f"{entity} {p} ?m . ?m {q} ?x")

    return each(probe, entities)


def evaluate_candidates(
    store: LocalStore, url: str, entities: Sequence[str]
) -> tuple[list[float], list[float]]:
    """The seconds to evaluate all the paths of each entity: on the index, and at an endpoint."""
    batches = [_candidates(store, entity) for entity in dict.fromkeys(entities)]
    address = urlsplit(url)
    headers = {
        "Accept": "application/sparql-results+json",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    with closing(http.client.HTTPConnection(address.netloc)) as connection:

        def post(batch: dict[query.Node, str]) -> None:
            found = 0
            for sparql in batch.values():
                connection.request("POST", address.path, urlencode({"query": sparql}), headers)
                found += len(json.load(connection.getresponse())["results"]["bindings"])
            assert found, "The endpoint does not hold the graph."

        ours = each(lambda batch: store.select(list(batch), {}), batches, time.perf_counter)
        return ours, each(post, batches, time.perf_counter)


def _candidates(store: LocalStore, entity: str) -> dict[query.Node, str]:
    """Each path of an entity as search writes it, and as the plainest SPARQL."""
    term = store.index.term(entity)
    assert term is not None
    start = (query.Among((term,)),)
    (paths,) = store.paths(store.select([start], {}))
    found: dict[query.Node, str] = {}
    columns = paths.first, paths.second, paths.counts
    for first, second, count in zip(*(column.tolist() for column in columns), strict=True):
        path = (first,) if second < 0 else (first, second)
        if count:
            steps = "/".join(_property_path(store, step) for step in path)
            node = (query.Related(query.reverse(path), start),)
            found[node] = f"SELECT DISTINCT ?x {{ {entity} {steps} ?x }}"
    return found


def _property_path(store: LocalStore, step: query.Step) -> str:
    (link, *_), _ = store.index.alternatives(step)[0]
    return f"{'^' * link.backwards}<{link.iri}>"
