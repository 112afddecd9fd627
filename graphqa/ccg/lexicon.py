"""Read the lexicon, which is data: words and word classes, each with a category and a term."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from graphqa.ccg import terms
from graphqa.ccg.categories import Atomic, Category, Functor
from graphqa.ccg.checking import PREDICATES, check_terms
from graphqa.ccg.logic import TRUE
from graphqa.ccg.syntax import Syntax, read_syntax, remembered_syntax
from graphqa.ccg.terms import Term
from graphqa.errors import InputError

_ENGLISH = Path(__file__).parent / "lexicon.ccg"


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
    return _Reader(_ENGLISH.name).read(_english_syntax())


@lru_cache(maxsize=8)
def english_with(entries: str) -> Lexicon:
    """That lexicon and further statements, which may use its categories, classes and terms."""
    if not entries:
        return english()
    return read_lexicon(entries, "entries", _english_syntax(), checked=True)


def _english_syntax() -> list[Syntax]:
    return remembered_syntax(_ENGLISH.read_text(encoding="utf-8"), _ENGLISH.name)


def read_lexicon(
    text: str, place: str = "lexicon", before: Sequence[Syntax] = (), *, checked: bool = False
) -> Lexicon:
    """Read a lexicon in the notation of `notation.lark`, as if it followed some statements.

    If it is `checked`, each term must fit its category, as the English grammar means them.
    """
    try:
        statements = [*before, *read_syntax(text, place)]
        lexicon = _Reader(place).read(statements)
        if checked:
            check_terms(statements, place)
        return lexicon
    except RecursionError as error:
        raise InputError(f"{place}: a category or a term is nested too deeply.") from error


class _Reader:
    def __init__(self, place: str) -> None:
        self._lexicon = Lexicon()
        self._place = place
        self._aliases: dict[str, Category] = {}
        self._groups: dict[str, list[str]] = {}
        self._macros: dict[str, Term] = {"true": terms.constant(TRUE)}

    def read(self, statements: list[Syntax]) -> Lexicon:
        for statement in statements:
            self._statement(statement)
        return self._lexicon

    def _statement(self, statement: Syntax) -> None:
        match statement:
            case "alias", _, [name, category]:
                self._aliases[name] = self._category(category)
            case "group", _, [name, keys]:
                self._groups[name] = self._keys(keys)
            case "macro", _, [name, term]:
                self._macros[name] = self._term(term, ())
            case "entry", _, [keys, category, term, cost]:
                entry = Entry(self._category(category), self._term(term, ()), _cost(cost))
                for key in self._keys(keys):
                    self._lexicon.entries.setdefault(key, []).append(entry)
            case "rule", _, [name, source, category, term, cost]:
                meaning = self._category(category), self._term(term, ()), _cost(cost)
                self._lexicon.rules.append(Entry(*meaning, name[1:-1], self._category(source)))
            case kind, _, [keys, cost]:
                table = self._lexicon.skips if kind == "skip" else self._lexicon.opens
                table.update(dict.fromkeys(self._keys(keys), _cost(cost)))

    def _keys(self, tree: Syntax) -> list[str]:
        return [word for key in tree[2] for word in self._groups.get(key, [key.strip('"')])]

    def _category(self, tree: Syntax) -> Category:
        kind, _, parts = tree
        if kind == "functor":
            return Functor(self._category(parts[0]), parts[1], self._category(parts[2]))
        category = self._aliases.get(parts[0]) or Atomic(parts[0])
        return _with_features(category, tuple(parts[1].split("|"))) if parts[1:] else category

    def _term(self, tree: Syntax, bound: tuple[str, ...]) -> Term:
        kind, line, parts = tree
        match kind:
            case "abstraction" | "existential":
                *names, body = parts
                term = self._term(body, (*bound, *names))
                for _ in names:
                    term = (terms.abstraction if kind == "abstraction" else terms.existential)(term)
                return term
            case "disjunction" | "conjunction":
                operator = "or" if kind == "disjunction" else "and"
                return terms.connective(operator, [self._term(part, bound) for part in parts])
            case "negated":
                return terms.negation(self._term(parts[0], bound))
            case "applied":
                return terms.application(*(self._term(part, bound) for part in parts))
            case "atom":
                predicate = parts[0][:-1]
                if len(PREDICATES.get(predicate, ())) != len(parts) - 1:
                    raise self._error(line, f"there is no {predicate}/{len(parts) - 1}")
                return terms.atom(predicate, [self._term(part, bound) for part in parts[1:]])
            case "text":
                return terms.constant(parts[0][1:-1])
            case "word":
                return terms.current_word
        return self._reference(parts[0], line, bound)

    def _reference(self, name: str, line: int, bound: tuple[str, ...]) -> Term:
        if name in bound:
            return terms.reference(len(bound) - 1 - bound[::-1].index(name))
        if name not in self._macros:
            raise self._error(line, f'"{name}" is neither bound nor defined by let')
        return terms.closed(self._macros[name]) if bound else self._macros[name]

    def _error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._place}, line {line}: {cause}.")


def _with_features(category: Category, features: tuple[str, ...]) -> Category:
    if isinstance(category, Atomic):
        return Atomic(category.name, features)
    return Functor(_with_features(category.result, features), category.slash, category.argument)


def _cost(tree: Syntax) -> float:
    return float(tree[2][0]) if tree[2] else 0.0
