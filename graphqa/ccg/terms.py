"""Lambda terms, compiled to closures so that Python itself does the beta reduction."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any, TypeAlias

from graphqa.ccg.logic import Atom, Connective, join

Environment: TypeAlias = tuple[Any, ...]
"""The word, a function that gives a new variable, then the bound values, outermost first."""
Term: TypeAlias = Callable[[Environment], Any]
"""Gives a formula, a variable, a word, a string, or a function between those."""

current_word: Term = itemgetter(0)


def constant(value: object) -> Term:
    return lambda bound: value


def reference(depth: int) -> Term:
    """The value of the binder that has `depth` others around it."""
    return itemgetter(2 + depth)


def closed(term: Term) -> Term:
    """A term that was written outside all binders, for use inside some."""
    return lambda bound: term(bound[:2])


def abstraction(body: Term) -> Term:
    return lambda bound: lambda value: body(bound + (value,))  # noqa: RUF005 (twice as fast)


def existential(body: Term) -> Term:
    return lambda bound: body((*bound, bound[1]()))


def application(function: Term, argument: Term) -> Term:
    return lambda bound: function(bound)(argument(bound))


def atom(predicate: str, arguments: list[Term]) -> Term:
    match arguments:
        case [a, b]:
            return lambda bound: Atom(predicate, (a(bound), b(bound)))
        case [a, b, c]:
            return lambda bound: Atom(predicate, (a(bound), b(bound), c(bound)))
    return lambda bound: Atom(predicate, tuple([a(bound) for a in arguments]))


def connective(operator: str, parts: list[Term]) -> Term:
    return lambda bound: join(operator, [part(bound) for part in parts])


def negation(body: Term) -> Term:
    return lambda bound: Connective("not", (body(bound),))
