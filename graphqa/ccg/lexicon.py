"""Read the lexicon, which is data: words and word classes, each with a category and a term."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from graphqa.ccg import terms
from graphqa.ccg.categories import Atomic, Category, Functor
from graphqa.ccg.logic import TRUE
from graphqa.ccg.terms import Term
from graphqa.errors import InputError

_FOLDER = Path(__file__).parent
_ARITIES = {
    "type": 2, "mod": 2, "name": 2, "value": 2, "event": 2, "arg": 3,
    "same": 2, "member": 2, "mark": 3, "compare": 4,
}  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One reading of a word, or with `source` a unary rule. Cheaper derivations rank higher."""

    category: Category
    term: Term
    cost: float
    name: str = ""
    source: Category | None = None


@dataclass(slots=True, eq=False)
class Lexicon:
    """Keys are words, phrases with spaces, and classes such as `<noun>`."""

    entries: dict[str, list[Entry]] = field(default_factory=dict)
    rules: list[Entry] = field(default_factory=list)
    """In the order that they apply: a rule may feed those after it."""
    skips: dict[str, float] = field(default_factory=dict)
    """What it costs to pass over punctuation and filler."""
    opens: dict[str, float] = field(default_factory=dict)
    """Listed words that keep the readings of their word classes too, and the cost of those."""

    def is_closed(self, word: str) -> bool:
        """Whether a word belongs to the grammar alone, and so names nothing in a graph."""
        return (word in self.entries or word in self.skips) and word not in self.opens


@cache
def english() -> Lexicon:
    """The lexicon that ships with GraphQA."""
    return read_lexicon((_FOLDER / "lexicon.ccg").read_text(encoding="utf-8"))


def read_lexicon(text: str, place: str = "lexicon") -> Lexicon:
    """Read a lexicon in the notation of `notation.lark`."""
    try:
        tree = _notation().parse(text + "\n")
    except UnexpectedInput as error:
        raise InputError(
            f"{place}, line {error.line}: this cannot be read.\n{error.get_context(text)}"
        ) from error
    reader = _Reader(place)
    for statement in tree.children:
        reader.read(statement)
    return reader.lexicon


@cache
def _notation() -> Lark:
    return Lark((_FOLDER / "notation.lark").read_text(encoding="utf-8"), parser="lalr")


class _Reader:
    def __init__(self, place: str) -> None:
        self.lexicon = Lexicon()
        self._place = place
        self._aliases: dict[str, Category] = {}
        self._groups: dict[str, list[str]] = {}
        self._macros: dict[str, Term] = {"true": terms.constant(TRUE)}

    def read(self, statement: Any) -> None:
        match statement.data, statement.children:
            case "alias", [name, category]:
                self._aliases[name] = self._category(category)
            case "group", [name, keys]:
                self._groups[name] = self._keys(keys)
            case "macro", [name, term]:
                self._macros[name] = self._term(term, ())
            case "entry", [keys, category, term, cost]:
                entry = Entry(self._category(category), self._term(term, ()), _cost(cost))
                for key in self._keys(keys):
                    self.lexicon.entries.setdefault(key, []).append(entry)
            case "rule", [name, source, category, term, cost]:
                meaning = self._category(category), self._term(term, ()), _cost(cost)
                self.lexicon.rules.append(Entry(*meaning, name[1:-1], self._category(source)))
            case kind, [keys, cost]:
                table = self.lexicon.skips if kind == "skip" else self.lexicon.opens
                table.update(dict.fromkeys(self._keys(keys), _cost(cost)))

    def _keys(self, tree: Any) -> list[str]:
        return [word for key in tree.children for word in self._groups.get(key, [key.strip('"')])]

    def _category(self, tree: Tree[Token]) -> Category:
        parts: list[Any] = tree.children
        if tree.data == "functor":
            return Functor(self._category(parts[0]), str(parts[1]), self._category(parts[2]))
        category = self._aliases.get(parts[0], Atomic(str(parts[0])))
        return _with_features(category, tuple(parts[1].split("|"))) if parts[1:] else category

    def _term(self, tree: Tree[Token], bound: tuple[str, ...]) -> Term:
        parts: list[Any] = tree.children
        match tree.data:
            case "abstraction" | "existential":
                names = [str(name) for name in parts[:-1]]
                term = self._term(parts[-1], (*bound, *names))
                bind = terms.abstraction if tree.data == "abstraction" else terms.existential
                for name in reversed(names):
                    term = bind(name, term)
                return term
            case "disjunction" | "conjunction":
                operator = "or" if tree.data == "disjunction" else "and"
                return terms.connective(operator, [self._term(part, bound) for part in parts])
            case "negated":
                return terms.negation(self._term(parts[0], bound))
            case "applied":
                return terms.application(*(self._term(part, bound) for part in parts))
            case "atom":
                predicate = parts[0][:-1]
                if _ARITIES.get(predicate) != len(parts) - 1:
                    raise self._error(parts[0], f"there is no {predicate}/{len(parts) - 1}")
                return terms.atom(predicate, [self._term(part, bound) for part in parts[1:]])
            case "text":
                return terms.constant(parts[0][1:-1])
            case "word":
                return terms.current_word
        if parts[0] in bound:
            return terms.reference(str(parts[0]))
        if parts[0] not in self._macros:
            raise self._error(parts[0], f'"{parts[0]}" is neither bound nor defined by let')
        return self._macros[parts[0]]

    def _error(self, token: Token, cause: str) -> InputError:
        return InputError(f"{self._place}, line {token.line}: {cause}.")


def _with_features(category: Category, features: tuple[str, ...]) -> Category:
    if isinstance(category, Atomic):
        return Atomic(category.name, features)
    return Functor(_with_features(category.result, features), category.slash, category.argument)


def _cost(tree: Any) -> float:
    return float(tree.children[0]) if tree.children else 0.0
