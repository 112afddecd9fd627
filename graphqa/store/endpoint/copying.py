"""Every fact of a graph that is small enough, checked against the server's own count."""

from collections.abc import Callable, Iterable, Iterator

from graphqa.store.endpoint.client import Client, exactly
from graphqa.store.endpoint.results import Row
from graphqa.store.sparql.tokens import SAME_AS

_BLANK = "FILTER(isBlank(?s) || isBlank(?o))"
_SAME_AS = f"<{SAME_AS}>"
_EVERYTHING = "SELECT ?s ?p ?o WHERE { ?s ?p ?o }"


def count_facts(client: Client, most: int) -> int:
    """How many facts the graph has, or `most` if it has more."""
    return client.count(_EVERYTHING, most)


def copy_facts(client: Client, total: int, progress: Callable[[str], None]) -> Iterator[bytes]:
    """The graph's `total` facts as blocks of N-Triples.

    Most servers label blank nodes afresh in each reply, so their facts are asked for in one.
    """
    query = _EVERYTHING
    if client.is_virtuoso:
        query = f"SELECT ?s ?p ?o {exactly('o')} WHERE {{ ?s ?p ?o }}"
    progress(f"Copying {total:,} triples from {client.endpoint.name}")
    put_off = 0
    for rows in client.pages(query, ("s", "p", "o"), total):
        if client.is_virtuoso:  # It could not follow the paths that merged things call for.
            rows = [row for row in rows if row[1] != _SAME_AS]
        elif len(rows) < total:
            kept = [row for row in rows if "_" not in (row[0][:1], row[2][:1])]
            put_off, rows = put_off + len(rows) - len(kept), kept
        yield ntriples(rows)
    if put_off:
        rows = client.sample(f"SELECT ?s ?p ?o WHERE {{ ?s ?p ?o {_BLANK} }}")
        if len(rows) != put_off:
            raise client.failure(
                f"gave {len(rows):,} of its {put_off:,} facts about blank nodes, which must come "
                "in one reply. Raise the server's limit on rows, or use the live mode."
            )
        yield ntriples(rows)


def ntriples(facts: Iterable[Row]) -> bytes:
    return "".join([f"{s} {p} {o} .\n" for s, p, o in facts]).encode()
