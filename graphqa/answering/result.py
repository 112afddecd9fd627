"""What asking a question gives. Every part has the same shape in Python as in JSON."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from graphqa.errors import GraphQAError
from graphqa.evaluation.questions import Answer
from graphqa.store.interface import Cell, Entity

Status: TypeAlias = Literal["answered", "empty", "declined", "error"]


class Link(TypedDict):
    """Words of the question, and the entity or the literal value that they were taken for."""

    text: str
    iri: NotRequired[str]
    label: NotRequired[str | None]
    value: NotRequired[Answer]
    corrected: bool


class Alternative(TypedDict):
    """A close reading with other answers. Ask again with its `choice` to take it."""

    choice: int
    reading: str
    confidence: float
    answers: list[Answer]


class Rival(TypedDict):
    """One of the best candidates, however far behind it is."""

    choice: int
    reading: str
    score: float


class Feature(TypedDict):
    """What a feature adds to the score of the reading, and to that of the runner-up."""

    name: str
    reading: float
    runner_up: float


class Sighting(TypedDict):
    """One thing that a span of the question may name."""

    text: str
    answers: list[Answer]
    match: str
    score: float
    used: bool


class Explanation(TypedDict):
    """Each stage's output. With no reading at all, those after the ungrounded graph are empty."""

    mentions: list[Sighting]
    derivation: str
    logical_form: str
    ungrounded_graph: str
    grounded_graph: str
    score: float | None
    features: list[Feature]
    sparql: str
    facts: list[list[str]]
    runners_up: list[Rival]


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """The outcome of one question."""

    id: str | int | None = None
    question: str
    status: Status
    answers: list[Answer] = field(default_factory=list)
    """Best first: strings, numbers, booleans, `{"iri", "label"}`, or lists of those for rows."""
    columns: list[str] = field(default_factory=list)
    reading: str | None = None
    """One plain line that says how the question was read."""
    links: list[Link] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)
    sparql: str | None = None
    confidence: float = 0.0
    ms: float = 0.0
    reason: str | None = None
    """Why the question was declined, or what the error was."""
    notes: list[str] = field(default_factory=list)
    explanation: Explanation | None = field(default=None, repr=False)
    error: GraphQAError | None = field(default=None, repr=False, compare=False)
    """In a batch, what asking this question alone would have raised."""

    def to_json(self) -> dict[str, Any]:
        """The fields, ready for `json.dumps`. `explanation` is there only if it was asked for."""
        hidden = ("error",) if self.explanation else ("error", "explanation")
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name not in hidden}


def failure(name: str | int, question: str, error: GraphQAError) -> Result:
    """The result that stands for an error in a batch."""
    return Result(id=name, question=question, status="error", reason=str(error), error=error)


def answer_of(cell: Cell) -> Answer:
    """A cell in the shape of JSON, which has no infinite numbers."""
    if isinstance(cell, Entity):
        return {"iri": cell.iri, "label": cell.label}
    return str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell


def answers_of(rows: Sequence[tuple[Cell, ...]]) -> list[Answer]:
    """One answer a row: its only cell, or a list of its cells."""
    return [answer_of(row[0]) if len(row) == 1 else list(map(answer_of, row)) for row in rows]


def cells_of(answer: Answer) -> Sequence[Answer]:
    """The cells of an answer, be it one value or a row."""
    return answer if isinstance(answer, list | tuple) else [answer]


def name_of(cell: Answer) -> str:
    """What to call one cell of an answer."""
    if isinstance(cell, dict):
        return str(cell["label"] or cell["iri"])
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else str(cell)
