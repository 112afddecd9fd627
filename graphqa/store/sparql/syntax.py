"""The shapes of SPARQL text: groups of patterns, selections, and how they are laid out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from graphqa.graphs.query import Step
from graphqa.store.interface import Terms

NEVER = "1 = 0"
"""A test that fails. Not `false`, because rdflib ignores a filter of that constant."""
ALWAYS = "1 = 1"
_WIDTH = 80


class Slot(NamedTuple):
    """A variable or a constant."""

    text: str
    origin: Step | Terms
    """A step that leads to it, or a set that holds every term that it can stand for."""

    @property
    def is_variable(self) -> bool:
        return self.text[0] == "?"


@dataclass(frozen=True, slots=True)
class Filter:
    test: str

    def __str__(self) -> str:
        bare = self.test.startswith(("EXISTS", "NOT EXISTS")) and _is_atom(self.test)
        return f"FILTER {self.test}" if bare else f"FILTER({self.test})"


@dataclass(slots=True)
class Group:
    """What goes between braces, built up in order."""

    parts: list[str | Filter | Selection] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)
    """Those that triples and subqueries bind."""
    tabled: set[str] = field(default_factory=set)
    """The variables that VALUES binds."""
    repeats: bool = False
    """Whether one binding of `variables` may match more than once."""

    def triple(self, subject: str, verb: str, end: str) -> None:
        self.add(f"{subject} {verb} {end} .", subject, verb, end)

    def add(self, part: str | Selection, *slots: str) -> None:
        self.parts.append(part)
        self.variables.update(slot for slot in slots if slot[0] == "?")

    def filter(self, test: str) -> None:
        if test != ALWAYS and Filter(test) not in self.parts:
            self.parts.append(Filter(test))

    def values(self, variable: str, constants: Sequence[str]) -> None:
        self.add(f"VALUES {variable} {{{_listed(constants, '', ' ')}}}")
        self.tabled.add(variable)

    def subquery(self, selection: Selection) -> None:
        self.add(selection, *selection.columns)

    def extend(self, other: Group) -> None:
        self.parts += other.parts
        self._include(other)

    def optional(self, other: Group) -> None:
        if self.tabled - self.variables:
            # rdflib drops the rows that do not match, unless more than VALUES binds the variable.
            table, self.parts = Group(self.parts), []
            self.subquery(Selection(sorted(self.tabled | self.variables), table))
        self.parts.append(f"OPTIONAL {other}")
        self._include(other)

    def union(self, branches: Sequence[Group]) -> None:
        if len(branches) == 1:
            self.extend(branches[0])
            return
        self.parts.append("\nUNION\n".join(map(str, branches)))
        self.repeats = True
        for branch in branches:
            self._include(branch)

    def as_test(self) -> str:
        """An expression that says whether the group matches, given the variables around it."""
        tests = [part.test for part in self.parts if isinstance(part, Filter)]
        return all_of(tests) if len(tests) == len(self.parts) else f"EXISTS {self}"

    def block(self) -> str:
        """The group over several lines, however short it is."""
        parts = (f"{{\n{_indent(p)}\n}}" if isinstance(p, Selection) else p for p in self.parts)
        return "\n".join(["{", *map(_indent, parts), "}"])

    def __str__(self) -> str:
        if len(self.parts) == 1 and isinstance(self.parts[0], Selection):
            return f"{{\n{_indent(self.parts[0])}\n}}"
        line = " ".join(map(str, self.parts))
        return f"{{ {line} }}" if len(self.parts) == 1 and "\n" not in line else self.block()

    def _include(self, other: Group) -> None:
        self.variables |= other.variables
        self.tabled |= other.tabled
        self.repeats |= other.repeats


@dataclass(frozen=True, slots=True)
class Selection:
    """A SELECT query or subquery."""

    columns: Sequence[str]
    where: Group
    formulas: dict[str, str] = field(default_factory=dict)
    """The expression behind each column that is computed."""
    distinct: bool = False
    group_by: str = ""
    having: str = ""
    order_by: Sequence[str] = ()
    window: str = ""

    def flattened(self) -> Selection:
        """The same, as a single SELECT if it does no more than pass on a subquery's aggregates."""
        inner = self.where.parts[0] if len(self.where.parts) == 1 else None
        if not isinstance(inner, Selection) or inner.window or not inner.formulas or self.formulas:
            return self
        keys = {key.removeprefix("DESC(").removesuffix(")") for key in self.order_by}
        if not keys <= set(self.columns) <= set(inner.columns):
            return self
        one_each = not inner.group_by or inner.group_by in self.columns
        return replace(
            inner,
            columns=self.columns,
            distinct=self.distinct and not one_each,
            order_by=self.order_by,
            window=self.window,
        )

    def __str__(self) -> str:
        columns = (
            f"({self.formulas[c]} AS {c})" if c in self.formulas else c for c in self.columns
        )
        select = "SELECT DISTINCT" if self.distinct else "SELECT"
        where = self.where
        alone = len(where.parts) == 1 and isinstance(where.parts[0], Selection)
        lines = [
            f"{select} {' '.join(columns)} WHERE {where if alone else where.block()}",
            self.group_by and f"GROUP BY {self.group_by}",
            self.having and f"HAVING ({self.having})",
            "ORDER BY " + " ".join(self.order_by) if self.order_by else "",
            self.window,
        ]
        return "\n".join(filter(None, lines))


