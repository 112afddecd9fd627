"""Categories, and the combinators that join two of them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Atomic:
    """A category such as `NP` or `S[q]`. As an argument, `S[v|pss]` accepts either feature."""

    name: str
    features: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}[{'|'.join(self.features)}]" if self.features else self.name


@dataclass(frozen=True, slots=True)
class Functor:
    """A category that looks for `argument`, to its right (`/`) or left (`\\`)."""

    result: Category
    slash: str
    argument: Category

    def __str__(self) -> str:
        sides = (
            f"({c})" if isinstance(c, Functor) else str(c) for c in (self.result, self.argument)
        )
        return self.slash.join(sides)


Category: TypeAlias = Atomic | Functor

NP = Atomic("NP")
GAP = Atomic("GAP")
"""A noun phrase that has moved. Composition gives only gaps, so it repeats no application."""
ROOT = Atomic("ROOT")


class Combinator(StrEnum):
    FORWARD = ">"
    BACKWARD = "<"
    COMPOSE = ">B"
    CROSS = "<Bx"


def combine(left: Category, right: Category) -> list[tuple[Category, Combinator]]:
    """Every category that two neighbours make."""
    found = []
    if isinstance(left, Functor) and left.slash == "/":
        if result := _apply(left, right):
            found.append((result, Combinator.FORWARD))
        if result := _compose(left, right):
            found.append((result, Combinator.COMPOSE))
    if isinstance(right, Functor) and right.slash == "\\":
        if result := _apply(right, left):
            found.append((result, Combinator.BACKWARD))
        if _is_verbal(right.argument) and (result := _compose(right, left)):
            found.append((result, Combinator.CROSS))
    return found


def accepts(wanted: Category, given: Category) -> bool:
    """Whether `given` can fill a slot for `wanted`."""
    if isinstance(wanted, Functor):
        return (
            isinstance(given, Functor)
            and wanted.slash == given.slash
            and accepts(wanted.result, given.result)
            and accepts(wanted.argument, given.argument)
        )
    return (
        isinstance(given, Atomic)
        and wanted.name == given.name
        and (not wanted.features or not set(wanted.features).isdisjoint(given.features))
    )


def head(category: Category) -> Atomic:
    """What a category gives once it has all its arguments."""
    return category if isinstance(category, Atomic) else head(category.result)


def _apply(functor: Functor, given: Category) -> Category | None:
    if not accepts(functor.argument, given):
        return None
    choice = head(functor.argument)
    return _settle(functor.result, choice, head(given)) if choice.features[1:] else functor.result


def _settle(category: Category, choice: Atomic, chosen: Atomic) -> Category:
    """Pass an argument's feature to the result, so that a modified passive is still a passive."""
    if isinstance(category, Atomic):
        return chosen if category == choice else category
    result, argument = (_settle(c, choice, chosen) for c in (category.result, category.argument))
    return Functor(result, category.slash, argument)


def _compose(functor: Functor, given: Category) -> Category | None:
    if not (isinstance(given, Functor) and given.slash == "/" and given.argument in (NP, GAP)):
        return None
    result = _apply(functor, given.result)
    if result is None or not (isinstance(result, Atomic) or _is_verbal(result)):
        return None
    return Functor(result, "/", GAP)


def _is_verbal(category: Category) -> bool:
    return (
        isinstance(category, Functor)
        and (category.slash, category.argument) == ("\\", NP)
        and isinstance(category.result, Atomic)
        and category.result.name == "S"
    )
