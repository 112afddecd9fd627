"""Logical forms: neo-Davidsonian formulas whose variables are all existential."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Variable: TypeAlias = int


class Word(NamedTuple):
    """Tokens `start` up to `end`, as one lexical item. A name's lemma is its text."""

    start: int
    end: int
    lemma: str


@dataclass(frozen=True, slots=True)
class Atom:
    """One of the predicates that the head of the lexicon lists, and its arguments."""

    predicate: str
    arguments: tuple[Variable | Word | str, ...]


@dataclass(frozen=True, slots=True)
class Connective:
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
    flat: list[Formula] = []
    for part in parts:
        if isinstance(part, Connective) and part.operator == operator:
            flat.extend(part.parts)
        else:
            flat.append(part)
    return Connective(operator, tuple(flat))


def scoped_atoms(formula: Formula) -> Iterator[tuple[Atom, Scope]]:
    """Each atom, with the negations and disjunctions that it lies under."""
    stack: list[tuple[Formula, Scope]] = [(formula, ())]
    number = 0
    while stack:
        part, scope = stack.pop()
        if isinstance(part, Atom):
            yield part, scope
        elif part.operator == "and":
            stack.extend([(inner, scope) for inner in part.parts[::-1]])
        else:
            number += 1
            for side in reversed(range(len(part.parts))):
                stack.append((part.parts[side], (*scope, Branch(part.operator, number, side))))
