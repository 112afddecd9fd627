"""The things that a question's words may name, found in one request."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphqa.ccg.lexicon import english
from graphqa.language.forms import forms, known_forms, word_table
from graphqa.language.tokens import Token, name_word, tokenize
from graphqa.store.endpoint.clauses import batches, bounded, in_english, union, values
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.results import Row
from graphqa.store.endpoint.settings import PLACEHOLDER
from graphqa.store.namespaces import XSD
from graphqa.store.sparql.tokens import string
from graphqa.store.spelling import lexical

_LONGEST_SPAN = 9
_LONGEST_SEARCH = 4
_SEARCHES = 16
_READ = 2000
"""How many matches of one search are looked through for the best-connected."""
_KEPT = 10
_VALUES = 200
_COLUMNS = "?thing ?property ?name"


class Found(NamedTuple):
    """Some facts, and for some of their terms, how many facts they have in the whole graph."""

    facts: list[Row]
    degrees: dict[str, int]


def look_up(client: Client, text: str, naming: Sequence[str]) -> Found:
    """The facts that give a span of `text` as a value, or as all or part of a name.

    `naming` are the properties that hold names.
    """
    tokens = tokenize(text)
    spellings = sorted({s for span in _spans(tokens) for s in _spellings(text, span) if s})
    literals = [string(s) + tail for s in spellings for tail in ("@en", "", f"^^<{XSD}string>")]
    is_name = f"?property IN ({', '.join(naming)})" if naming else "1 = 0"
    searches = [
        _best(f"{searching(client, words)} FILTER({is_name}) {in_english('?name')}", _KEPT)
        for words in (_searches(tokens) if client.endpoint.text_search else ())
    ]
    found = Found([], {})
    for batch in batches(literals):
        exact = f"{values('?name', batch)} ?thing ?property ?name"
        branches = [
            _best(f"{exact} FILTER({is_name})", _READ),
            _best(f"{exact} FILTER(!({is_name}))", _VALUES, _VALUES),
            *searches,
        ]
        searches = []
        for *fact, degree in client.sample(
            f"SELECT {_COLUMNS} ?degree WHERE {{ {union(branches)} }}"
        ):
            found.facts.append(tuple(fact))
            found.degrees[fact[0]] = int(lexical(degree))
    return found


def searching(client: Client, words: Sequence[str]) -> str:
    """The endpoint's text search for some words, which are letters and digits alone."""
    texts = {"words": " ".join(words), "all_words": " AND ".join(f"'{word}'" for word in words)}
    return PLACEHOLDER.sub(lambda found: string(texts[found[1]]), client.endpoint.text_search)


def _best(pattern: str, kept: int, read: int = _READ) -> str:
    """The matches whose things have the most facts of their own."""
    return (
        f"SELECT {_COLUMNS} (COUNT(*) AS ?degree) WHERE {{ {bounded(_COLUMNS, pattern, read)} "
        f"?thing ?verb ?value }} GROUP BY {_COLUMNS} ORDER BY DESC(?degree) ?thing LIMIT {kept}"
    )


def _is_content(token: Token) -> bool:
    return bool(name_word(token.word)) and not english().is_closed(token.word)


def _spans(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Function words alone name something only in capitals or after "the": the US."""
    for start, first in enumerate(tokens):
        stands_out = start and (first.text[0].isupper() or tokens[start - 1].word == "the")
        for end in range(start + 1, min(start + _LONGEST_SPAN, len(tokens)) + 1):
            span = tokens[start:end]
            edges = name_word(first.word) and name_word(span[-1].word)
            if edges and (stands_out or any(map(_is_content, span))):
                yield span


def _spellings(text: str, span: Sequence[Token]) -> Iterator[str]:
    """How a graph may write some words: in the usual cases, in the singular, or as their place."""
    typed = " ".join(text[span[0].start : span[-1].end].split())
    versions = [typed, *word_table("demonyms").get(typed.lower().removesuffix("s"), ())]
    versions += word_table("demonyms").get(typed.lower(), ())
    if singular := forms(span[-1].word).get("plural"):
        versions.append(typed.removesuffix(span[-1].text) + singular)
    if span[-1].word in ("jr", "sr", "inc", "ltd", "co"):
        versions.append(f"{typed}.")
    for version in versions:
        first, *rest = version.lower().split()
        titled = (w if english().is_closed(w) else w.title().replace("'S", "'s") for w in rest)
        yield from (version, version.lower(), version.capitalize(), version.title())
        yield " ".join([first.title(), *titled])
        yield version.upper() if not rest else ""


def _searches(tokens: Sequence[Token]) -> list[tuple[str, ...]]:
    """Runs of neighbouring content words, those with the most unusual words first."""
    words = [token.text.lower() for token in tokens if _is_content(token) and token.text.isalnum()]
    runs = dict.fromkeys(
        tuple(words[start : start + length])
        for length in range(1, _LONGEST_SEARCH + 1)
        for start in range(len(words) - length + 1)
    )
    return sorted(runs, key=lambda run: sum(map(bool, map(known_forms, run))) / len(run))[
        :_SEARCHES
    ]
