"""The values of a measure for many rows at once, and the arithmetic on them."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import Function, Scale
from graphqa.store.arrays import Integers, distinct, firsts, locate, spans
from graphqa.store.index import Index
from graphqa.store.interface import Kind

Keys: TypeAlias = NDArray[Any]
"""Floats on the scale of numbers, and Python strings on the others."""

_DIGITS = 15
_EXACT_POWERS = 22


class Values(NamedTuple):
    """Any number of values for each row of a list, as two columns in order of row."""

    rows: NDArray[np.int64]
    keys: Keys

    def where(self, chosen: NDArray[np.bool_]) -> Values:
        return Values(self.rows[chosen], self.keys[chosen])


def on_scale(index: Index, terms: Values, scale: Scale) -> Values:
    """Terms as keys that compare on `scale`, without those that are not on it."""
    if scale is Scale.NUMBER:
        numbers = index.numbers(terms.keys)
        return Values(terms.rows, numbers).where(np.isfinite(numbers))
    if scale is Scale.DATE:
        terms = terms.where(index.kinds[terms.keys] == Kind.DATE.value)
    else:
        terms = terms.where(terms.keys < index.literals)
    literals = distinct(terms.keys)
    texts = np.array(index.texts(literals), object)
    return Values(terms.rows, texts[locate(literals, terms.keys)])


def aggregate(values: Values, function: Function) -> Values:
    """One value for each row that has any: their sum, average, minimum or maximum."""
    runs = firsts(values.rows).nonzero()[0]
    if len(runs) == len(values.rows):
        return values
    rows = values.rows[runs]
    if function is Function.MINIMUM:
        return Values(rows, np.minimum.reduceat(values.keys, runs))
    if function is Function.MAXIMUM:
        return Values(rows, np.maximum.reduceat(values.keys, runs))
    sizes = np.diff(runs, append=len(values.rows))
    with np.errstate(over="ignore", invalid="ignore"):
        totals = np.add.reduceat(values.keys, runs)
    if function is Function.AVERAGE:
        totals /= sizes
    return Values(rows, np.where(sizes > 1, _as_decimal(totals), totals))


def extreme(values: Values, descending: bool) -> Values:
    """The value by which each row ranks."""
    return aggregate(values, Function.MAXIMUM if descending else Function.MINIMUM)


def sort_keys(keys: Keys, descending: bool) -> NDArray[np.float64]:
    """Numbers that rise as the keys go from best to worst."""
    if keys.dtype == object:
        texts = keys.tolist()
        ranks = {text: rank for rank, text in enumerate(sorted(set(texts)))}
        keys = np.array([ranks[text] for text in texts], np.float64)
    return -keys if descending else keys


def calculate(operator: str, left: Values, right: Values) -> Values:
    """The difference or ratio of each pair of values that share a row."""
    if operator == "/":
        right = right.where(right.keys != 0)
    lefts, rights = join(left.rows, right.rows)
    first, second = left.keys[lefts], right.keys[rights]
    with np.errstate(over="ignore", invalid="ignore"):
        if operator == "/":
            return Values(left.rows[lefts], _as_decimal(first / second) + 0.0)
        size = np.maximum(abs(first), abs(second))
        return Values(left.rows[lefts], _as_decimal(first - second, size))


def join(left: Integers, right: Integers) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The places of every pair of equal items, in the order of `left`. `right` is ascending."""
    starts = right.searchsorted(left)
    sizes = right.searchsorted(left, "right") - starts
    return np.arange(len(left)).repeat(sizes), spans(starts, sizes)


def for_every_row(values: Values, rows: int) -> Values:
    """The values of the whole graph, repeated for each of so many rows."""
    return Values(np.arange(rows).repeat(len(values.keys)), np.tile(values.keys, rows))


def _as_decimal(numbers: Keys, size: Keys | None = None) -> Keys:
    """Round away binary noise, so that 0.1 + 0.2 ties with 0.3 as it does among `xsd:decimal`s.

    The digits kept are counted from the first of `size`, or of the numbers themselves.
    """
    with np.errstate(all="ignore"):
        places = _DIGITS - 1 - np.floor(np.log10(abs(numbers) if size is None else size))
        unit = 10.0**places
        rounded = np.rint(numbers * unit) / unit
    return np.where((places > 0) & (places <= _EXACT_POWERS), rounded, numbers)
