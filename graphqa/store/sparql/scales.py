"""The guards and casts that put a variable's values on a scale, given what values it can take.

SPARQL engines disagree about values of mixed types, and one stray string unbinds a sum or aborts
a sort. So every comparison, aggregate and sort is over a key of one kind, behind a guard.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from graphqa.graphs.query import Scale, Step
from graphqa.store.index import Index
from graphqa.store.interface import Kind, Terms
from graphqa.store.namespaces import XSD
from graphqa.store.sparql.syntax import ALWAYS, NEVER, Group, Slot, all_of, any_of, one_of
from graphqa.store.sparql.tokens import Tokens, string
from graphqa.store.spelling import (
    DATE_TYPES,
    PLAIN_DATE,
    PLAIN_NUMBER,
    TYPED_DATE,
    datatype,
    lexical,
)

_STRING = XSD + "string"
_DECIMAL, _DOUBLE, _FLOAT = XSD + "decimal", XSD + "double", XSD + "float"
_FRACTION = "[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)"
_FLOATING = f"^{_FRACTION}([eE][+-]?[0-9]+)?$"
_NUMERALS = {
    _STRING: PLAIN_NUMBER,
    _DECIMAL: f"^{_FRACTION}$",
    _DOUBLE: _FLOATING,
    _FLOAT: _FLOATING,
}
_INTEGER_NUMERAL = "^[+-]?[0-9]+$"
_NUMERIC_TYPE = re.compile(r"integer|long|int$|short|byte|decimal|double|float", re.IGNORECASE)
_LONGEST_EXACT = 16
"""Longer numerals may overflow a store's integers and decimals, so they are read as doubles."""


class Key(NamedTuple):
    """An expression whose values all compare with one another."""

    text: str
    binary: bool = False
    """Whether they may be doubles."""
    ragged: bool = False
    """Whether equal ones may be different terms, as 1 and 1.0 are."""


@dataclass(frozen=True, slots=True)
class _Census:
    """What a set of terms holds, as far as one scale cares."""

    datatypes: frozenset[str]
    """Those of the values on the scale."""
    strays: bool
    """Whether some term is not on the scale."""
    things: bool
    """Whether some term is no literal."""
    lookalikes: bool
    """Whether a stray has the text of a plain value, such as "12"@en."""
    unsound: bool = False
    """Whether types are no guide: some value is ill-typed, or is a number too large or long."""
    long: bool = False
    fractions: bool = False


_censuses: WeakKeyDictionary[Index, dict[tuple[Step, Scale], _Census]] = WeakKeyDictionary()


def possible_terms(index: Index, slot: Slot) -> Terms:
    """Every term that a slot can stand for, and perhaps more."""
    return slot.origin if isinstance(slot.origin, np.ndarray) else index.sources(slot.origin ^ 1)


def key(index: Index, tokens: Tokens, group: Group, slot: Slot, scale: Scale) -> Key:
    """The slot's value on a scale. A filter is added to `group` if some values are not on it."""
    value, terms = slot.text, possible_terms(index, slot)
    if scale is Scale.TEXT:
        if tokens.dialect.remote or (len(terms) and terms[-1] >= index.literals):
            group.filter(f"isLiteral({value})")
        return Key(f"STR({value})")
    if isinstance(slot.origin, np.ndarray):
        census = _census(index, terms, scale)
    else:
        cache = _censuses.setdefault(index, {})
        if (slot.origin, scale) not in cache:
            cache[slot.origin, scale] = _census(index, terms, scale)
        census = cache[slot.origin, scale]
    if tokens.dialect.remote:
        usual = DATE_TYPES if scale is Scale.DATE else () if census.datatypes else (_DECIMAL,)
        census = replace(census, datatypes=census.datatypes.union(usual), strays=True, things=True)
    if census.strays:
        group.filter(_guard(tokens, value, census, scale))
    return Key(f"STR({value})") if scale is Scale.DATE else _number(tokens, value, census)


def _number(tokens: Tokens, value: str, census: _Census) -> Key:
    types = census.datatypes
    exact = bool(types & {_STRING, _DECIMAL})
    if census.long or _FLOAT in types or (_DOUBLE in types and exact):
        # By way of its text, since widening the float 0.1 gives 0.10000000149.
        return Key(f"{tokens.xsd('double')}(STR({value}))", binary=True)
    if _STRING in types:
        return Key(f"{tokens.xsd('decimal' if census.fractions else 'integer')}({value})")
    return Key(value, binary=_DOUBLE in types, ragged=len(types) > 1)


def _guard(tokens: Tokens, value: str, census: _Census, scale: Scale) -> str:
    """A test of whether a value is on the scale. It is never an error, so it can be negated."""
    if not census.datatypes:
        return NEVER

    def typed(*names: str) -> str:
        return one_of(f"DATATYPE({value})", [tokens.iri(name) for name in names])

    def spelt(pattern: str) -> str:
        return f"REGEX(STR({value}), {string(pattern)})"

    declared = sorted(census.datatypes - {_STRING})
    if not declared:
        ways = []
    elif scale is Scale.DATE:
        ways = [all_of([typed(*declared), spelt(TYPED_DATE) if census.unsound else ALWAYS])]
    elif census.unsound:
        ways = [all_of([typed(t), spelt(_NUMERALS.get(t, _INTEGER_NUMERAL))]) for t in declared]
    elif _STRING in census.datatypes:
        ways = [f"isNumeric({value})"]
    else:
        return f"isNumeric({value})"
    if _STRING in census.datatypes:
        plain = spelt(PLAIN_DATE if scale is Scale.DATE else PLAIN_NUMBER)
        ways.append(all_of([typed(_STRING) if census.lookalikes else ALWAYS, plain]))
    return all_of([f"isLiteral({value})" if census.things else ALWAYS, any_of(ways)])


def _census(index: Index, terms: Terms, scale: Scale) -> _Census:
    literals = terms[: terms.searchsorted(index.literals)]
    if scale is Scale.DATE:
        fits = index.kinds[literals] == Kind.DATE.value
    else:
        fits = np.isfinite(index.numbers(literals))
    things, strays = len(literals) < len(terms), int(fits.sum()) < len(terms)
    if not fits.any():
        return _Census(frozenset(), strays, things, lookalikes=False)
    values = [index.spell(term) for term in literals[fits].tolist()]
    others = [index.spell(term) for term in literals[~fits].tolist()]
    datatypes = frozenset(datatype(value) or _STRING for value in values)
    plain = re.compile(PLAIN_DATE if scale is Scale.DATE else PLAIN_NUMBER)
    lookalikes = any(plain.match(lexical(other)) for other in others)
    if scale is Scale.DATE:
        ill = any(datatype(other) in DATE_TYPES for other in others)
        return _Census(datatypes, strays, things, lookalikes, ill)
    numerals = [lexical(value) for value in values if datatype(value) != _DOUBLE]
    long = any(len(numeral) > _LONGEST_EXACT for numeral in numerals)
    ill = any(t.startswith(XSD) and _NUMERIC_TYPE.search(t) for t in set(map(datatype, others)))
    fractions = any("." in numeral for numeral in numerals)
    return _Census(datatypes, strays, things, lookalikes, ill or long, long, fractions)
