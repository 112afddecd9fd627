"""Train on questions: search with the weights so far, learn from the candidates, and repeat."""

from __future__ import annotations

import datetime
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Grounder, analyse
from graphqa.grounding.glosses import Glosses
from graphqa.learning.examples import Example, example_of, grade_readings
from graphqa.learning.model import Model, question_hash, read_model, write_model
from graphqa.learning.perceptron import Schedule, fit
from graphqa.store.local import LocalStore

Found = TypeVar("Found")
Report = Callable[[str, int, int], None]
"""Is told a stage, how much of it is done, and out of how much."""
_CHUNK = 24
_WORTH_A_PROCESS = 100


@dataclass(frozen=True, slots=True)
class Course:
    """Questions about one graph, each with its answers."""

    index: Path
    """The `location` of a knowledge base, which must stay open meanwhile."""
    questions: Sequence[Question]
    glosses: Glosses = field(default_factory=Glosses)
    share: float = 1.0
    """How often each question is seen in an epoch."""


@dataclass(frozen=True, slots=True)
class Plan:
    schedule: Schedule = field(default_factory=Schedule)
    rounds: int = 2
    portable: bool = False
    """Whether to learn only what holds for any graph."""
    today: datetime.date = field(default_factory=datetime.date.today)


def train(
    courses: Sequence[Course], start: Model, plan: Plan, report: Report = lambda *_: None
) -> Model:
    """A model that begins as `start`. The same input gives the same model, on any number of cores."""
    model = start
    for number in range(1, plan.rounds + 1):
        stage = f"round {number} of {plan.rounds}"
        found = list(survey(courses, model, _example, plan, report, f"searching, {stage}"))
        report(f"learning, {stage}", 0, 1)
        examples = [example for _, example in found if example]
        shares = [course.share for course, example in found if example]
        model = replace(model, parameters=fit(examples, start.parameters, plan.schedule, shares))
    hashes = {question_hash(q.text) for course in courses for q in course.questions}
    record = {"questions": len(hashes), "rounds": plan.rounds, **asdict(plan.schedule)}
    return replace(model, seen=start.seen | hashes, history=(*start.history, record))


def survey(
    courses: Sequence[Course],
    model: Model,
    study: Callable[[Grounder, Question, Plan], Found],
    plan: Plan,
    report: Report = lambda *_: None,
    stage: str = "",
) -> Iterator[tuple[Course, Found]]:
    """Study each question with the model, in order, on all cores."""
    chunks = [
        (course, replace(course, questions=course.questions[at : at + _CHUNK]))
        for course in courses
        for at in range(0, len(course.questions), _CHUNK)
    ]
    done, total = 0, sum(len(course.questions) for course in courses)
    report(stage, done, total)
    with tempfile.TemporaryDirectory(prefix="graphqa-") as folder:
        path = Path(folder, "model")
        write_model(model, path)
        workers = Parallel(min(cpu_count(), 1 + total // _WORTH_A_PROCESS), return_as="generator")
        tasks = (delayed(_study)(study, chunk, path, plan) for _, chunk in chunks)
        for (course, _), results in zip(chunks, workers(tasks), strict=True):
            done += len(results)
            report(stage, done, total)
            yield from ((course, result) for result in results)
    _bind.cache_clear()


def _study(
    study: Callable[[Grounder, Question, Plan], Found], course: Course, model: Path, plan: Plan
) -> list[Found]:
    loaded, grounder = _bind(course.index, model)
    glosses = course.glosses.with_thresholds(loaded.thresholds, grounder.store)
    return [study(replace(grounder, glosses=glosses), q, plan) for q in course.questions]


@lru_cache(maxsize=1)
def _bind(index: Path, path: Path) -> tuple[Model, Grounder]:
    model = read_model(path)
    return model, model.grounder(LocalStore(index))


def _example(grounder: Grounder, question: Question, plan: Plan) -> Example | None:
    analysis = analyse(grounder, question.text, plan.today)
    return example_of(analysis, grade_readings(analysis, question), plan.portable)
