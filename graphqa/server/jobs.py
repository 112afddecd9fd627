"""What a worker does with its engine. Imports wait until then: the server itself needs none."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphqa.answering.engine import GraphQA
    from graphqa.answering.overview import Overview
    from graphqa.evaluation.questions import Mistake, Question
    from graphqa.store.endpoint.settings import Endpoint

_EXAMPLES = 6
_READINGS = 6
_COMPLETIONS = 8
_NAMESAKES = 1000


def json_bytes(record: object) -> bytes:
    """JSON in ASCII, which holds any text."""
    return json.dumps(record).encode()


def whereabouts(engine: GraphQA) -> tuple[int | None, Path | Endpoint]:
    """The graph's size, if that is known, and its store's folder or its endpoint."""
    kb = engine.kb
    place = kb.facts if isinstance(kb.location, Path) else kb.location.endpoint
    return None if kb.is_live else kb.triples, place


def ask(question: str, options: dict[str, Any], engine: GraphQA) -> dict[str, Any]:
    return engine.ask(question, **options).to_json()


def ask_encoded(question: str, options: dict[str, Any], engine: GraphQA) -> bytes:
    """As `ask`, so that a long list costs the server nothing but passing it on."""
    return json_bytes(ask(question, options, engine))


def ask_entry(entry: Question | Mistake, options: dict[str, Any], engine: GraphQA) -> bytes:
    """One question of a batch."""
    (result,) = engine.ask_many([entry], **options)
    return json_bytes(result.to_json())


def trace(question: str, options: dict[str, Any], engine: GraphQA) -> bytes:
    """A result, the best readings, and what to draw of the chosen one."""
    from graphqa.answering.explanation import ranking
    from graphqa.answering.grounded import grounded_json
    from graphqa.answering.response import respond
    from graphqa.notation.records import parse_json

    policy = engine.policy(**options)
    result, analysis = respond(engine.setup.grounder, question, policy)
    reading = analysis.readings[policy.choice] if result.sparql else None
    return json_bytes(
        {
            "result": result.to_json(),
            "readings": ranking(analysis, _READINGS),
            "parse": parse_json(reading.parse if reading else analysis.parse, analysis.tokens),
            "grounded": grounded_json(analysis.scene.store, reading.query) if reading else None,
        }
    )


def examples(engine: GraphQA) -> list[str]:
    from graphqa.answering.suggestions import example_questions

    return example_questions(engine, _EXAMPLES)


def complete(text: str, engine: GraphQA) -> list[dict[str, str]]:
    from graphqa.answering.completion import begun_names

    start, names = begun_names(engine.kb.store, text, 4 * _COMPLETIONS)
    return [{"name": name, "text": text[:start] + name} for name in names[:_COMPLETIONS]]


@cache
def overview(engine: GraphQA) -> Overview:
    from graphqa.answering.overview import overview_of

    return overview_of(engine)


def find_entities(name: str, offset: int, limit: int, engine: GraphQA) -> tuple[int, list[Any]]:
    """How many things have this name or one that holds its words, and a page of them."""
    import numpy as np

    from graphqa.errors import InputError
    from graphqa.language.tokens import check_length, name_words
    from graphqa.store.interface import Entity

    check_length(name)
    store, words = engine.kb.store, name_words(name)
    if not words:
        raise InputError('The name has no words. Give one such as "Titanic".')
    words = [w if store.names.frequency(w) else [*store.names.corrections(w), w][0] for w in words]
    entries = store.names.exactly(" ".join(words), _NAMESAKES)
    entries += store.names.holding(words, _NAMESAKES)
    terms = list(dict.fromkeys(entry.term for entry in entries))[:_NAMESAKES]
    cells = zip(terms, store.cells(terms), strict=True)
    found = [(term, cell) for term, cell in cells if isinstance(cell, Entity)]
    page = found[offset : offset + limit]
    classes = store.memberships([np.array([term], np.int32) for term, _ in page])
    return len(found), [
        {"iri": cell.iri, "label": cell.label, "classes": [store.classes.labels[c] for c in own]}
        for (_, cell), own in zip(page, classes, strict=True)
    ]
