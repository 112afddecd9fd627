"""Terms in their N-Triples form: taking one apart, and telling what a literal is worth."""

from __future__ import annotations

import math
import re

from graphqa.store.interface import Kind
from graphqa.store.namespaces import XSD

PLAIN_NUMBER = "^[+-]?[0-9]+([.][0-9]+)?$"
"""The plain strings that count as numbers, in the syntax of both Python and SPARQL."""
_MONTH = "(0[1-9]|1[0-2])"
_DAY = f"({_MONTH}-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)"
PLAIN_DATE = f"^[0-9]{{4}}-{_DAY}([T ][0-9]{{2}}:[0-9]{{2}}[0-9:.Z+-]*)?$"
"""The plain strings that count as dates, likewise."""
TYPED_DATE = f"^(-[0-9]*)?[0-9]{{4}}(-{_MONTH}|-{_DAY})?([TZ ]|[+-][0-9]{{2}}:|$)"
"""How the text of a typed date must begin, or "circa 1900" and "2020-13-45" could be the latest."""
DAYS = tuple(XSD + name for name in ("date", "gYear", "gYearMonth"))
"""The types of dates that have no time."""
DATE_TYPES = (*DAYS, XSD + "dateTime")

_INTEGER = re.compile(r"[+-]?[0-9]+")
_DECIMAL = re.compile(r"[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)")
_DOUBLE = re.compile(rf"{_DECIMAL.pattern}([eE][+-]?[0-9]+)?|[+-]?INF")
_INTEGER_TYPES = (
    *("integer", "long", "int", "short", "byte"),
    *("nonNegativeInteger", "positiveInteger", "nonPositiveInteger", "negativeInteger"),
    *("unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte"),
)
_NUMERALS = {XSD + name: _INTEGER for name in _INTEGER_TYPES} | {
    XSD + "decimal": _DECIMAL,
    XSD + "double": _DOUBLE,
    XSD + "float": _DOUBLE,
}
_PLAIN_NUMBER = re.compile(PLAIN_NUMBER)
_PLAIN_DATE = re.compile(PLAIN_DATE)
_TYPED_DATE = re.compile(TYPED_DATE.replace("$", r"\Z"))
_LEADING_ZERO = re.compile(r"[+-]?0[0-9]")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)")
_ESCAPED = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f"}


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)


def lexical(spelling: str) -> str:
    """A literal's text or an IRI, as SPARQL's STR gives them. Other terms stay as they are."""
    if spelling[0] == '"':
        text = spelling[1 : spelling.rindex('"')]
        return _ESCAPE.sub(_unescape, text) if "\\" in text else text
    return spelling[1:-1] if spelling[0] == "<" and spelling[1] != "<" else spelling


def language(literal: str) -> str:
    """A literal's language tag, or the empty string."""
    return literal.rpartition('"@')[2] if literal[-1] not in '">' else ""


def language_rank(literal: str) -> int:
    """0 for plain English, 1 for a kind of English, 2 for no language and 3 for any other."""
    if literal.endswith('"@en'):
        return 0
    tag = language(literal)
    return 2 if not tag else 1 if tag.startswith("en-") else 3


def datatype(literal: str) -> str:
    """A literal's datatype, or the empty string for text, tagged or not."""
    return literal.rpartition('"^^<')[2][:-1] if literal[-1] == ">" else ""


def classify(literal: str) -> tuple[Kind, float]:
    """A literal's kind, and its value as a number or NaN.

    A plain "02134" can be added up, but is a code and so of kind TEXT. So is an ill-typed number.
    """
    text = lexical(literal)
    if literal[-1] == '"':
        if _PLAIN_NUMBER.fullmatch(text):
            return Kind.TEXT if _LEADING_ZERO.match(text) else Kind.NUMBER, float(text)
        return Kind.DATE if _PLAIN_DATE.fullmatch(text) else Kind.TEXT, math.nan
    declared = datatype(literal)
    if declared in _NUMERALS and _NUMERALS[declared].fullmatch(text):
        return Kind.NUMBER, float(text)
    if declared == XSD + "boolean" and text in ("true", "false", "1", "0"):
        return Kind.BOOLEAN, math.nan
    return Kind.DATE if declared in DATE_TYPES and _TYPED_DATE.match(text) else Kind.TEXT, math.nan


def value(literal: str) -> str | int | float | bool:
    """A literal as a Python value: text, unless it is typed as a boolean or a finite number."""
    text = lexical(literal)
    if literal[-1] != ">":
        return text
    kind, number = classify(literal)
    if kind is Kind.BOOLEAN:
        return text in ("true", "1")
    if not math.isfinite(number):
        return text
    if _NUMERALS[datatype(literal)] is _INTEGER:
        return int(text.lstrip("+-0") or 0) * (-1 if number < 0 else 1)
    return number


def spelling_of(iri: str) -> str:
    """An answer's `iri` in N-Triples."""
    return iri if iri.startswith(("_:", "<")) else f"<{iri}>"
