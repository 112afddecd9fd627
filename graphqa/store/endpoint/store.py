"""The `Store` of an endpoint: an index for the search to walk, and the server for the answers."""

from __future__ import annotations

import pathlib
from collections import Counter
from collections.abc import Sequence

from graphqa.graphs.query import Ask, Query
from graphqa.store.conventions import Conventions
from graphqa.store.endpoint.chains import Chains
from graphqa.store.endpoint.clauses import batches, facts_about
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.results import TRUE, Row
from graphqa.store.endpoint.transport import RefusedQuery
from graphqa.store.evaluate.tables import computed_cell
from graphqa.store.interface import Cell, Entity, Known, Table
from graphqa.store.local import LocalStore
from graphqa.store.shapes import order_of, shows_terms
from graphqa.store.sparql import compile_query
from graphqa.store.sparql.dialect import Dialect, plain
from graphqa.store.sparql.tokens import can_spell
from graphqa.store.spelling import language_rank, lexical, value

Cells = list[tuple[Cell, ...]]


class EndpointStore(LocalStore):
    """The index may be old or partial. `run` and `query` give what the server holds now."""

    def __init__(self, folder: pathlib.Path, client: Client, conventions: Conventions) -> None:
        super().__init__(folder)
        self.client = client
        self.conventions = conventions
        self.chains = Chains(client)
        self.dialect = Dialect(True, self.chains.longest)

    def sparql(self, query: Query) -> str:
        try:
            return compile_query(self.index, query, self.dialect)
        except RefusedQuery:
            return self._standard(query)

    def run(self, query: Query, known: Known) -> Table:
        """Where Virtuoso refuses a query, or disagrees with the copy, its facts are rechecked."""
        self.chains.forget_lengths()
        expected = None if self.dialect.whole else self.estimate(query, known)
        try:
            sparql = compile_query(self.index, query, self.dialect)
            rows = self._table(query, self.client.select(sparql))
        except RefusedQuery:
            if (again := self._rechecked(query)) is None:
                raise
            rows = again
        else:
            if expected and not _agree(query, rows, expected.rows):
                rows = rows if (again := self._rechecked(query)) is None else again
        return Table(rows, expected.left_out if expected else 0)

    def query(self, sparql: str) -> Cells:
        """The rows of a SELECT, or for an ASK one row with its truth."""
        return self._read(self.client.select(sparql))

    def _standard(self, query: Query) -> str:
        return compile_query(self.index, query, Dialect(True, whole=self.dialect.whole))

    def _rechecked(self, query: Query) -> Cells | None:
        if not self.client.is_virtuoso or self.dialect.whole:
            return None
        from graphqa.store.endpoint.rechecking import recheck

        rows = recheck(self.client, self.index, self._standard(query))
        return None if rows is None else self._table(query, rows)

    def _table(self, query: Query, rows: Sequence[Row]) -> Cells:
        """The rows as the index would give them: distinct, and the best-connected first."""
        if isinstance(query, Ask):
            return [(rows == [(TRUE,)],)]
        if rows and len(rows[0]) != len(query.columns):
            raise self.client.failure("sent other columns than were asked for. Check the server.")
        rows = [row for row in dict.fromkeys(tuple(map(plain, row)) for row in rows) if any(row)]
        if order_of(query) is None:
            rows.sort(key=lambda row: [(-self._degree(term), term) for term in row])
        return [
            tuple(
                cell if shows_terms(column) else computed_cell(column, cell)
                for cell, column in zip(row, query.columns, strict=True)
            )
            for row in self._read(rows)
        ]

    def _degree(self, spelling: str) -> int:
        term = self.index.term(spelling) if spelling else None
        return 0 if term is None else int(self.index.degrees[term])

    def _read(self, rows: Sequence[Row]) -> Cells:
        """Things go by their names in the index. The server is asked for those that it lacks."""
        cells: dict[str, Cell] = {"": None}
        strangers = []
        for spelling in sorted({spelling for row in rows for spelling in row if spelling}):
            if spelling[0] == '"':
                cells[spelling] = value(spelling)
            elif (term := self.index.term(spelling)) is not None:
                cells[spelling] = self.index.cells([term])[0]
            else:
                cells[spelling] = Entity(lexical(spelling), None)
                strangers += [spelling] if can_spell(spelling) else []
        for batch in batches(strangers):
            for thing, name in self._names(batch).items():
                cells[thing] = Entity(lexical(thing), name)
        return [tuple(cells[spelling] for spelling in row) for row in rows]

    def _names(self, things: Sequence[str]) -> dict[str, str]:
        properties = self.conventions.names
        rows = [r for r in self.client.select(facts_about(things, properties)) if r[2][0] == '"']
        rows.sort(key=lambda r: (language_rank(r[2]), properties.index(lexical(r[1])), r[2]))
        return {thing: lexical(name) for thing, _, name in reversed(rows)}


def _agree(
    query: Query, these: Sequence[tuple[Cell, ...]], those: Sequence[tuple[Cell, ...]]
) -> bool:
    """Whether two results are the same, but for the last digits of their numbers."""
    one, other = (
        [tuple(float(f"{c:.12g}") if isinstance(c, float) else c for c in row) for row in rows]
        for rows in (these, those)
    )
    ordered = not isinstance(query, Ask) and order_of(query)
    return one == other if ordered else Counter(one) == Counter(other)
