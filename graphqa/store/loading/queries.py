"""Running a user's own SPARQL, such as a training file's gold query, on a loaded store."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples, Store

from graphqa.errors import BackendError, InputError
from graphqa.store.namespaces import PREFIXES

_VERBATIM = (
    r'"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\''
    r'|<[^<>"\s]*>|#[^\n]*|\\.'
)
_DOTTED_NAME = re.compile(rf"{_VERBATIM}|(?P<name>:[\w%-]+(?:\.+[\w%-]+){{2,}})", re.DOTALL)
_SERVICE = re.compile(r"(servic)e", re.IGNORECASE)
_SERVICE_CLAUSE = re.compile(r"service(\s*silent)?", re.IGNORECASE)
_UPDATE = re.compile(r"\b(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY)\s", re.IGNORECASE)
PROLOGUE = re.compile(
    r"\A(?:\s++|#[^\n]*+|PREFIX\s*+[^\s:]*+:\s*+<[^>]*+>|BASE\s*+<[^>]*+>)*+", re.IGNORECASE
)
_ONLY = "Only SELECT and ASK queries can be run"


def open_store(folder: Path) -> Store:
    """A generation's store, for reading only."""
    try:
        return Store.read_only(str(folder))
    except (OSError, RuntimeError) as error:
        raise BackendError(f"{folder}: cannot be opened ({error}). Load it again.") from error


def run_query(store: Store, sparql: str) -> bool | list[tuple[str | None, ...]]:
    """The truth of an ASK, or the rows of a SELECT with each term in N-Triples."""
    with running(store, sparql) as result:
        if isinstance(result, QueryBoolean):
            return bool(result)
        if isinstance(result, QuerySolutions):
            return [tuple(None if term is None else str(term) for term in row) for row in result]
    raise InputError(f"{_ONLY}, and this one makes a graph.")


@contextmanager
def running(store: Store, sparql: str) -> Iterator[QueryBoolean | QuerySolutions | QueryTriples]:
    """The result of a query that reads nothing but the store, to be consumed in the block."""
    sparql = _DOTTED_NAME.sub(_escape_dots, sparql)
    _check(sparql)
    try:
        yield store.query(sparql, prefixes=PREFIXES)
    except OSError as error:
        raise BackendError(f"The store could not run the query: {error}") from error
    except (RuntimeError, SyntaxError) as error:
        raise InputError(f"The query cannot be run: {error}") from error


def for_endpoint(sparql: str) -> str:
    """A query that passes the same checks as in `run_query`, with the same prefixes declared."""
    _check(_DOTTED_NAME.sub(_escape_dots, sparql))
    if not PROLOGUE.sub("", sparql).upper().startswith(("SELECT", "ASK")):
        raise InputError(f"{_ONLY}, and this one makes a graph.")
    lacking = (name for name in PREFIXES if not re.search(rf"(?i:PREFIX)\s*{name}:", sparql))
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in lacking) + sparql


def _escape_dots(match: re.Match[str]) -> str:
    """pyoxigraph refuses a valid name such as `fb:a.b.c` unless its dots are escaped."""
    return match[0].replace(".", r"\.") if match["name"] else match[0]


def _check(sparql: str) -> None:
    """Refuse bad syntax, updates and SERVICE, without running anything that could be one.

    Misspelling every "service" breaks the keyword, and leaves names and strings valid. So the real
    parser decides which it was, and no odd spacing gets a remote call past this check.
    """
    try:
        _parse(_SERVICE.sub(r"\1q", sparql))
    except (SyntaxError, UnicodeError) as error:
        with suppress(SyntaxError, UnicodeError):
            _parse(_SERVICE_CLAUSE.sub("GRAPH", sparql))
            raise InputError("The query uses SERVICE, but may read only this graph.") from None
        if _UPDATE.search(re.sub(_VERBATIM, " ", sparql)):
            raise InputError(f"{_ONLY}, and this one is an update.") from None
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"The query is not valid SPARQL: {cause}") from error


def _parse(sparql: str) -> None:
    with suppress(RuntimeError):
        Store().query(sparql, prefixes=PREFIXES)
