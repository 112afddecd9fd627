"""Grade answers against gold, and sum the grades up.

Answers are sets of rows. Entities match by IRI where the gold has one and otherwise by name; text
ignores case and spacing; fractions may be off by one part in a million; a table's columns may come
in any one order.
"""

import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from graphqa.evaluation.questions import Answer, Question
from graphqa.store.interface import Entity

_TOLERANCE = 1e-6
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?P<fraction>(?:\.[0-9]+)?(?:e[-+]?[0-9]{1,2})?)")
_STATUS_FOR_TAG = {"empty": "empty", "unanswerable": "declined"}
_RESAMPLES = 2000


class _Iri(NamedTuple):
    text: str | None


_Key: TypeAlias = _Iri | str | int | float
_Row: TypeAlias = tuple[_Key, ...]


@dataclass(frozen=True, slots=True)
class Grade:
    """How one prediction fared."""

    f1: float
    hit: bool
    """Whether the first answer is right."""
    answered: bool
    """Whether any answer was given."""

    @property
    def exact(self) -> bool:
        return self.f1 == 1


class Gold:
    """A question's right answers, prepared once for grading many predictions."""

    def __init__(self, question: Question) -> None:
        if question.answers is None:
            raise ValueError(f"question {question.id} has no answers: resolve its gold first")
        self._keys = [_AnswerKey(rows) for rows in (question.answers, *question.alternatives)]
        self._statuses = {_STATUS_FOR_TAG[tag] for tag in question.tags if tag in _STATUS_FOR_TAG}

    def grade(self, answers: Sequence[Answer], status: str = "answered") -> Grade:
        """The grade against whichever right list suits the answers best.

        Answers may be in the shape of JSON, or a store's cells with tuples for rows.
        """
        given = answers if status == "answered" else ()
        if status == "error" or (self._statuses and status not in self._statuses):
            return Grade(0.0, False, bool(given))
        return Grade(*max(key.mark(given) for key in self._keys), bool(given))


