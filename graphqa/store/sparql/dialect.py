"""How far a query may rely on the index, and on the engine that will run it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from graphqa.store.index import Alternative, Link
from graphqa.store.namespaces import XSD
from graphqa.store.spelling import DAYS, datatype

_AS_STRING = f"^^<{XSD}string>"


class Whole(NamedTuple):
    """The schema of a graph of which the index is only an excerpt."""

    alternatives: Mapping[Link, tuple[Alternative, ...]]
    """All that a link stands for, if that is more than itself."""
    types: Sequence[str]
    subclasses: Sequence[str]
    narrower: Callable[[str], Sequence[str] | None]
    """A class and those under it, unless they are too many to list."""


class Dialect(NamedTuple):
    """By default, the index holds just what the engine does, and the engine keeps the standard."""

    remote: bool = False
    """Whether the facts may have changed since they were indexed, and the engine be Virtuoso."""
    longest: Callable[[tuple[Link, ...]], int | None] = lambda links: None
    """How far a chain must be written out, for an engine that cannot follow one."""
    whole: Whole | None = None

    def twins(self, spelling: str) -> list[str]:
        """The terms that an engine may hold for one term of the index, in N-Triples."""
        if not self.remote or spelling[0] != '"':
            return [spelling]
        if spelling[-1] == '"':
            return [spelling, spelling + _AS_STRING]
        text, quote, tail = spelling.rpartition('"')
        if datatype(spelling) in DAYS and not {"Z", ":"} & set(text):
            return [spelling, f"{text}Z{quote}{tail}"]
        return [spelling]


def plain(spelling: str) -> str:
    """A string without its datatype, as the index spells it."""
    return spelling.removesuffix(_AS_STRING)


LOCAL = Dialect()
