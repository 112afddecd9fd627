"""Terms, steps and bounds as people read them."""

from __future__ import annotations

import datetime
from collections.abc import Sequence

from graphqa.answering.english import series
from graphqa.graphs.query import Compare, Measure, Operator, Scale, Term
from graphqa.store.interface import Cell, Entity, Store
from graphqa.store.shapes import scale_of

_LISTED = 6
_NUMBERS = {
    "<": "under",
    "<=": "at most",
    "=": "",
    "!=": "other than",
    ">=": "at least",
    ">": "over",
}
_COUNTS = _NUMBERS | {"<": "fewer than", "=": "exactly", ">": "more than"}
_DATES = _NUMBERS | {"<": "before", "<=": "no later than", ">=": "no earlier than", ">": "after"}


def cell_text(cell: Cell) -> str:
    """A term's name or value, on one line."""
    if isinstance(cell, Entity):
        return " ".join((cell.label or cell.iri).split())
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        return number_text(cell)
    return " ".join(str(cell).split())


def number_text(number: float) -> str:
    """Thousands are set apart from five digits up, so that years stay as they are."""
    exact = int(number) if abs(number) < 1e16 and number == int(number) else number
    return f"{exact:,}" if abs(number) >= 10_000 else str(exact)


def names_text(store: Store, terms: Sequence[Term]) -> str:
    """Any one of some terms. Namesakes share their name."""
    names = list(dict.fromkeys(map(cell_text, store.cells(terms[: 4 * _LISTED]))))
    if len(names) > _LISTED:
        names[_LISTED:] = [f"{len(terms) - _LISTED:,} more"]
    return series(names, "or") or "nothing"


def bound_text(test: Compare, standard: str | None = None, counts: bool = False) -> str:
    """What a comparison asks of a value: "over 5", "in 1997". `standard` words an aggregate."""
    low, high = test.standard, test.upper
    dated = scale_of(test.measure) is Scale.DATE
    words = _DATES if dated else _COUNTS if counts else _NUMBERS
    if isinstance(low, Measure):
        text = f"{words[test.operator] or 'equal to'} {standard}"
    elif high is not None and test.operator == ">=" and not dated:
        return f"from {cell_text(low)} to {cell_text(high)}"
    elif test.operator == ">=" and high == _next_period(str(low)):
        return f"{'on' if len(str(low)) > 7 else 'in'} {low}"
    else:
        text = f"{words[test.operator]} {cell_text(low)}".lstrip()
    limit: Operator = "<" if dated else "<="
    return text if high is None else f"{text} and {words[limit]} {cell_text(high)}"


def _next_period(start: str) -> str:
    """The year, month or day after this one, or "" if it is none of those."""
    try:
        if len(start) == 4:
            return f"{int(start) + 1:04}"
        day = datetime.date.fromisoformat(start if len(start) > 7 else f"{start}-28")
        return (day + datetime.timedelta(1 if len(start) > 7 else 4)).isoformat()[: len(start)]
    except (ValueError, OverflowError):
        return ""
