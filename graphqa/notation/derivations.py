"""A derivation as an indented tree that fits a terminal, however deep it is."""

import textwrap
from collections.abc import Iterator, Sequence

from graphqa.ccg.categories import NP, Atomic, Category
from graphqa.ccg.chart import Derivation, Item
from graphqa.ccg.lattice import as_typed
from graphqa.ccg.lexicon import Entry
from graphqa.language.tokens import Token

_DEEPEST_INDENT = 30


def tree_lines(derivations: Sequence[Derivation], tokens: Sequence[Token], width: int) -> list[str]:
    """Subtrees that lie too far to the right are numbered, and continue below from the margin."""
    deferred: list[Derivation] = []

    def lines(derivation: Derivation, first: str, rest: str) -> Iterator[str]:
        label, children = _label(derivation, tokens)
        if children and len(rest) >= _DEEPEST_INDENT:
            deferred.append(derivation)
            label, children = f"see [{len(deferred)}]", ()
        hanging = rest + ("│   " if children else "    ")
        yield from textwrap.wrap(label, width, initial_indent=first, subsequent_indent=hanging)
        if children:
            yield from lines(children[0], rest + "├ ", rest + "│ ")
            yield from lines(children[1], rest + "└ ", rest + "  ")

    found = [line for derivation in derivations for line in lines(derivation, "", "")]
    for number, derivation in enumerate(deferred, 1):
        label = f"[{number}] "
        found += lines(derivation, label, " " * len(label))
    return found


def item_text(item: Item, tokens: Sequence[Token]) -> str:
    """An item's words as they were typed, without any skipped tokens beside them."""
    return as_typed(tokens[item.word.start : item.word.end])


def _label(derivation: Derivation, tokens: Sequence[Token]) -> tuple[str, tuple[Derivation, ...]]:
    """A chain of unary rules shares the line of what it starts from."""
    step, category = derivation.step, _short(derivation.category)
    if isinstance(step, Item):
        return f"{printable(item_text(step, tokens))}  {category}", ()
    if isinstance(step, Entry):
        label, children = _label(derivation.children[0], tokens)
        return f"{label} → {category} ({step.name})", children
    return f"{category} ({step})", derivation.children


def printable(text: str) -> str:
    """Text with its control characters spelt out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _short(category: Category, nested: bool = False) -> str:
    """A category with `VP` for `S\\NP`, as the lexicon writes it."""
    if isinstance(category, Atomic):
        return str(category)
    result = category.result
    verbal = (category.slash, category.argument) == ("\\", NP)
    if verbal and isinstance(result, Atomic) and result.name == "S":
        return str(Atomic("VP", result.features))
    text = _short(result, True) + category.slash + _short(category.argument, True)
    return f"({text})" if nested else text
