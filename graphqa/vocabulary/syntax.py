"""A line of a vocabulary as a syntax tree, or the reason why it has none."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import TypeAlias

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from graphqa.errors import InputError

Syntax: TypeAlias = Tree[Token]

LONGEST_LINE = 2000
_EXPECTED = {
    "WORD": "a name or a value",
    "_MEANS": '"means"',
    "_WITH": '"with"',
    "_AND": '"and"',
    "_THEN": '"then"',
    "IRI": "an IRI in <angle brackets>",
    "$END": "the end of the line",
}
_ODD_CASES = str.maketrans("\u0130\u0131\u017f", "iis")
"""Letters that a pattern which ignores case takes for ASCII, and `str.lower` does not."""
_NAME_ADVICE = " Put a name in quotes if it holds such a word."


def parse_line(line: str) -> Syntax | None:
    """The line's statement, or None if it is blank or a comment."""
    if len(line) > LONGEST_LINE:
        raise InputError(f"the line has {len(line):,} characters; the most is {LONGEST_LINE:,}.")
    try:
        tree = _parser().parse(line)
    except UnexpectedInput as error:
        raise InputError(_cause(line, error)) from error
    return tree if tree.children else None


def branches(tree: Syntax) -> list[Syntax]:
    return [child for child in tree.children if isinstance(child, Tree)]


def text_of(tree: Syntax) -> str:
    """The words of a reference, a phrase or an amount, without any quotes."""
    text = " ".join(child for child in tree.children if isinstance(child, str))
    return text[1:-1] if tree.data == "quoted" else text


def keyword_of(tree: Syntax) -> str:
    """The notation's own words in a tree, as plain lower case with single spaces."""
    return " ".join(text_of(tree).translate(_ODD_CASES).lower().split())


def shown(text: str) -> str:
    """A user's text, quoted and safe for a terminal."""
    return '"' + "".join(c if c.isprintable() else repr(c)[1:-1] for c in text) + '"'


def near_misses(text: str, known: Iterable[str]) -> str:
    """A sentence that offers what may have been meant, or ""."""
    close = get_close_matches(text, list(dict.fromkeys(known)), 3, 0.7)
    return f" Did you mean {' or '.join(map(shown, close))}?" if close else ""


def _cause(line: str, error: UnexpectedInput) -> str:
    if isinstance(error, UnexpectedCharacters) and error.char in '"“”':
        return f"the quotation mark at column {error.column} has no partner."
    token = error.token if isinstance(error, UnexpectedToken) else None
    expected = error.accepts or error.expected if isinstance(error, UnexpectedToken) else ()
    if "_MEANS" in expected:
        return (
            'the line does not say what its words mean. Write it like "staff means Employee", '
            '"names are in ex:title" or "prefix ex: <http://example.org/>".'
        )
    wanted = " or ".join([text for name, text in _EXPECTED.items() if name in expected][:3])
    if token is not None and token.type == "$END":
        return f"the line ends too soon. Add {wanted or 'the rest'}."
    found = (line[error.column - 1 :].split() or [line])[0]
    advice = _NAME_ADVICE if found.isalpha() else ""
    instead = f": expected {wanted}" if wanted else ""
    return f"{shown(found)} is out of place at column {error.column}{instead}.{advice}"


@cache
def _parser() -> Lark:
    return Lark.open("notation.lark", __file__, parser="lalr")
