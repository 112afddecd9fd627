"""Queries that give their whole result or an error, whatever the server's caps and habits."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from graphqa.errors import BackendError
from graphqa.store.endpoint.results import EXACT, FLOATING, Results, Row, read_results
from graphqa.store.endpoint.settings import Endpoint
from graphqa.store.endpoint.transport import Reply, Transport
from graphqa.store.loading.queries import PROLOGUE
from graphqa.store.spelling import datatype, lexical

MOST_ROWS = 1_000_000
_PAGE = 100_000
_ROUND = 100
"""A result with a multiple of so many rows may have been cut by a server that does not say so."""
_SYSTEM_GRAPHS = (
    *("http://www.openlinksw.com/schemas/virtrdf#", "http://localuriqaserver/sparql"),
    *("http://www.w3.org/ns/ldp#", "http://www.w3.org/2002/07/owl#", "http://localhost:8890/DAV/"),
    *("http://localhost:8890/sparql", "urn:activitystreams-owl:map", "urn:core:services:sparql"),
)
_MODIFIED = re.compile(r"\b(ORDER\s+BY|LIMIT)\b[^}]*$", re.IGNORECASE)
_DISTINCT = re.compile(r"SELECT\s+DISTINCT\b", re.IGNORECASE)


class Client:
    """Runs SELECT and ASK queries on one endpoint. Safe to share between threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._transport = Transport(endpoint)
        self.failure = self._transport.failure
        self.requests = 0
        """How many queries have been sent."""

    @cached_property
    def is_virtuoso(self) -> bool:
        """Found by a first query, which also shows that the server takes the credentials."""
        reply = self._send("SELECT (1 AS ?one) WHERE {}")
        self._read(reply, virtuoso=False)
        return "Virtuoso" in reply.headers.get("Server", "") or b'"typed-literal"' in reply.body

    def select(self, query: str) -> list[Row]:
        """Every row of a query."""
        return self.table(query).rows

    def table(self, query: str) -> Results:
        """A whole result. One that the server cuts is counted, and fetched in pages."""
        results, capped = self._fetch(query)
        prologue, body = _parts(query)
        if self.is_virtuoso and (rounded := _floating(results)):
            shown = " ".join(f"?{name}" for name in results.columns)
            body = f"SELECT {shown} {' '.join(map(exactly, rounded))} WHERE {{ {{ {body}\n}} }}"
            results, capped = self._fetch(prologue + body)
        rows = results.rows
        if not (capped or (rows and len(rows) % _ROUND == 0)):
            return results
        total = self.count(prologue + body, MOST_ROWS + 1)
        if total > MOST_ROWS:
            raise self.failure(f"has more than {MOST_ROWS:,} results. Ask something narrower.")
        if total == len(rows):
            return results
        pages = self.pages(prologue + body, results.columns, total)
        return Results(results.columns, [row for page in pages for row in page])

    def sample(self, query: str) -> list[Row]:
        """The rows of one reply, for a caller that can do with some. They are never an answer."""
        return self._fetch(query)[0].rows

    def count(self, query: str, most: int) -> int:
        """How many rows a query has, or `most` if it has more."""
        prologue, body = _parts(query)
        rows = f"SELECT * WHERE {{ {{ {body}\n}} }} LIMIT {most}"
        match self.sample(f"{prologue}SELECT (COUNT(*) AS ?count__) WHERE {{ {{ {rows} }} }}"):
            case [(number,)] if number and lexical(number).isdecimal():
                return int(lexical(number))
        raise self.failure("gave no number for a count. Check that it speaks SPARQL 1.1.")

    def pages(self, query: str, columns: Sequence[str], total: int) -> Iterator[list[Row]]:
        """The `total` rows of a query, and then an error if any was missed or repeated.

        The window is put outside the query, since Virtuoso refuses to sort and skip in one SELECT.
        """
        prologue, body = _parts(query)
        inner = body
        if _DISTINCT.match(body) and not _MODIFIED.search(body):
            inner += f"\nLIMIT {total + 1}"  # Or else Virtuoso forgets the DISTINCT.
        seen, done = [np.zeros(0, np.int64)], 0
        while done < total:
            window = f"OFFSET {done} LIMIT {_PAGE}"
            page, _ = self._fetch(f"{prologue}SELECT * WHERE {{ {{ {inner}\n}} }} {window}")
            if not page.rows or set(page.columns) != set(columns):
                break
            rows = page.arranged(columns)
            seen.append(np.fromiter(map(hash, rows), np.int64, len(rows)))
            done += len(rows)
            yield rows
        if done != total:
            raise self._unsteady(done, total)
        if len(seen) > 2 and (different := len(np.unique(np.concatenate(seen)))) < total:
            distinct = f"{prologue}SELECT DISTINCT * WHERE {{ {{ {body}\n}} }}"
            if _DISTINCT.match(body) or different != self.count(distinct, total):
                raise self._unsteady(different, total)

    def _unsteady(self, found: int, total: int) -> BackendError:
        return self.failure(
            f"counted {total:,} results but gave {found:,}: its data changed meanwhile, or it "
            "does not page in a steady order. Try again, or raise the server's limit on rows."
        )

    def _fetch(self, query: str) -> tuple[Results, bool]:
        """One reply, and whether the server says that it reached its cap."""
        if self.is_virtuoso and not self.endpoint.graphs:
            excluded = (f"DEFINE input:default-graph-exclude <{g}>\n" for g in _SYSTEM_GRAPHS)
            query = "".join(excluded) + query
        reply = self._send(query)
        return self._read(reply, self.is_virtuoso), "X-SPARQL-MaxRows" in reply.headers

    def _send(self, query: str) -> Reply:
        self.requests += 1
        return self._transport.send(query)

    def _read(self, reply: Reply, virtuoso: bool) -> Results:
        stopped = "Ask something narrower, or raise the server's time limit."
        if reply.status == 206 or reply.headers.get("X-SQL-State", "00000") != "00000":
            raise self.failure(f"stopped early, and sent only part of a result. {stopped}")
        try:
            return read_results(reply.body, virtuoso)
        except ValueError:
            start = reply.body[:200].lstrip()
            if start.startswith(b"{") and b'"head"' in start:
                raise self.failure(
                    f"sent a result that is cut short or garbled. {stopped}"
                ) from None
            what = "a web page or XML" if start[:1] == b"<" else self._transport.quote(reply.body)
            raise self.failure(
                f"sent something other than SPARQL results in JSON ({what or 'nothing'}). "
                "Check that this is the URL that takes queries."
            ) from None


def exactly(name: str) -> str:
    """The column to select beside `?name`, for its numbers to come with all their digits."""
    return f'(IF(isNumeric(?{name}), STR(?{name}), "") AS ?{name}{EXACT})'


def _parts(query: str) -> tuple[str, str]:
    body = PROLOGUE.sub("", query, count=1)
    return query.removesuffix(body), body


def _floating(results: Results) -> list[str]:
    """The columns that hold a double or a float."""
    return [
        name
        for at, name in enumerate(results.columns)
        if any(row[at][:1] == '"' and datatype(row[at]) in FLOATING for row in results.rows)
    ]
