"""Find a question's gold answers by running its SPARQL or its logical form."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeAlias

from graphqa.errors import InputError
from graphqa.evaluation.fields import FREEBASE
from graphqa.evaluation.formulas import formula_to_sparql
from graphqa.evaluation.questions import Answer, Question
from graphqa.store.interface import Cell, Entity
from graphqa.store.namespaces import PREFIXES, XSD

Rows: TypeAlias = list[tuple[Cell, ...]]
RunQuery: TypeAlias = Callable[[str], Rows]

_TOKEN = re.compile(
    r"""
      "{3}(?:[^\\]|\\.)*?"{3} | '{3}(?:[^\\]|\\.)*?'{3}             # strings
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
    | <[^\s<>"{}|^`\\]*> | [?$]\w+ | \#.*?$ | \^\^ | \s+
    | (?P<prefix>[^\W\d](?:[\w.-]*[\w-])?)?:(?P<local>(?:\.*(?:[\w:%-]|\\\S))*)
    | \w+ | .
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_ABSOLUTE_IRI = re.compile(r"<[a-zA-Z][\w+.-]*:.*>")
_BEFORE_OTHER_IRI = ("^^", "base", "from", "named", "graph", "service")


def resolve_gold(question: Question, query: RunQuery) -> Question | None:
    """The question with its answers, or None if they cannot be known on this graph.

    Answers that the file gives are kept. A query cannot be scored if it names an entity that the
    graph lacks, or if it finds nothing and names a relation that the graph lacks.
    """
    if question.answers is not None:
        return question
    try:
        if question.sparql:
            answers = _execute(question.sparql, query)
        elif question.formula:
            answers = _execute(formula_to_sparql(question.formula), query)
        else:
            raise InputError('the question has no gold. Give its "answers" or its "sparql".')
    except InputError as error:
        raise InputError(f"{question.place or question.id}: {error}") from error
    return None if answers is None else replace(question, answers=answers)


def named_iris(sparql: str) -> set[str]:
    """The IRIs of the entities, classes and properties that a query names."""
    words = [token for token in _spelled_out(sparql) if not token.isspace()]
    return {iri[1:-1] for iri in _named_terms(words)}


def _execute(sparql: str, query: RunQuery) -> tuple[Answer, ...] | None:
    tokens = list(_spelled_out(sparql))
    words = [token for token in tokens if not token.isspace()]
    absent = {iri for iri in _named_terms(words) if not _is_present(iri, query)}
    renamed = {iri: topic for iri in absent if (topic := _topic_with_key(iri, query))}
    absent.difference_update(renamed)
    text = "".join(renamed.get(token, token) for token in tokens)
    answers = _answers(query(text), _columns(words))
    if absent and (answers in ((), (0,)) or not absent <= _relations(text)):
        return None
    return answers


def _spelled_out(sparql: str) -> Iterator[str]:
    """The query's tokens with every IRI in full, since pyoxigraph refuses some dotted names."""
    prefixes = dict(PREFIXES)
    found = (token for token in _TOKEN.finditer(sparql) if not token[0].startswith("#"))
    for token in found:
        if token[0].lower() == "prefix":
            words = (word for word in found if not word[0].isspace())
            name, iri = next(words, token)[0], next(words, token)[0]
            if not (name.endswith(":") and iri.startswith("<")):
                raise InputError("a PREFIX in the SPARQL must be like PREFIX ex: <http://...>.")
            prefixes[name[:-1]] = iri[1:-1]
        elif token["local"] is not None and (token["prefix"] or "") in prefixes:
            yield "<" + prefixes[token["prefix"] or ""] + token["local"].replace("\\", "") + ">"
        elif token["local"] is not None and token["prefix"] != "_":
            raise InputError(f'the SPARQL does not declare the prefix "{token["prefix"] or ""}:".')
        else:
            yield token[0]


def _named_terms(words: list[str]) -> set[str]:
    """The IRIs that stand for terms of the graph, not for datatypes, functions or graphs."""
    return {
        word
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        if _ABSOLUTE_IRI.fullmatch(word)
        and before.lower() not in _BEFORE_OTHER_IRI
        and not (after == "(" and word.startswith(f"<{XSD}"))
    }


def _is_present(iri: str, query: RunQuery) -> bool:
    anywhere = f"{{ {iri} ?p ?o }} UNION {{ ?s {iri} ?o }} UNION {{ ?s ?p {iri} }}"
    return bool(query(f"SELECT (1 AS ?found) WHERE {{ {anywhere} }} LIMIT 1"))


def _topic_with_key(iri: str, query: RunQuery) -> str | None:
    """The machine id that a Freebase dump gives to a readable one such as `en.flickr`."""
    if not iri.startswith(f"<{FREEBASE}en."):
        return None
    key = iri[:-1].removeprefix(f"<{FREEBASE}en.")
    by_path = f"?topic <{FREEBASE}type.object.key> {json.dumps('/en/' + key)}"
    by_namespace = f"?topic <http://rdf.freebase.com/key/en> {json.dumps(key)}"
    rows = query(f"SELECT ?topic WHERE {{ {{ {by_path} }} UNION {{ {by_namespace} }} }}")
    return min((f"<{topic.iri}>" for (topic,) in rows if isinstance(topic, Entity)), default=None)


def _relations(sparql: str) -> set[str]:
    """The IRIs that the query uses as predicates. Rarely needed, so rdflib loads only here."""
    from pyparsing import ParseException
    from rdflib import URIRef
    from rdflib.plugins.sparql.algebra import traverse
    from rdflib.plugins.sparql.parser import parseQuery

    relations = set()

    def note(node: Any) -> None:
        if getattr(node, "name", None) == "PathElt" and isinstance(node.part, URIRef):
            relations.add(f"<{node.part}>")

    try:
        traverse(parseQuery(sparql)[1], visitPre=note)
    except ParseException:  # an endpoint's own dialect: any of its names may be an entity
        return set()
    return relations


def _columns(words: list[str]) -> list[str]:
    """The names of the variables that the outermost SELECT lists."""
    names, depth = [], 0
    for before, word in zip(["", *words], words, strict=False):
        if word == "{" and depth == 0:
            break
        depth += (word == "(") - (word == ")")
        if word[0] in "?$" and (depth == 0 or before.lower() == "as"):
            names.append(word[1:])
    return names


def _answers(rows: Rows, columns: list[str]) -> tuple[Answer, ...]:
    """Distinct rows in the shape of JSON. The columns `?x ?xname` are one answer, named."""
    pairs = {
        columns.index(name): columns.index(name + "name")
        for name in columns
        if name + "name" in columns
    }
    answers: dict[tuple[object, ...], Answer] = {}
    for row in rows:
        cells = [
            _named(cell, row[pairs[at]] if at in pairs else None)
            for at, cell in enumerate(row)
            if at not in pairs.values()
        ]
        if any(cell is not None for cell in cells):
            key = tuple(cell["iri"] if isinstance(cell, dict) else cell for cell in cells)
            answers.setdefault(key, cells[0] if len(cells) == 1 else cells)
    return tuple(answers.values())


def _named(cell: Cell, name: Cell) -> Answer:
    return {"iri": cell.iri, "label": cell.label or name} if isinstance(cell, Entity) else cell
