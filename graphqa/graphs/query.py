"""The grounded query: a tree of scoped operators over graph patterns.

Terms, classes and steps are integer handles that only their store can spell. A `Node` describes a
set of terms by conditions, and conditions hold further nodes, so every operator nests in any other.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

Term: TypeAlias = int
Step: TypeAlias = int
"""A relation and a direction: relation `r` is step `2r` forwards and `2r + 1` backwards."""
Path: TypeAlias = tuple[Step, ...]
"""Steps taken in turn. A path of two or more steps never ends at the term where it began."""
Operator: TypeAlias = Literal["<", "<=", "=", "!=", ">=", ">"]


def reverse(path: Path) -> Path:
    """The same path, walked from its other end."""
    return tuple([step ^ 1 for step in path[::-1]])


class Function(StrEnum):
    """What a measure does with the values that it reaches."""

    VALUE = "value"
    COUNT = "count"
    SUM = "sum"
    AVERAGE = "average"
    MINIMUM = "minimum"
    MAXIMUM = "maximum"


class Scale(StrEnum):
    """How values are compared. A value that is not on the scale is left out.

    Numbers include plain strings that spell one. Dates compare as ISO text, whatever their
    precision, so the year 1997 is `>= "1997"` and `< "1998"`. Text compares by code point.
    """

    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class Measure:
    """A quantity of one row, or of the whole graph if `link` is None.

    From the row, `link` leads to the terms that satisfy `things` (an empty link stays at the row),
    and from each of those `attribute` leads to values. COUNT counts distinct things, ignores
    `attribute` and is zero where there are none. SUM and AVERAGE take each (thing, value) pair
    once. VALUE gives every value; it and the other functions give nothing where there are none.
    """

    function: Function = Function.VALUE
    attribute: Path = ()
    link: Path | None = ()
    things: Node = ()
    scale: Scale = Scale.NUMBER


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """The difference or ratio of two numeric measures. A ratio to zero has no value."""

    operator: Literal["-", "/"]
    left: Measure
    right: Measure


@dataclass(frozen=True, slots=True)
class Among:
    """Is one of these terms."""

    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class IsA:
    """Belongs to a class, by assertion or by what the schema implies."""

    category: int


@dataclass(frozen=True, slots=True)
class Related:
    """Has a path to a term that satisfies `other`.

    `via` constrains the mediator, the term after the first step of a longer path.
    """

    path: Path
    other: Node = ()
    via: Node = ()


@dataclass(frozen=True, slots=True)
class Not:
    """Does not satisfy `node`."""

    node: Node


@dataclass(frozen=True, slots=True)
class AnyOf:
    """Satisfies at least one of `nodes`."""

    nodes: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Matches:
    """Is a literal whose text, ignoring case, holds `text` at the given place."""

    place: Literal["contains", "starts", "ends"]
    text: str


@dataclass(frozen=True, slots=True)
class Compare:
    """Has a value of `measure` that stands in `operator` to `standard`.

    The standard is a number, ISO date text, or an aggregate of the whole graph. With `upper`, the
    same value must also be below that (or equal to it, for numbers): a range.
    """

    measure: Measure
    operator: Operator
    standard: float | str | Measure
    upper: float | str | None = None


@dataclass(frozen=True, slots=True)
class Best:
    """Ranks first by `measure` among the terms that satisfy the conditions before this one.

    A term with several values ranks by its best. Ties are all kept. `count` keeps the top k, with
    whatever ties with the k-th. `place` instead keeps those with the n-th best distinct value.
    """

    measure: Measure
    descending: bool = True
    count: int = 1
    place: int = 1


Condition: TypeAlias = Among | IsA | Related | Not | AnyOf | Matches | Compare | Best
Node: TypeAlias = tuple[Condition, ...]
"""The terms that meet every condition; with no condition, anything.

A node that must list its terms (the rows of a query, the things of a whole-graph measure, or one
that holds a `Best`) begins with Among, IsA, Related, or an AnyOf of such nodes.
"""


@dataclass(frozen=True, slots=True)
class Order:
    """Sort rows by their best value of a measure. Rows that have none come last."""

    measure: Measure
    descending: bool = False


@dataclass(frozen=True, slots=True)
class Select:
    """A table of distinct rows: for each term of `rows`, each combination of its columns' values.

    Grouping is an aggregate column with a link; a row that links to no thing makes no group and is
    left out. Where there are several columns, one that is a plain attribute (VALUE, with an empty
    link) may be missing, and its cell is None, but never all cells of a row. A VALUE column shows
    terms of any kind, whatever its scale. With `rows` None, every column is an aggregate of the
    whole graph, and there is one row, or none if no column has a value.
    """

    rows: Node | None
    columns: tuple[Measure | Arithmetic, ...] = (Measure(),)
    order: Order | None = None


@dataclass(frozen=True, slots=True)
class Ask:
    """Whether any term satisfies `node`."""

    node: Node


Query: TypeAlias = Select | Ask
