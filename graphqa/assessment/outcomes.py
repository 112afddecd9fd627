"""How one question fared, and which stage lost its answer."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from graphqa.answering.batch import attempt
from graphqa.answering.response import Policy
from graphqa.answering.result import Result, cells_of
from graphqa.errors import InputError
from graphqa.evaluation.calibration import Forecast
from graphqa.evaluation.gold import named_iris
from graphqa.evaluation.questions import Question
from graphqa.evaluation.scoring import Gold, Grade
from graphqa.grounding.candidates import Analysis, Grounder
from graphqa.language.tokens import name_words
from graphqa.learning.confidence import judge
from graphqa.learning.examples import grade_readings
from graphqa.store.interface import Entity, Store
from graphqa.store.local import term_of

Stage: TypeAlias = Literal["graph", "linking", "parsing", "search", "ranking", "declining", "error"]
STAGES: dict[Stage, str] = {
    "graph": "the graph lacks the right entities",
    "linking": "no mention leads to the answer",
    "parsing": "no right candidate, and no whole parse",
    "search": "no right candidate",
    "ranking": "a better candidate was passed over",
    "declining": "declined a right reading, or failed to decline",
    "error": "the question raised an error",
}
_NAMESAKES = 8
_SAMPLE = 20


@dataclass(frozen=True, slots=True)
class Outcome:
    """A question with its gold, and what came of asking it."""

    question: Question
    result: Result
    grade: Grade
    ceiling: float
    """The F1 of the best candidate. Declining counts as one."""
    lost: Stage | None
    """None if the result is exactly right."""
    forecast: Forecast | None
    """How the top reading would do, unless it would be declined at any confidence."""

    def to_json(self) -> dict[str, Any]:
        """The result's fields, and how it was marked."""
        return self.result.to_json() | {
            "tags": list(self.question.tags),
            "gold": self.question.answers,
            "f1": round(self.grade.f1, 4),
            "exact": self.grade.exact,
            "hit": self.grade.hit,
            "ceiling": round(self.ceiling, 4),
            "lost": self.lost,
        }


def assess(grounder: Grounder, question: Question, policy: Policy) -> Outcome:
    """Ask a question whose answers are known, and mark the result and every candidate."""
    result, analysis = attempt(grounder, question, policy)
    gold = Gold(question)
    grade = gold.grade(result.answers, result.status)
    if analysis is None:
        return Outcome(question, result, grade, 0.0, "error", None)
    grades = grade_readings(analysis, question)
    best = max(grades, default=0.0)
    by_declining = gold.grade((), "declined").f1
    lost: Stage | None
    if grade.exact:
        lost = None
    elif grades[:1] == [1] or "unanswerable" in question.tags:
        lost = "declining"
    elif grades and best > grades[0]:
        lost = "ranking"
    else:
        lost = _before_ranking(analysis, question, best)
    forecast = None
    if grades and not judge(analysis, policy.calibration).doubt:
        forecast = Forecast(result.confidence, grades[0] == 1)
    return Outcome(question, result, grade, max(best, by_declining, grade.f1), lost, forecast)


def _before_ranking(analysis: Analysis, question: Question, best: float) -> Stage:
    """Why no candidate is right."""
    store = analysis.scene.store
    mentioned = {term for mention in analysis.mentions for term in mention.terms}
    wanted = _gold_terms(store, question)
    if not best and wanted == set():
        return "graph"
    if topics := _topics(store, question):
        if not topics <= mentioned:
            return "linking"
    elif not best and wanted and mentioned and not _near(store, mentioned, wanted):
        return "linking"
    if not analysis.readings and not mentioned:
        return "linking"
    whole = len(analysis.parse.fragments) == 1 and not analysis.parse.skipped
    return "search" if whole else "parsing"


def _gold_terms(store: Store, question: Question) -> set[int] | None:
    """The terms of some gold answers. None if they may be values that no name leads to."""
    terms: set[int | None] = set()
    for answer in (question.answers or ())[:_SAMPLE]:
        for cell in cells_of(answer):
            if isinstance(cell, dict | Entity):
                terms.add(term_of(store, cell["iri"] if isinstance(cell, dict) else cell.iri))
            elif isinstance(cell, str):
                entries = store.names.exactly(" ".join(name_words(cell)), _NAMESAKES)
                terms.update(entry.term for entry in entries)
    return {term for term in terms if term is not None} if terms else None


def _topics(store: Store, question: Question) -> set[int]:
    """The entities that the gold query names. One that cannot be read names none."""
    iris: set[str] = set()
    with suppress(InputError):
        iris = named_iris(question.sparql or "")
    if iris:
        iris -= {*store.classes.keys, *(key.removeprefix("^") for key in store.steps.keys)}
    return {term for iri in iris if (term := term_of(store, iri)) is not None}


def _near(store: Store, these: set[int], those: set[int]) -> bool:
    """Whether a relation, or a pair through a mediator, joins the two sets."""
    left, right = (np.array(sorted(terms), np.int32) for terms in (these, those))
    return bool(store.joins([(left, right)], 2)[0])
