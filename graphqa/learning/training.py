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
from graphqa.grounding.candidates import Grounder
from graphqa.grounding.glosses import Glosses, Threshold
from graphqa.grounding.weights import Parameters
from graphqa.learning.confidence import calibrate
from graphqa.learning.lessons import Lesson, lesson_of
from graphqa.learning.model import Model, question_hash, read_model, write_model
from graphqa.learning.perceptron import Schedule, fit
from graphqa.learning.thresholds import thresholds
from graphqa.store.local import LocalStore

Found = TypeVar("Found")
Report = Callable[[str, int, int], None]
"""Is told a stage, how much of it is done, and out of how much."""
_CHUNK = 24
_FOLDS = 4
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


Lessons = list[tuple[Course, Lesson]]


def train(
    courses: Sequence[Course], start: Model, plan: Plan, report: Report = lambda *_: None
) -> Model:
    """A model that begins as `start`. The same input gives the same model, on any number of cores."""
    lessons = learn(courses, start, plan, report, "searching")
    model = replace(start, thresholds=_thresholds(start, lessons))
    for _ in range(plan.rounds - 2):
        model = refit(model, lessons, start.parameters, plan.schedule)
        lessons = learn(courses, model, plan, report, "searching again")
    if plan.rounds > 1:
        lessons = _held_out(courses, lessons, model, start.parameters, plan, report)
    report("learning", 0, 1)
    model = refit(model, lessons, start.parameters, plan.schedule)
    trials = [trial for _, lesson in lessons for trial in lesson.trials] if plan.rounds > 1 else []
    model = replace(model, calibration=calibrate(trials, start.calibration))
    hashes = {question_hash(q.text) for course in courses for q in course.questions}
    record = {"questions": len(hashes), "rounds": plan.rounds, **asdict(plan.schedule)}
    return replace(model, seen=start.seen | hashes, history=(*start.history, record))


def learn(
    courses: Sequence[Course], model: Model, plan: Plan, report: Report, stage: str
) -> Lessons:
    """A lesson for each question, in order."""
    return list(survey(courses, model, _lesson, plan, report, stage))


def refit(model: Model, lessons: Lessons, start: Parameters, schedule: Schedule) -> Model:
    """The model with the weights that these lessons give, from `start`."""
    examples = [example for _, lesson in lessons for example in lesson.examples]
    shares = [course.share for course, lesson in lessons for _ in lesson.examples]
    return replace(model, parameters=fit(examples, start, schedule, shares))


def _held_out(
    courses: Sequence[Course],
    lessons: Lessons,
    model: Model,
    start: Parameters,
    plan: Plan,
    report: Report,
) -> Lessons:
    """Search each fold with weights from the others, so that its errors are those of new questions."""
    folds = [at % _FOLDS for course in courses for at in range(len(course.questions))]
    found: Lessons = []
    for fold in range(_FOLDS):
        others = [lesson for lesson, own in zip(lessons, folds, strict=True) if own != fold]
        blind = refit(model, others, start, replace(plan.schedule, shuffles=1))
        part = [replace(course, questions=course.questions[fold::_FOLDS]) for course in courses]
        found += learn(part, blind, plan, report, f"checking, part {fold + 1} of {_FOLDS}")
    return found


def _thresholds(start: Model, lessons: Lessons) -> tuple[Threshold, ...]:
    learned = thresholds(cut for _, lesson in lessons for cut in lesson.cuts)
    kept = [old for old in start.thresholds if all(old[:2] != new[:2] for new in learned)]
    return (*kept, *learned)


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


def _lesson(grounder: Grounder, question: Question, plan: Plan) -> Lesson:
    return lesson_of(grounder, question, plan.today, plan.portable)
