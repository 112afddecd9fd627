"""The text of a lexicon as a syntax tree of plain lists, which can be kept between runs.

Importing lark and reading the lexicon with it takes over 100 ms, and reading its tree back a few.
"""

import json
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from graphqa.cache import cache_folder
from graphqa.errors import BackendError, InputError

Syntax: TypeAlias = list[Any]
"""A rule of `notation.lark`, the line of its first token, and its children: trees and strings."""

_NOTATION = Path(__file__).parent / "notation.lark"
_REMEMBERED = "lexicon.syntax"


def read_syntax(text: str, place: str) -> list[Syntax]:
    """The statements of a lexicon."""
    from lark import UnexpectedInput

    text += "\n"
    try:
        tree = _reader().parse(text)
    except UnexpectedInput as error:
        raise InputError(
            f"{place}, line {error.line}: this cannot be read.\n{error.get_context(text)}"
        ) from error
    return [_plain(statement) for statement in tree.children]


def remembered_syntax(text: str, place: str) -> list[Syntax]:
    """As `read_syntax`, through the user's cache. A stale, damaged or absent cache costs time."""
    source = zlib.crc32(_NOTATION.read_bytes() + text.encode())
    with suppress(BackendError, OSError, ValueError):
        checksum, _, content = (cache_folder() / _REMEMBERED).read_bytes().partition(b"\n")
        if int(checksum) == zlib.crc32(content, source):
            return list(json.loads(content))
    statements = read_syntax(text, place)
    content = json.dumps(statements, separators=(",", ":")).encode()
    with suppress(BackendError, OSError):
        (cache_folder() / _REMEMBERED).write_bytes(
            b"%d\n%b" % (zlib.crc32(content, source), content)
        )
    return statements


@cache
def _reader() -> Any:
    from lark import Lark

    return Lark(_NOTATION.read_text(encoding="utf-8"), parser="lalr")


def _plain(tree: Any) -> Syntax:
    line = getattr(tree.children[0], "line", 0) if tree.children else 0
    children = [str(child) if isinstance(child, str) else _plain(child) for child in tree.children]
    return [str(tree.data), line, children]
