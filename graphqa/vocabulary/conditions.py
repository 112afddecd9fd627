"""The tests of a definition: on things, text, truth values, numbers and dates."""

from __future__ import annotations

import datetime
from typing import Literal

from graphqa.errors import InputError
from graphqa.graphs.query import (
    Among,
    AnyOf,
    Compare,
    Condition,
    IsA,
    Matches,
    Measure,
    Node,
    Not,
    Operator,
    Path,
    Related,
    Scale,
)
from graphqa.language.quantities import find_values
from graphqa.language.tokens import tokenize
from graphqa.language.values import Period, Value
from graphqa.store.interface import Kind
from graphqa.vocabulary.references import Schema
from graphqa.vocabulary.syntax import Syntax, branches, keyword_of, shown, text_of

_BOUNDS: dict[Operator, tuple[str, ...]] = {
    ">": (">", "over", "above", "after", "more than"),
    "<": ("<", "under", "below", "before", "less than"),
    ">=": (">=", "at least"),
    "<=": ("<=", "at most"),
}
_PLACES: tuple[Literal["contains", "starts", "ends"], ...] = ("contains", "starts", "ends")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def conditions(test: Syntax, path: Path, schema: Schema) -> Node:
    """What a test asks of the things that have `path`."""
    _, *operands = branches(test)
    word = keyword_of(test)
    if test.data == "has":
        flagged = schema.store.steps.kinds[path[-1]] == Kind.BOOLEAN
        return (_truth(path, True, schema) if flagged else Related(path),)
    if test.data == "matches":
        place = next(place for place in _PLACES if word.startswith(place))
        if schema.store.steps.kinds[path[-1]] < Kind.TEXT:
            raise InputError(f'"{word}" tests text, and {_label(path, schema)} leads to things.')
        return (Related(path, (Matches(place, text_of(operands[0])),)),)
    if test.data == "bound":
        operator = next(operator for operator, words in _BOUNDS.items() if word in words)
        return (_bound(path, operator, operands[0], schema),)
    if test.data == "between":
        return (_between(path, operands[0], operands[1], schema),)
    choices = [_equal(path, value, schema) for value in branches(operands[0])]
    found = choices[0] if len(choices) == 1 else AnyOf(tuple([(one,) for one in choices]))
    return (found,) if test.data == "equals" else (Related(path), Not((found,)))


def _equal(path: Path, value: Syntax, schema: Schema) -> Condition:
    store, text = schema.store, text_of(value)
    kind = store.steps.kinds[path[-1]]
    if kind in (Kind.NUMBER, Kind.DATE):
        return _between(path, value, value, schema)
    if kind == Kind.BOOLEAN:
        if text.lower() not in _TRUTHS:
            raise InputError(f"{_label(path, schema)} is true or false, never {shown(text)}.")
        return _truth(path, _TRUTHS[text.lower()], schema)
    terms, classes = schema.things(value), schema.classes(value)
    reached = Related((path[-1] ^ 1,))
    if terms and len(held := store.select([(Among(tuple(terms)), reached)], {})[0]):
        return Related(path, (Among(tuple(held.tolist())),))
    for category in classes:
        if len(store.select([(IsA(category), reached)], {})[0]):
            return Related(path, (IsA(category),))
    if not terms:
        raise schema.missing(value, "thing", "value")
    return Related(path, (Among(tuple(terms)),))


def _truth(path: Path, truth: bool, schema: Schema) -> Related:
    values = schema.store.select([(Related((path[-1] ^ 1,)),)], {})[0].tolist()
    cells = dict(zip(values, schema.store.cells(values), strict=True))
    return Related(path, (Among(tuple([term for term in values if cells[term] is truth])),))


def _bound(path: Path, operator: Operator, amount: Syntax, schema: Schema) -> Compare:
    measure, value = _amount(path, amount, schema)
    if not isinstance(value, Period):
        return Compare(measure, operator, value)
    edge = value.end if operator in (">", "<=") else value.start
    return Compare(measure, ">=" if operator[0] == ">" else "<", edge)


def _between(path: Path, first: Syntax, last: Syntax, schema: Schema) -> Compare:
    low, high = _bound(path, ">=", first, schema), _bound(path, "<=", last, schema)
    assert not isinstance(high.standard, Measure)
    same = low.standard == high.standard
    if low.standard > high.standard or (same and high.operator == "<"):  # type: ignore[operator]
        raise InputError(f"nothing is between {text_of(first)} and {text_of(last)}. Swap them.")
    if same:
        return Compare(low.measure, "=", low.standard)
    return Compare(low.measure, ">=", low.standard, high.standard)


def _amount(path: Path, amount: Syntax, schema: Schema) -> tuple[Measure, float | Period]:
    """A number or a date, whichever the property holds."""
    kind, text = schema.store.steps.kinds[path[-1]], text_of(amount)
    if kind not in (Kind.NUMBER, Kind.DATE):
        raise InputError(f'{_label(path, schema)} holds no numbers or dates. Test it with "is".')
    value = _value(text)
    if value and value.doubt:
        raise InputError(value.doubt)
    if kind == Kind.NUMBER and value and value.number is not None:
        return Measure(attribute=path), float(value.number)
    if kind == Kind.DATE and value and value.period:
        return Measure(attribute=path, scale=Scale.DATE), value.period
    wanted = "date, such as 2024-12-31" if kind == Kind.DATE else "number, such as 150,000"
    raise InputError(f"{_label(path, schema)} needs a {wanted}, not {shown(text)}.")


def _value(text: str) -> Value | None:
    """The value that is the whole text, as a question would have it."""
    tokens = tokenize(text)
    values = find_values(tokens, datetime.date.today())
    return next((value for value in values if (value.start, value.end) == (0, len(tokens))), None)


def _label(path: Path, schema: Schema) -> str:
    return shown(schema.store.steps.labels[path[-1]])
