"""`evaluate`: the figures for a set of questions."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from graphqa.answering.batch import work_through
from graphqa.answering.engine import GraphQA
from graphqa.assessment.outcomes import STAGES, Outcome, assess
from graphqa.errors import InputError
from graphqa.evaluation.calibration import Forecast, Point, calibration_error, precision_curve
from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import Question, read_questions
from graphqa.evaluation.scoring import bootstrap_interval, summarise
from graphqa.learning.model import question_hash


@dataclass(frozen=True, slots=True)
class Report:
    outcomes: list[Outcome]
    """One for each question that could be scored, in order."""
    unscorable: list[Question]
    """Those whose gold query names something that the graph lacks."""
    overlap: list[Question]
    """Those scored that the model has been trained on. With any, the figures are void."""
    min_confidence: float

    def to_json(self) -> dict[str, Any]:
        """All the figures. Shares are percentages, except for the calibration error."""
        outcomes = self.outcomes
        times = [one.result.ms for one in outcomes if one.result.status != "error"]
        interval = bootstrap_interval([one.grade.f1 for one in outcomes])
        statuses = Counter(one.result.status for one in outcomes)
        lost = Counter(one.lost for one in outcomes)
        error = calibration_error(
            [
                Forecast(one.result.confidence, one.grade.exact)
                for one in outcomes
                if one.result.status in ("answered", "empty")
            ]
        )
        return summarise([one.grade for one in outcomes], times).rounded() | {
            "f1_interval": [round(100 * end, 1) for end in interval],
            "ceiling": round(100 * fmean(one.ceiling for one in outcomes), 1),
            "ece": None if error is None else round(error, 3),
            "min_confidence": self.min_confidence,
            "statuses": {s: statuses[s] for s in ("answered", "empty", "declined", "error")},
            "lost": {stage: lost[stage] for stage in STAGES},
            "unscorable": len(self.unscorable),
            "overlap": len(self.overlap),
        }

    def records(self) -> Iterator[dict[str, Any]]:
        """Each question's result with its marks, and then the questions that are unscorable."""
        yield from (outcome.to_json() for outcome in self.outcomes)
        for question in self.unscorable:
            yield {
                "id": question.id,
                "question": question.text,
                "status": "unscorable",
                "lost": None,
            }

    def curve(self) -> list[Point]:
        """Precision against coverage, for every least confidence that could be chosen."""
        forecasts = [one.forecast for one in self.outcomes if one.forecast]
        return precision_curve(forecasts, len(self.outcomes))


def evaluate(
    engine: GraphQA,
    questions: str | os.PathLike[str] | Iterable[Question],
    *,
    min_confidence: float | None = None,
    tag: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Score the engine on a file of questions, or on those of them that have a tag.

    `progress` is told how many questions are done, and out of how many.
    """
    policy = engine.policy(min_confidence)
    listed = read_questions(questions) if isinstance(questions, str | os.PathLike) else questions
    asked = _tagged(list(listed), tag)
    resolved = [resolve_gold(question, engine.kb.query) for question in asked]
    scorable = [question for question in resolved if question]
    if not scorable:
        raise InputError(
            f"None of the {len(asked):,} questions can be scored: their gold queries name things "
            "that this graph lacks. Check the knowledge base."
        )
    outcomes = []
    for outcome in work_through(engine.setup, scorable, assess, policy):
        outcomes.append(outcome)
        if progress:
            progress(len(outcomes), len(scorable))
    return Report(
        outcomes,
        [question for question, gold in zip(asked, resolved, strict=True) if gold is None],
        [question for question in scorable if question_hash(question.text) in engine.model.seen],
        policy.min_confidence,
    )


def _tagged(questions: list[Question], tag: str | None) -> list[Question]:
    if tag is None:
        return questions
    chosen = [question for question in questions if tag.strip().lower() in question.tags]
    if not chosen:
        tags = ", ".join(sorted({tag for question in questions for tag in question.tags}))
        raise InputError(f'No question has the tag "{tag}". The tags are: {tags or "none"}.')
    return chosen