class _AnswerKey:
    """One list of right answers."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        rows = [tuple(map(_gold_key, _cells(answer))) for answer in answers]
        self._rows = frozenset(rows)
        self._cells = frozenset(cell for row in dict.fromkeys(rows) for cell in row)
        self._numbers = sorted(cell for cell in self._cells if isinstance(cell, int | float))
        self._by_name = not any(isinstance(cell, _Iri) for cell in self._cells)
        rectangular = len(set(map(len, rows))) == 1
        self._columns = _columns(rows) if rectangular else []

    def mark(self, answers: Sequence[Answer]) -> tuple[float, bool]:
        """The F1 of the answers, and whether the first is right."""
        if not (answers and self._rows):
            right = not (answers or self._rows)
            return float(right), right
        rows = [tuple(map(self._key, _cells(answer))) for answer in answers]
        if len(self._columns) > 1:
            rows = self._in_gold_order(rows)
        distinct = set(rows)
        shared = len(distinct & self._rows)
        return 2 * shared / (len(distinct) + len(self._rows)), rows[0] in self._rows

    def _key(self, cell: Answer) -> _Key:
        """The gold cell that a predicted one stands for, or else a key of its own."""
        if isinstance(cell, Entity):
            return self._entity_key(_Iri(cell.iri), cell.label)
        if isinstance(cell, dict):
            return self._entity_key(_Iri(cell.get("iri")), cell.get("label"))
        key = _literal_key(str(cell))
        return key if isinstance(key, str) else self._rounded_to_gold(key)

    def _entity_key(self, iri: _Iri, label: object) -> _Key:
        if label is None or iri in self._cells:
            return iri
        name = _literal_key(str(label))
        return name if self._by_name or name in self._cells else iri

    def _rounded_to_gold(self, number: float) -> float:
        above = bisect_right(self._numbers, number)
        close = [
            gold
            for gold in self._numbers[max(0, above - 1) : above + 1]
            if float in (type(gold), type(number))
            and math.isclose(gold, number, rel_tol=_TOLERANCE)
        ]
        return min(close, key=lambda gold: abs(gold - number), default=number)

    def _in_gold_order(self, rows: list[_Row]) -> list[_Row]:
        """Let each gold column in turn claim the predicted column that overlaps it most."""
        width = len(self._columns)
        if any(len(row) != width for row in rows) or all(row in self._rows for row in rows):
            return rows
        predicted = _columns(rows)
        claimed: list[int] = []
        for gold in self._columns:
            overlaps = [
                -1 if at in claimed else len(gold & column) / len(gold | column)
                for at, column in enumerate(predicted)
            ]
            claimed.append(overlaps.index(max(overlaps)))
        return [tuple(row[at] for at in claimed) for row in rows]


def _cells(answer: Answer) -> Sequence[Answer]:
    return answer if isinstance(answer, list | tuple) else (answer,)


def _columns(rows: list[_Row]) -> list[set[_Key]]:
    return [set(column) for column in zip(*rows, strict=True)]


def _gold_key(cell: Answer) -> _Key:
    if isinstance(cell, Entity):
        return _Iri(cell.iri)
    return _Iri(cell["iri"]) if isinstance(cell, dict) else _literal_key(str(cell))


@lru_cache(maxsize=1 << 16)
def _literal_key(text: str) -> str | int | float:
    """Folded text, or a number if that is how JSON would spell one: the code 007 stays text."""
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    number = _NUMBER.fullmatch(folded)
    if number is None:
        return folded
    return float(folded) if number["fraction"] else int(folded)


@dataclass(frozen=True, slots=True)
class Summary:
    """The figures for a set of questions. Shares are percentages."""

    n: int
    f1: float
    """Mean F1, the official measure of WebQuestions and WebQSP."""
    exact: float
    hits1: float
    answered: float
    answered_f1: float
    """Mean F1 over the answered questions."""
    paper_precision: float
    """Exactly right over answered, as in Reddy, Lapata and Steedman 2014."""
    paper_recall: float
    """Exactly right over all."""
    paper_f: float
    p50_ms: float | None
    p95_ms: float | None

    def rounded(self) -> dict[str, float]:
        """The figures that are known, to one decimal place."""
        return {name: round(value, 1) for name, value in asdict(self).items() if value is not None}


def summarise(grades: Sequence[Grade], milliseconds: Iterable[float] = ()) -> Summary:
    """Sum up one grade for each question, and the times that answering took."""
    answered = [grade for grade in grades if grade.answered]
    precision = _percentage([grade.exact for grade in answered])
    recall = _percentage([grade.exact for grade in grades])
    times = sorted(milliseconds)
    return Summary(
        n=len(grades),
        f1=_percentage([grade.f1 for grade in grades]),
        exact=recall,
        hits1=_percentage([grade.hit for grade in grades]),
        answered=_percentage([grade.answered for grade in grades]),
        answered_f1=_percentage([grade.f1 for grade in answered]),
        paper_precision=precision,
        paper_recall=recall,
        paper_f=2 * precision * recall / (precision + recall) if precision else 0.0,
        p50_ms=_quantile(times, 0.5),
        p95_ms=_quantile(times, 0.95),
    )


def bootstrap_interval(
    values: Sequence[float], level: float = 0.95, seed: int = 0
) -> tuple[float, float]:
    """A percentile interval for the mean of the values, in their own units."""
    if not len(values):
        raise ValueError("an interval needs at least one value")
    sample = np.asarray(values, dtype=np.float64)
    random = np.random.default_rng(seed)
    means = [random.choice(sample, len(sample)).mean() for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def paired_interval(
    ours: Sequence[float], theirs: Sequence[float], level: float = 0.95, seed: int = 0
) -> tuple[float, float]:
    """An interval for the mean of ours less theirs, given scores on the same questions."""
    return bootstrap_interval([a - b for a, b in zip(ours, theirs, strict=True)], level, seed)


def _percentage(values: Sequence[float]) -> float:
    return 100 * (math.fsum(values) / len(values)) if values else 0.0


def _quantile(ascending: Sequence[float], share: float) -> float | None:
    return ascending[int(share * len(ascending))] if ascending else None
