"""Each question's best candidates with their features, for reranking and error analysis."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from graphqa.answering.batch import attempt, work_through
from graphqa.answering.engine import GraphQA
from graphqa.answering.response import Policy
from graphqa.errors import InputError
from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Grounder
from graphqa.grounding.features import contributions, feature_values
from graphqa.learning.examples import grade_readings


def n_best(engine: GraphQA, questions: Iterable[Question], n: int = 10) -> Iterator[dict[str, Any]]:
    """A record for JSON for each question, in order. `f1` is None where there is no gold."""
    if n < 1:
        raise InputError(f"The number of candidates must be at least 1, not {n}.")
    asked = [
        (resolve_gold(q, engine.kb.query) or q) if q.sparql or q.formula else q for q in questions
    ]
    return work_through(engine.setup, asked, partial(_record, n), engine.policy(0))


def _record(n: int, grounder: Grounder, question: Question, policy: Policy) -> dict[str, Any]:
    result, analysis = attempt(grounder, question, policy)
    record = {"id": question.id, "question": question.text, "status": result.status}
    if analysis is None:
        return record | {"candidates": []}
    analysis = analysis._replace(readings=analysis.readings[:n])
    grades = [] if question.answers is None else grade_readings(analysis, question)
    candidates = [
        {
            "score": reading.support.total,
            "f1": grades[at] if grades else None,
            "sparql": grounder.store.sparql(reading.query),
            "features": feature_values(analysis.scene, reading.support),
            "contributions": contributions(analysis.scene, reading.support),
        }
        for at, reading in enumerate(analysis.readings)
    ]
    return record | {"candidates": candidates}
