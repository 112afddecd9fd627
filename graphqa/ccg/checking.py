"""Whether each term of a lexicon fits its category, by inferring the term's simple type."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from graphqa.ccg.syntax import Syntax
from graphqa.errors import InputError


@dataclass(slots=True, eq=False)
class _Unknown:
    """A type that is yet to be found."""

    found: _Type | None = None


_Type: TypeAlias = "str | _Unknown | tuple[str, _Type, _Type]"
"""A name, or a constructor with two parts: "->" for a function, or "label"."""
_Names: TypeAlias = Mapping[str, _Type]


def _function(argument: _Type, result: _Type) -> _Type:
    return "->", argument, result


def _label(kind: _Type) -> _Type:
    """A word or a string. A role may be either, so its kind is left unknown."""
    return "label", kind, ""


_VARIABLE, _FORMULA = "variable", "formula"
_WORD, _STRING, _ROLE = _label("word"), _label("string"), _label(_Unknown())
_PROPERTY = _function(_VARIABLE, _FORMULA)
_CATEGORIES: _Names = {
    **dict.fromkeys(("N", "A"), _PROPERTY),
    **dict.fromkeys(("NP", "WH", "GAP", "THAN", "S"), _function(_PROPERTY, _FORMULA)),
    "ROOT": _FORMULA,
}
PREDICATES: Mapping[str, Sequence[_Type]] = {
    **dict.fromkeys(("type", "mod", "name", "value", "event"), (_VARIABLE, _WORD)),
    **dict.fromkeys(("same", "member"), (_VARIABLE, _VARIABLE)),
    "arg": (_VARIABLE, _ROLE, _VARIABLE),
    "mark": (_VARIABLE, _STRING, _WORD),
    "compare": (_VARIABLE, _VARIABLE, _STRING, _WORD),
}


class _Misfit(Exception):
    """Two types that must be one cannot be."""


def check_terms(statements: Sequence[Syntax], place: str) -> None:
    """Refuse the first statement whose term is ill-typed. Its names must be known to be defined."""
    checker = _Checker()
    for statement in statements:
        try:
            checker.check(statement)
        except _Misfit:
            kind, line, (name, *_) = statement
            if kind == "entry":
                _, line, (name, *_) = name
            fault = "cannot fit any category" if kind == "macro" else "does not fit its category"
            raise InputError(
                f"{place}, line {line}: the term of {name} {fault}. "
                "See docs/grammar.md for the terms that each category takes."
            ) from None


class _Checker:
    def __init__(self) -> None:
        self._macros: dict[str, _Type] = {"true": _FORMULA}
        self._categories: dict[str, _Type] = defaultdict(_Unknown, _CATEGORIES)
        """Any other category takes its type from the entries that use it."""

    def check(self, statement: Syntax) -> None:
        match statement:
            case "alias", _, [name, category]:
                self._categories[name] = self._category(category)
            case "macro", _, [name, term]:
                self._macros[name] = self._infer(term, {})
            case "entry", _, [_, category, term, _]:
                _unify(self._infer(term, {}), self._category(category))
            case "rule", _, [_, source, category, term, _]:
                wanted = _function(self._category(source), self._category(category))
                _unify(self._infer(term, {}), wanted)

    def _category(self, tree: Syntax) -> _Type:
        kind, _, parts = tree
        if kind == "functor":
            return _function(self._category(parts[2]), self._category(parts[0]))
        return self._categories[parts[0]]

    def _infer(self, tree: Syntax, bound: _Names) -> _Type:
        kind, _, parts = tree
        match kind:
            case "abstraction":
                unknowns = [(name, _Unknown()) for name in parts[:-1]]
                result = self._infer(parts[-1], {**bound, **dict(unknowns)})
                for _, unknown in reversed(unknowns):
                    result = _function(unknown, result)
                return result
            case "existential":
                return self._infer(parts[-1], {**bound, **dict.fromkeys(parts[:-1], _VARIABLE)})
            case "disjunction" | "conjunction" | "negated":
                for part in parts:
                    _unify(self._infer(part, bound), _FORMULA)
                return _FORMULA
            case "applied":
                function, argument = (self._infer(part, bound) for part in parts)
                _unify(function, _function(argument, result := _Unknown()))
                return result
            case "atom":
                for part, wanted in zip(parts[1:], PREDICATES[parts[0][:-1]], strict=True):
                    _unify(self._infer(part, bound), _fresh(wanted, {}))
                return _FORMULA
            case "text":
                return _STRING
            case "word":
                return _WORD
        return bound[parts[0]] if parts[0] in bound else _fresh(self._macros[parts[0]], {})


def _settled(type_: _Type) -> _Type:
    while isinstance(type_, _Unknown) and type_.found:
        type_ = type_.found
    return type_


def _fresh(type_: _Type, renamed: dict[_Unknown, _Unknown]) -> _Type:
    """A copy with unknowns of its own, so that one named term can serve several categories."""
    type_ = _settled(type_)
    if isinstance(type_, tuple):
        return type_[0], _fresh(type_[1], renamed), _fresh(type_[2], renamed)
    return renamed.setdefault(type_, _Unknown()) if isinstance(type_, _Unknown) else type_


def _holds(type_: _Type, unknown: _Unknown) -> bool:
    type_ = _settled(type_)
    if isinstance(type_, tuple):
        return _holds(type_[1], unknown) or _holds(type_[2], unknown)
    return type_ is unknown


def _unify(one: _Type, other: _Type) -> None:
    one, other = _settled(one), _settled(other)
    if one == other:
        return
    if isinstance(other, _Unknown):
        one, other = other, one
    if isinstance(one, _Unknown) and not _holds(other, one):
        one.found = other
    elif isinstance(one, tuple) and isinstance(other, tuple) and one[0] == other[0]:
        _unify(one[1], other[1])
        _unify(one[2], other[2])
    else:
        raise _Misfit
