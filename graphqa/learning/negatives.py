"""Questions whose right answer is "none" or "I don't know", made from ones that have an answer."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from graphqa.evaluation.questions import Question
from graphqa.graphs.query import Among, IsA
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.lookups import Match
from graphqa.store.interface import Entity

_TRIED = 12
_NOTHING: tuple[list[Any], ...] = ([], [(0,)], [(False,)])


def hidden(analysis: Analysis, grades: Sequence[float]) -> Iterator[Analysis]:
    """The analysis as if the graph lacked the right reading's entity, and then its relation."""
    right, scene = analysis.readings[0], analysis.scene
    wrong = [r for r, grade in zip(analysis.readings, grades, strict=True) if grade < 1]
    for mention in right.support.mentions[:1]:
        terms = set(mention.terms)
        rest = [r for r in wrong if all(terms.isdisjoint(m.terms) for m in r.support.mentions)]
        yield analysis._replace(readings=rest)
    labels = scene.store.steps.labels
    for step in _steps(right, len(labels))[-1:]:
        rest = [r for r in wrong if all(labels[s] != labels[step] for s in _steps(r, len(labels)))]
        yield analysis._replace(readings=rest)


def swapped(analysis: Analysis, question: Question, random: np.random.Generator) -> Question | None:
    """The question about another thing of the same class, for which the answer is none or no."""
    right, scene, store = analysis.readings[0], analysis.scene, analysis.scene.store
    mentions = [m for m in right.support.mentions if len(m.terms) == 1 and m.match is Match.EXACT]
    if not mentions:
        return None
    mention = mentions[random.integers(len(mentions))]
    classes = scene.shares(scene.terms((Among(mention.terms),)))
    classes_by_size = sorted(classes, key=lambda category: int(store.classes.sizes[category]))
    kin = next(
        (scene.terms((IsA(c),)) for c in classes_by_size if store.classes.sizes[c] > 3), None
    )
    for other in random.permutation(kin)[:_TRIED].tolist() if kin is not None else ():
        (cell,) = store.cells([other])
        if not (isinstance(cell, Entity) and cell.label and len(cell.label.split()) < 5):
            continue
        rows = list(store.run(_replaced(right.query, mention.terms, other), scene.known).rows)
        if rows in _NOTHING:
            first, last = analysis.tokens[mention.span[0]], analysis.tokens[mention.span[1] - 1]
            name = cell.label.lower() if first.text.islower() else cell.label
            text = question.text[: first.start] + name + question.text[last.end :]
            return Question(question.id, text, tuple(row[0] for row in rows))
    return None


def _steps(reading: Reading, count: int) -> list[int]:
    return [n for part in reading.support.evidence for _, n in part.lexical if n < count]


def _replaced(part: Any, terms: tuple[int, ...], other: int) -> Any:
    if part == Among(terms):
        return Among((other,))
    if isinstance(part, tuple):
        return tuple(_replaced(inner, terms, other) for inner in part)
    if dataclasses.is_dataclass(part) and not isinstance(part, type):
        fields = (getattr(part, field.name) for field in dataclasses.fields(part))
        return type(part)(*(_replaced(value, terms, other) for value in fields))
    return part
