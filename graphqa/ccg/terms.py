"""Lambda terms, compiled to closures so that Python itself does the beta reduction."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from graphqa.ccg.logic import Atom, Connective, Word, join


class Context(NamedTuple):
    """What a term sees besides its bound variables."""

    word: Word
    variables: Iterator[int]


Term: TypeAlias = Callable[[Context, dict[str, Any]], Any]
"""Gives a formula, a variable, a word, a string, or a function between those."""


def constant(value: object) -> Term:
    return lambda context, bound: value


def current_word(context: Context, bound: dict[str, Any]) -> Word:
    return context.word


def reference(name: str) -> Term:
    return lambda context, bound: bound[name]


def abstraction(name: str, body: Term) -> Term:
    return lambda context, bound: lambda value: body(context, {**bound, name: value})


def existential(name: str, body: Term) -> Term:
    return lambda context, bound: body(context, {**bound, name: next(context.variables)})


def application(function: Term, argument: Term) -> Term:
    return lambda context, bound: function(context, bound)(argument(context, bound))


def atom(predicate: str, arguments: list[Term]) -> Term:
    return lambda context, bound: Atom(predicate, tuple([a(context, bound) for a in arguments]))


def connective(operator: str, parts: list[Term]) -> Term:
    return lambda context, bound: join(operator, [part(context, bound) for part in parts])


def negation(body: Term) -> Term:
    return lambda context, bound: Connective("not", (body(context, bound),))
