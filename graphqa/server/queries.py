"""What a worker does with a client's SPARQL: run it, and write the result as the client asks."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from pyoxigraph import (
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    parse_query_results,
)

from graphqa.errors import InputError
from graphqa.store.endpoint.settings import Endpoint
from graphqa.store.loading.queries import for_endpoint, open_store, running

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from graphqa.store.endpoint.client import Client

Format = TypeVar("Format")
MOST_RESULT_BYTES = 64_000_000
MOST_MEMORY = 2 << 30
TABLES = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
GRAPHS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
}
_QUALITY = re.compile(r";\s*q=([01](\.[0-9]*)?)")


class Unacceptable(InputError):
    """The client takes none of the formats that its result can have."""


class Document(NamedTuple):
    media_type: str
    content: bytes


Runner: TypeAlias = Callable[[str, str], Document]
"""Takes a query and an Accept header."""


def open_runner(place: Path | Endpoint) -> Runner:
    """Open a store or an endpoint. Memory is then capped, or one sort could take it all."""
    if isinstance(place, Path):
        runner = partial(_run_locally, open_store(place))
    else:
        from graphqa.store.endpoint.client import Client

        runner = partial(_run_remotely, Client(place))
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[0]
        if not 0 <= ceiling < MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    return runner


def run(sparql: str, accept: str, runner: Runner) -> Document:
    return runner(sparql, accept)


def negotiate(accept: str, offers: Mapping[str, Format]) -> tuple[str, Format]:
    """The offer with the highest quality in an Accept header. Ties go to the most exactly named."""
    qualities = {
        part.partition(";")[0].strip(): float(found[1]) if (found := _QUALITY.search(part)) else 1.0
        for part in (accept.strip().lower() or "*/*").split(",")
    }

    def merit(offer: str) -> tuple[float, int]:
        ranges = (offer, offer.partition("/")[0] + "/*", "*/*")
        named = ((qualities[name], -at) for at, name in enumerate(ranges) if name in qualities)
        return next(named, (0.0, 0))

    best = max(offers, key=merit)
    if not merit(best)[0]:
        raise Unacceptable(f"This result can be had only as {', '.join(offers)}. Accept one.")
    return best, offers[best]


class _Bounded(io.BytesIO):
    def write(self, data: ReadableBuffer) -> int:
        if self.tell() > MOST_RESULT_BYTES:
            raise InputError(f"The result is over {MOST_RESULT_BYTES:,} bytes. Give it a LIMIT.")
        return super().write(data)


def _run_locally(store: Store, sparql: str, accept: str) -> Document:
    with running(store, sparql) as result:
        return _document(result, accept)


def _run_remotely(client: Client, sparql: str, accept: str) -> Document:
    """Terms in N-Triples are the cells of SPARQL's TSV, from which the other formats follow."""
    from graphqa.store.endpoint.results import TRUE

    columns, rows = client.table(for_endpoint(sparql))
    lines = [[f"?{name}" for name in columns], *rows]
    if not (columns or rows):
        raise InputError("The query selects no variable. Name one, or use ASK.")
    if not columns:
        lines = [["true" if rows == [(TRUE,)] else "false"]]
    text = "".join("\t".join(line) + "\n" for line in lines)
    return _document(parse_query_results(text, QueryResultsFormat.TSV), accept)


def _document(result: QueryBoolean | QuerySolutions | QueryTriples, accept: str) -> Document:
    output = _Bounded()
    if isinstance(result, QueryTriples):
        media_type, notation = negotiate(accept, GRAPHS)
        result.serialize(output, notation)
    else:
        media_type, form = negotiate(accept, TABLES)
        result.serialize(output, form)
    return Document(media_type, output.getvalue())
