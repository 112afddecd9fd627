"""Logical forms: neo-Davidsonian formulas whose variables are all existential."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, TypeAlias

Variable: TypeAlias = int


class Word(NamedTuple):
    """Tokens `start` up to `end`, as one lexical item. A name's lemma is its text."""

    start: int
    end: int
    lemma: str


class Atom(NamedTuple):
    """One of the predicates that the head of the lexicon lists, and its arguments."""

    predicate: str
    arguments: tuple[Variable | Word | str, ...]


class Connective(NamedTuple):
    """`and`, `or` or `not`. The conjunction of nothing is true."""

    operator: str
    parts: tuple[Formula, ...]


Formula: TypeAlias = Atom | Connective
TRUE = Connective("and", ())


class Branch(NamedTuple):
    """A step down a formula: into a negation, or into one side of a disjunction."""

    operator: str
    number: int
    side: int


Scope: TypeAlias = tuple[Branch, ...]


def join(operator: str, parts: list[Formula]) -> Formula:
    """Join formulas by `and` or `or`, flattening any that are joined the same way."""
    flat: tuple[Formula, ...] = ()
    for part in parts:
        if isinstance(part, Connective) and part.operator == operator:
            flat += part.parts
        else:
            flat += (part,)
    return Connective(operator, flat)


def scoped_atoms(formula: Formula) -> Iterator[tuple[Atom, Scope]]:
    """Each atom, with the negations and disjunctions that it lies under."""
    found: list[tuple[Atom, Scope]] = []
    _collect((formula,), (), count(1), found)
    return iter(found)


def _collect(
    parts: tuple[Formula, ...],
    scope: Scope,
    numbers: Iterator[int],
    found: list[tuple[Atom, Scope]],
) -> None:
    for part in parts:
        if isinstance(part, Atom):
            found.append((part, scope))
        elif part.operator == "and":
            _collect(part.parts, scope, numbers, found)
        else:
            number = next(numbers)
            for side, inner in enumerate(part.parts):
                _collect((inner,), (*scope, Branch(part.operator, number, side)), numbers, found)
