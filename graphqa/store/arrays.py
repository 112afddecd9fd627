"""Set and range operations on integer arrays, cheaper than `np.unique` and `np.isin`."""

from __future__ import annotations

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.integer[Any]]
Integer = TypeVar("Integer", bound=np.integer[Any])

NOTHING: NDArray[np.int32] = np.empty(0, np.int32)
NOTHING.flags.writeable = False
_MANY, _SPARSE = 1024, 16


def firsts(ordered: Integers) -> NDArray[np.bool_]:
    """Which items begin a run of equal items."""
    first = np.empty(len(ordered), np.bool_)
    first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def distinct(values: NDArray[Integer]) -> NDArray[Integer]:
    """The distinct values, in ascending order."""
    if len(values) < 2:
        return values
    if len(values) > _MANY and (values[1:] > values[:-1]).all():
        return values
    ordered = np.sort(values)
    return ordered[firsts(ordered)]


def contains(ordered: Integers, values: Integers) -> NDArray[np.bool_]:
    """Which of `values` are in `ordered`, an ascending array of the same type."""
    if not len(ordered):
        return np.zeros(len(values), np.bool_)
    found: NDArray[np.bool_] = ordered.take(locate(ordered, values), mode="clip") == values
    return found


def locate(ordered: Integers, values: Integers) -> Integers:
    """Where each of `values` is in an ascending array of distinct ones. Any place if it is not.

    For many values in a narrow range, a table of that range is ten times quicker than bisection.
    """
    if len(values) < _MANY or not 0 < len(ordered) < 4 * len(values):
        return ordered.searchsorted(values)
    least, width = ordered[0], int(ordered[-1]) - int(ordered[0]) + 1
    places: Integers = values - least
    if width == len(ordered):
        return places.clip(0, width - 1)
    if width > _SPARSE * len(values):
        return ordered.searchsorted(values)
    table = np.zeros(width, np.int32)
    table[ordered - least] = np.arange(len(ordered), dtype=np.int32)
    return table.take(places, mode="clip")


def without(ordered: NDArray[Integer], subset: Integers) -> NDArray[Integer]:
    """An ascending array less some of its own members."""
    if not len(subset):
        return ordered
    kept = np.ones(len(ordered), np.bool_)
    kept[locate(ordered, subset)] = False
    return ordered[kept]


def spans(starts: Integers, sizes: Integers) -> NDArray[np.int64]:
    """Ranges laid end to end: starts 5 and 0 with sizes 2 and 3 give 5, 6, 0, 1, 2."""
    if len(sizes) > _MANY and (sizes == 1).all():
        return starts.astype(np.int64)
    stops = sizes.cumsum()
    places: NDArray[np.int64] = (starts - stops + sizes).repeat(sizes)
    places += np.arange(len(places))
    return places


def sample(values: NDArray[Integer], most: int) -> NDArray[Integer]:
    """At most `most` values, evenly spaced, so the same every time."""
    if len(values) <= most:
        return values
    return values[np.arange(most) * len(values) // most]


def pack(high: Integers | int, low: Integers | int) -> NDArray[np.int64]:
    """Pairs of non-negative 32-bit integers as single keys, which sort as the pairs would."""
    keys: NDArray[np.int64] = (np.asarray(high, np.int64) << 32) | low
    return keys


def unpack(keys: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The pairs that `pack` was given."""
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)