def all_of(tests: Sequence[str]) -> str:
    return _joined([test for test in tests if test != ALWAYS], "&&") or ALWAYS


def any_of(tests: Sequence[str]) -> str:
    return _joined([test for test in tests if test != NEVER], "||") or NEVER


def negate(test: str) -> str:
    """The opposite of a test that is never an error."""
    if test in (ALWAYS, NEVER):
        return NEVER if test == ALWAYS else ALWAYS
    if not _is_atom(test):
        return f"!({test})"
    if test.startswith("EXISTS"):
        return f"NOT {test}"
    return test[4:] if test.startswith("NOT EXISTS") else f"!{test}"


def one_of(expression: str, constants: Sequence[str], negated: bool = False) -> str:
    """A test that an expression equals one of some constants, or none of them."""
    if len(constants) == 1:
        return f"{expression} {'!=' if negated else '='} {constants[0]}"
    return f"{expression} {'NOT IN' if negated else 'IN'} ({_listed(constants, ',', '')})"


def alternation(verbs: Sequence[str]) -> str:
    """A property path that takes any of `verbs`, one a line if there are many."""
    line = "|".join(verbs)
    return line if len(verbs) <= 2 or len(line) <= _WIDTH else "\n  |".join(verbs)


def _joined(tests: Sequence[str], operator: str) -> str:
    if len(tests) > 1:
        other = " || " if operator == "&&" else " && "
        tests = [f"({t})" if other in _outermost(t) else t for t in tests]
    line = f" {operator} ".join(tests)
    return line if len(line) <= _WIDTH else f"\n  {operator} ".join(tests)


def _is_atom(test: str) -> bool:
    """Whether a test is one call or one EXISTS, rather than a use of an operator."""
    outermost = _outermost(test).removeprefix("NOT ").removeprefix("EXISTS ")
    return " " not in outermost and not outermost.startswith("!")


def _outermost(test: str) -> str:
    """A test without what is inside its brackets, strings and IRIs."""
    kept, depth, place = [], 0, 0
    while place < len(test):
        character = test[place]
        if character == '"':
            place += 1
            while test[place] != '"':
                place += 2 if test[place] == "\\" else 1
        elif character == "<" and test[place + 1] not in " =":
            place = test.index(">", place)
        elif character in "({":
            depth += 1
        elif character in ")}":
            depth -= 1
        elif not depth:
            kept.append(character)
        place += 1
    return "".join(kept)


def _listed(items: Iterable[str], comma: str, margin: str) -> str:
    items = list(items)
    line = f"{comma} ".join(items)
    if len(line) <= _WIDTH:
        return f"{margin}{line}{margin}"
    return "\n" + _indent(f"{comma}\n".join(items)) + "\n"


def _indent(part: object) -> str:
    return "  " + str(part).replace("\n", "\n  ")
