"""The result of a whole query: its rows in order, joined with each of its columns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import Arithmetic, Ask, Function, Measure, Query, Select
from graphqa.store.evaluate.nodes import Evaluator
from graphqa.store.evaluate.values import (
    Values,
    calculate,
    extreme,
    for_every_row,
    join,
    on_scale,
    sort_keys,
)
from graphqa.store.index import Index
from graphqa.store.interface import Cell, Known, Table, Terms
from graphqa.store.shapes import may_be_missing, order_of, scale_of, shows_terms

_THE_ROWS = (Measure(),)
_WHOLE_GRAPH: Terms = np.zeros(1, np.int32)
"""The one row of a query that has no `rows`. Measures of the whole graph never look at it."""
_EXACT_INTEGERS = 2.0**53


def run(index: Index, query: Query, known: Known) -> Table:
    """The result of a query, equal to that of its SPARQL.

    Rows that the query leaves unordered come in a fixed order, those with more facts first.
    """
    evaluator = Evaluator(index, known)
    if isinstance(query, Ask):
        return Table([(len(evaluator.terms(query.node)) > 0,)])
    if query.rows is None:
        rows, places = _WHOLE_GRAPH, np.zeros(1, np.int64)
    else:
        rows = evaluator.terms(query.rows)
        places = _in_order(evaluator, query, rows)
        if query.columns == _THE_ROWS:
            return Table([(cell,) for cell in index.cells(rows[places])])

    columns = [_column(evaluator, rows, column) for column in query.columns]
    picks: list[NDArray[np.int64]] = []
    for column, values in zip(query.columns, columns, strict=True):
        owners, numbers = values.rows, np.arange(len(values.rows))
        if may_be_missing(query, column):
            missing = np.flatnonzero(np.bincount(owners, minlength=len(rows)) == 0)
            at = owners.searchsorted(missing)
            owners, numbers = np.insert(owners, at, missing), np.insert(numbers, at, -1)
        left, right = join(places, owners)
        places = places[left]
        picks = [*(pick[left] for pick in picks), numbers[right]]

    # Rows are told apart while they still hold handles: two terms can make equal cells.
    keys = [
        np.append(values.keys.astype(object), np.array([None]))[pick].tolist()
        for values, pick in zip(columns, picks, strict=True)
    ]
    unique = dict.fromkeys(zip(*keys, strict=True))
    unique.pop((None,) * len(columns), None)
    cells = [
        _cells(index, column, [row[place] for row in unique])
        for place, column in enumerate(query.columns)
    ]
    return Table(list(zip(*cells, strict=True)), _left_out(evaluator, query, rows))


def _in_order(evaluator: Evaluator, query: Select, rows: Terms) -> NDArray[np.int64]:
    """The places of the rows, first to last."""
    obscurity = -evaluator.index.degrees[rows]
    order = order_of(query)
    if order is None:
        return obscurity.argsort(kind="stable")
    best = extreme(evaluator.values(rows, order.measure), order.descending)
    ranks = np.full(len(rows), np.inf)
    ranks[best.rows] = sort_keys(best.keys, order.descending)
    return np.lexsort((obscurity, ranks))


def _column(evaluator: Evaluator, rows: Terms, column: Measure | Arithmetic) -> Values:
    if isinstance(column, Arithmetic):
        left, right = (evaluator.values(rows, side) for side in (column.left, column.right))
        return calculate(column.operator, left, right)
    if column.function is Function.VALUE:
        owners, terms = evaluator.reached(rows, column)
        order = np.lexsort((terms, -evaluator.index.degrees[terms], owners))
        owners, terms = owners[order], terms[order]
        fresh = (np.diff(owners, prepend=-1) != 0) | (np.diff(terms, prepend=-1) != 0)
        shown = Values(owners, terms).where(fresh)
        return for_every_row(shown, len(rows)) if column.link is None else shown
    values = evaluator.values(rows, column)
    if column.function is Function.COUNT and column.link is not None:
        return values.where(values.keys > 0)
    return values


def _cells(
    index: Index, column: Measure | Arithmetic, keys: list[int | float | str | None]
) -> list[Cell]:
    if shows_terms(column):
        found = iter(index.cells([key for key in keys if isinstance(key, int)]))
        return [None if key is None else next(found) for key in keys]
    return [computed_cell(column, key) for key in keys]


def computed_cell(column: Measure | Arithmetic, cell: Cell) -> Cell:
    """A quotient is always a float, and any other number is an integer if it is whole."""
    if _divides(column):
        return float(cell) if isinstance(cell, int) else cell
    return int(cell) if isinstance(cell, float) and _is_whole(cell) else cell


def _divides(column: Measure | Arithmetic) -> bool:
    if isinstance(column, Arithmetic):
        return column.operator == "/"
    return column.function is Function.AVERAGE


def _is_whole(number: float) -> bool:
    return number.is_integer() and abs(number) <= _EXACT_INTEGERS


def _left_out(evaluator: Evaluator, query: Select, rows: Terms) -> int:
    """How many values the aggregates pass over. Aggregates of the same values count them once."""
    aggregated = {
        replace(measure, function=Function.VALUE, scale=scale_of(measure))
        for column in query.columns
        for measure in ((column,) if isinstance(column, Measure) else (column.left, column.right))
        if measure.function not in (Function.VALUE, Function.COUNT)
    }
    total = 0
    for measure in aggregated:
        terms = evaluator.reached(rows, measure)
        total += len(terms.rows) - len(on_scale(evaluator.index, terms, measure.scale).rows)
    return total
