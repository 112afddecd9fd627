"""What a query needs to know to do without `+` and `*` paths.

Virtuoso refuses such a path if neither end is fixed, and in a join it silently loses some results.
"""

from collections.abc import Sequence

from graphqa.store.endpoint.clauses import union, values
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.results import TRUE
from graphqa.store.endpoint.transport import RefusedQuery
from graphqa.store.index import Link
from graphqa.store.sparql.tokens import can_spell
from graphqa.store.spelling import lexical

_LENGTHS = (4, 8, 12)
_MOST_CLASSES = 500


class Chains:
    """Asks the server about its chains, and remembers. Safe to share between threads."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._longest: dict[tuple[Link, ...], int] = {}
        self._narrower: dict[str, list[str] | None] = {}

    def forget_lengths(self) -> None:
        """Chains of facts may grow at any time, unlike those of the schema."""
        self._longest = {}

    def longest(self, links: tuple[Link, ...]) -> int | None:
        """A length that no chain of the links passes, or None if the server can follow any."""
        if not self._client.is_virtuoso:
            return None
        known = self._longest
        if links not in known:
            known[links] = self._measure(links)
        return known[links]

    def narrower(self, upward: Sequence[Link], category: str) -> list[str] | None:
        """A class and all those that the links lead up from, or None if a path must find them."""
        if category not in self._narrower:
            self._narrower[category] = self._descend(upward, category)
        return self._narrower[category]

    def _measure(self, links: Sequence[Link]) -> int:
        for length in _LENGTHS:
            steps = (
                union(_triple(f"?t{n}", k, f"?t{n + 1}") for k in links) for n in range(length)
            )
            if self._client.select(f"ASK {{ {' '.join(steps)} }}") != [(TRUE,)]:
                return length - 1
        raise self._client.failure(
            f"has a loop or a chain of {_LENGTHS[-1]} or more of <{links[0].iri}>, which Virtuoso "
            "cannot follow reliably. Load the graph with graphqa load instead.",
            RefusedQuery,
        )

    def _descend(self, upward: Sequence[Link], category: str) -> list[str] | None:
        found = frontier = {f"<{category}>"}
        while frontier and upward and len(found) <= _MOST_CLASSES:
            tops = values("?wide", sorted(frontier))
            under = union(f"{tops} {_triple('?narrow', link, '?wide')}" for link in upward)
            query = f"SELECT DISTINCT ?narrow WHERE {{ {under} }} LIMIT {_MOST_CLASSES + 1}"
            rows = self._client.select(query)
            frontier = {term for (term,) in rows if term[0] == "<" and can_spell(term)} - found
            found = found | frontier
        if len(found) <= _MOST_CLASSES:
            return sorted(map(lexical, found))
        if self._client.is_virtuoso:
            raise self._client.failure(
                f"has over {_MOST_CLASSES} classes under <{category}>, which Virtuoso cannot "
                "follow reliably. Ask about a narrower class."
            )
        return None


def _triple(start: str, link: Link, end: str) -> str:
    return f"{end} <{link.iri}> {start} ." if link.backwards else f"{start} <{link.iri}> {end} ."
