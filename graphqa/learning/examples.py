"""A question's candidates as arrays, with the F1 of each: all that the perceptron needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphqa.evaluation.questions import Question
from graphqa.evaluation.scoring import Gold
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.features import all_evidence
from graphqa.grounding.weights import LOCAL, Cues, Ints
from graphqa.language.encoder import Floats
from graphqa.store.interface import Cell

_RIVALS = 60
_RIGHT = 8
_HOPELESS = 40
"""A list this many times as long as the gold has an F1 too low to be worth reading."""


@dataclass(frozen=True, slots=True)
class Example:
    """Every matrix has a row for each candidate."""

    f1: Floats
    names: list[str]
    large: bool
    values: Floats
    cues: list[str]
    targets: list[str]
    pairs: Ints
    """Three rows: a group, a cue and a target. A group is what one decision pairs."""
    groups: Floats
    """How often each candidate has each group."""
    question: Floats
    glosses: Floats
    projected: Floats
    """How often each candidate has each of the glosses."""


def grade_readings(analysis: Analysis, question: Question) -> list[float]:
    """The F1 of each reading."""
    store, known = analysis.scene.store, analysis.scene.known
    gold = Gold(question)
    longest = _HOPELESS * max(len(a) + 1 for a in (question.answers or (), *question.alternatives))
    graded: dict[bytes, float] = {}

    def f1(rows: Sequence[Cell | tuple[Cell, ...]]) -> float:
        return gold.grade(rows, "answered" if rows else "empty").f1

    def grade(reading: Reading) -> float:
        if reading.terms is None:
            rows = getattr(reading.query, "rows", None)
            if rows and len(analysis.scene.terms(rows)) > 10 * longest:
                return 0.0
            return f1(store.estimate(reading.query, known).rows)
        if len(reading.terms) > longest:
            return 0.0
        key = reading.terms.tobytes()
        if key not in graded:
            graded[key] = f1(store.cells(reading.terms.tolist()))
        return graded[key]

    return [grade(reading) for reading in analysis.readings]


def example_of(analysis: Analysis, grades: Sequence[float], portable: bool) -> Example | None:
    """The best-scoring candidates and the best ones, unless there is nothing to tell apart."""
    if not grades or max(grades) == min(grades):
        return None
    top = max(grades)
    right = [at for at, grade in enumerate(grades) if grade == top][:_RIGHT]
    chosen = sorted({*range(min(_RIVALS, len(grades))), *right})
    scene = analysis.scene
    names: dict[str, int] = {}
    places: dict[tuple[str, ...], list[int]] = {}
    groups: dict[tuple[Cues, int], int] = {}
    elements: dict[int, int] = {}
    rows = []
    for at in chosen:
        evidence = all_evidence(scene, analysis.readings[at].support)
        for part in evidence:
            if part.names not in places:
                places[part.names] = [names.setdefault(name, len(names)) for name in part.names]
        rows.append(
            (
                [place for part in evidence for place in places[part.names]],
                np.concatenate([part.values for part in evidence]),
                [groups.setdefault(pair, len(groups)) for e in evidence for pair in e.lexical],
                [elements.setdefault(n, len(elements)) for e in evidence for n in e.projected],
            )
        )
    values = np.array([np.bincount(row[0], row[1], len(names)) for row in rows], np.float32)
    varied = (values != values[0]).any(axis=0)
    varied &= [not (portable and name.startswith(LOCAL)) for name in names]
    cues: dict[str, int] = {}
    targets: dict[str, int] = {}
    pairs = [np.zeros((3, 0), np.int32)]
    table = scene.weights.targets
    for (words, element), group in groups.items():
        found = [table.names[target] for target in table.of_element[element, portable:].tolist()]
        right_side = [targets.setdefault(name, len(targets)) for name in found if name]
        left_side = [cues.setdefault(cue, len(cues)) for cue in words]
        block = np.empty((3, len(left_side), len(right_side)), np.int32)
        block[0], block[1].T[:], block[2] = group, left_side, right_side
        pairs.append(block.reshape(3, -1))
    kept = [name for name, varies in zip(names, varied, strict=True) if varies]
    values = np.ascontiguousarray(values[:, varied])
    return Example(
        f1=np.array([grades[at] for at in chosen], np.float32),
        names=kept,
        large=scene.weights.large,
        values=values,
        cues=list(cues),
        targets=list(targets),
        pairs=np.hstack(pairs),
        groups=_counts([row[2] for row in rows], len(groups)),
        question=scene.wording.vector,
        glosses=scene.store.glossary.gloss_vectors(np.array(list(elements), np.int32)),
        projected=_counts([row[3] for row in rows], len(elements)),
    )


def _counts(rows: list[list[int]], width: int) -> Floats:
    return np.array([np.bincount(np.array(row, np.int32), None, width) for row in rows], np.float32)
