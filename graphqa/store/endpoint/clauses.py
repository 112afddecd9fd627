"""The pieces of SPARQL from which look-ups are put together. Terms are given in N-Triples."""

from collections.abc import Iterable, Iterator, Sequence

_AT_ONCE = 1000


def nodes(iris: Iterable[str]) -> list[str]:
    return [f"<{iri}>" for iri in iris]


def values(variable: str, terms: Iterable[str]) -> str:
    return f"VALUES {variable} {{ {' '.join(terms)} }}"


def bounded(columns: str, pattern: str, limit: int) -> str:
    """A subquery that stops after so many rows."""
    return f"{{ SELECT {columns} WHERE {{ {pattern} }} LIMIT {limit} }}"


def union(patterns: Iterable[str]) -> str:
    return "\nUNION ".join(f"{{ {pattern} }}" for pattern in patterns)


def in_english(variable: str) -> str:
    """A filter that drops text in other languages, of which a large graph has hundreds."""
    tags = " || ".join(f'LANG({variable}) = "{tag}"' for tag in ("", "en", "mul"))
    return f"FILTER(!isLiteral({variable}) || {tags})"


def facts_about(things: Iterable[str], properties: Iterable[str]) -> str:
    """A query for what some properties say of some things."""
    return (
        f"SELECT DISTINCT ?s ?p ?o WHERE {{ {values('?s', things)} ?s ?p ?o "
        f"FILTER(?p IN ({', '.join(nodes(properties))})) {in_english('?o')} }}"
    )


def batches(terms: Sequence[str]) -> Iterator[Sequence[str]]:
    """Lists that are short enough for one VALUES."""
    return (terms[start : start + _AT_ONCE] for start in range(0, len(terms), _AT_ONCE))
