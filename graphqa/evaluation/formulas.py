"""Translate lambda DCS, the language of Free917's logical forms, into SPARQL.

A formula denotes a set. `(r s)` is whatever has the relation `r` to a member of `s`, and `!r` is
`r` backwards, so `(!fb:film.film.directed_by fb:en.avatar)` is the directors of Avatar.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import TypeAlias

from lark import Lark, Token, Tree, UnexpectedInput

from graphqa.errors import InputError
from graphqa.evaluation.fields import FREEBASE

_GRAMMAR = r"""
?set: ID                                        -> entity
    | "(" relation set ")"                      -> join
    | "(" "and" set set+ ")"                    -> intersection
    | "(" "or" set set+ ")"                     -> union
    | "(" "var" NAME ")"                        -> variable
    | "(" "count" set ")"                       -> count
    | "(" EXTREME [rank rank] set relation ")"  -> superlative
    | "(" "date" NUMBER NUMBER NUMBER ")"       -> date
    | "(" "number" NUMBER [ID] ")"              -> number
    | "(" "string" (QUOTED | BARE) ")"          -> string
    | "(" "boolean" BOOLEAN ")"                 -> boolean

?relation: ID                                   -> property
    | "!" relation                              -> reverse
    | "(" "reverse" relation ")"                -> reverse
    | "(" "lambda" NAME set ")"                 -> abstraction

?rank: NUMBER | "(" "number" NUMBER ")" -> number

ID: /fb:[\w.$-]+/
EXTREME: "argmax" | "argmin"
BOOLEAN: "true" | "false"
NAME: /\w+/
BARE: /[^\s()"]+/
%import common.ESCAPED_STRING -> QUOTED
%import common.SIGNED_NUMBER -> NUMBER
%ignore /\s+/
"""
_Formula: TypeAlias = Tree[Token]
_Scope: TypeAlias = Mapping[str, str]
"""The SPARQL term that each lambda's variable stands for."""


def formula_to_sparql(formula: str) -> str:
    """A query whose one column holds the members of the formula's set."""
    try:
        tree = _parser().parse(formula)
    except UnexpectedInput as error:
        at = error.pos_in_stream or 0
        raise InputError(
            f'the formula is not lambda DCS from "{formula[at : at + 30]}". Check its brackets.'
        ) from error
    return f"SELECT DISTINCT ?answer WHERE {{ {_Translation().member(tree, '?answer', {})} }}"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="set")


class _Translation:
    """Graph patterns for formulas, with a supply of unused variables."""

    def __init__(self) -> None:
        self._variables = (f"?v{number}" for number in count(1))

    def member(self, formula: _Formula, term: str, scope: _Scope) -> str:
        """The pattern that holds when `term` is in the formula's set."""
        parts = [child for child in formula.children if isinstance(child, Tree)]
        words = [str(child) for child in formula.children if isinstance(child, Token)]
        match formula.data:
            case "entity" if term.startswith("?"):
                return f"VALUES {term} {{ {_iri(words[0])} }}"
            case "entity" | "variable":
                return f"FILTER({term} = {_constant(formula, scope)})"
            case "join":
                if constant := _constant(parts[1], scope):
                    return self._related(parts[0], term, constant, scope)
                other = next(self._variables)
                argument = self.member(parts[1], other, scope)
                return f"{argument} {self._related(parts[0], term, other, scope)}"
            case "intersection":
                return " ".join(self.member(part, term, scope) for part in parts)
            case "union":
                return " UNION ".join(f"{{ {self.member(part, term, scope)} }}" for part in parts)
            case "count":
                return self._count(parts[0], term, scope)
            case "superlative":
                return self._superlative(formula, term, scope)
        return f"FILTER({_literal_test(str(formula.data), words, term)})"

    def _related(self, relation: _Formula, subject: str, value: str, scope: _Scope) -> str:
        first, last = relation.children[0], relation.children[-1]
        if isinstance(last, Token):
            return f"{subject} {_iri(last)} {value} ."
        if relation.data == "reverse":
            return self._related(last, value, subject, scope)
        return self.member(last, subject, {**scope, str(first): value})

    def _count(self, counted: _Formula, term: str, scope: _Scope) -> str:
        """Inside a lambda, there is one count for each value of its variable."""
        each = next(self._variables)
        pattern = self.member(counted, each, scope)
        used = set(re.findall(r"\?\w+", pattern))
        keys = " ".join(sorted(used.intersection(scope.values())))
        grouping = f"GROUP BY {keys}" if keys else ""
        total = f"(COUNT(DISTINCT {each}) AS {term})"
        return f"{{ SELECT {keys} {total} WHERE {{ {pattern} }} {grouping} }}"

    def _superlative(self, formula: _Formula, term: str, scope: _Scope) -> str:
        """`(argmax 2 3 s r)` is the members of `s` with the second to fourth highest `r`."""
        extreme, *ranks, candidates, measure = formula.children
        assert isinstance(candidates, Tree) and isinstance(measure, Tree)
        first, many = (_rank(rank) for rank in ranks)
        degree = next(self._variables)

        def measured(who: str) -> str:
            member = self.member(candidates, who, scope)
            return f"{member} {self._related(measure, who, degree, scope)}"

        # Freebase's dump leaves numbers untyped. Its dates vary in precision, so they sort by
        # their year and then as text.
        year = _double(f'REPLACE(STR({degree}), "([0-9])-.*", "$1")')
        keys = (year, f"STR({degree})")
        order = " ".join(f"{'DESC' if extreme == 'argmax' else 'ASC'}({key})" for key in keys)
        return (
            f"{{ SELECT DISTINCT {degree} WHERE {{ {measured(next(self._variables))} }} "
            f"ORDER BY {order} OFFSET {first - 1} LIMIT {many} }} {measured(term)}"
        )


def _rank(rank: _Formula | Token | None) -> int:
    if isinstance(rank, Tree):
        return _rank(rank.children[0])
    return 1 if rank is None else int(float(rank))


def _constant(formula: _Formula, scope: _Scope) -> str | None:
    """The one term that a formula stands for, if it is that simple."""
    if formula.data not in ("entity", "variable"):
        return None
    name = str(formula.children[0])
    if formula.data == "entity":
        return _iri(name)
    if name not in scope:
        raise InputError(f"the formula uses (var {name}) outside any (lambda {name} ...).")
    return scope[name]


def _literal_test(kind: str, words: list[str], term: str) -> str:
    """Literals match by value or by spelling, as copies of Freebase type them differently."""
    if kind == "number":
        return f"{_double(term)} = {float(words[0]):.17e}"
    if kind == "boolean":
        return f'STR({term}) IN ("{words[0]}", "{int(words[0] == "true")}")'
    if kind == "string":
        text = re.sub(r"\\(.)", r"\1", words[0][1:-1]) if words[0][0] == '"' else words[0]
        return f"STR({term}) = {json.dumps(text, ensure_ascii=False)}"
    year, month, day = (int(float(word)) for word in words)
    fields = [f"{year:0{4 + (year < 0)}}", *(f"{part:02}" for part in (month, day) if part > 0)]
    return f'STRSTARTS(STR({term}), "{"-".join(fields)}")'


def _double(term: str) -> str:
    return f"<http://www.w3.org/2001/XMLSchema#double>(STR({term}))"


def _iri(name: str) -> str:
    return f"<{FREEBASE}{name.removeprefix('fb:')}>"
