"""Train on questions: search with the weights so far, learn from the candidates, and repeat."""

from __future__ import annotations

import datetime
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from joblib import cpu_count, delayed

from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Feature, Grounder
from graphqa.grounding.glosses import Glosses, Threshold
from graphqa.grounding.weights import Parameters
from graphqa.learning.confidence import calibrate
from graphqa.learning.lessons import Lesson, lesson_of
from graphqa.learning.model import Model, question_hash, read_model, write_model
from graphqa.learning.perceptron import Schedule, fit_each
from graphqa.learning.thresholds import thresholds
from graphqa.store.knowledge_base import Location, store_at
from graphqa.workers import spread

Found = TypeVar("Found")
Report = Callable[[str, int, int], None]
"""Is told a stage, how much of it is done, and out of how much."""
MANY = 1000
_CHUNK = 24
_FOLDS = 4
_STAGES = (range(1), range(1, 4), range(4, 8))
_WORTH_A_PROCESS = 100


@dataclass(frozen=True, slots=True)
class Course:
    """Questions about one graph, each with its answers."""

    index: Location
    """The `location` of a knowledge base, which must stay open meanwhile."""
    questions: Sequence[Question]
    glosses: Glosses = field(default_factory=Glosses)
    share: float = 1.0
    """How often each question is seen in an epoch."""


@dataclass(frozen=True, slots=True)
class Plan:
    schedule: Schedule = field(default_factory=Schedule)
    rounds: int | None = None
    """How often each question is searched: by default twice, or once if there are `MANY`."""
    portable: bool = False
    """Whether to learn only what holds for any graph."""
    today: datetime.date = field(default_factory=datetime.date.today)
    scratch: Path | None = None
    """A folder that every worker can read, if this machine's temporary one will not do."""


Lessons = list[tuple[Course, Lesson]]


def train(
    courses: Sequence[Course], start: Model, plan: Plan, report: Report = lambda *_: None
) -> Model:
    """A model that begins as `start`. The same input gives the same one on any cores."""
    rounds = plan.rounds or (1 if sum(len(course.questions) for course in courses) > MANY else 2)
    if rounds == 1:
        lessons, unseen = _in_stages(courses, start, plan, report)
        model = replace(start, thresholds=_thresholds(start, lessons))
    else:
        lessons = learn(courses, start, plan, report, "searching")
        model = replace(start, thresholds=_thresholds(start, lessons))
        for _ in range(rounds - 2):
            model = refit(model, lessons, start.parameters, plan.schedule)
            lessons = learn(courses, model, plan, report, "searching again")
        lessons = unseen = _held_out(courses, lessons, model, start.parameters, plan, report)
    report("learning", 0, 1)
    model = refit(model, lessons, start.parameters, plan.schedule)
    trials = [trial for _, lesson in unseen for trial in lesson.trials]
    model = replace(model, calibration=calibrate(trials, start.calibration))
    hashes = {question_hash(q.text) for course in courses for q in course.questions}
    record = {"questions": len(hashes), "rounds": rounds, **asdict(plan.schedule)}
    return replace(model, seen=start.seen | hashes, history=(*start.history, record))


def learn(
    courses: Sequence[Course], model: Model, plan: Plan, report: Report, stage: str
) -> Lessons:
    """A lesson for each question, in order."""
    return list(survey(courses, model, _lesson, plan, report, stage))


def refit(model: Model, lessons: Lessons, start: Parameters, schedule: Schedule) -> Model:
    """The model with the weights that these lessons give, from `start`."""
    return next(refit_without(model, lessons, start, schedule, [[False] * len(lessons)]))


def refit_without(
    model: Model,
    lessons: Lessons,
    start: Parameters,
    schedule: Schedule,
    omissions: Sequence[Sequence[bool]],
) -> Iterator[Model]:
    """As `refit`, once for each list that says which of the lessons to leave out."""
    examples = [example for _, lesson in lessons for example in lesson.examples]
    sharings = [
        [
            0 if omitted else course.share
            for (course, lesson), omitted in zip(lessons, row, strict=True)
            for _ in lesson.examples
        ]
        for row in omissions
    ]
    for parameters in fit_each(examples, start, schedule, sharings):
        yield replace(model, parameters=parameters)


def _in_stages(
    courses: Sequence[Course], start: Model, plan: Plan, report: Report
) -> tuple[Lessons, Lessons]:
    """Search each question once, with weights from the stages before its own.

    The lessons of the last stage are also given apart: they err much as new questions will.
    """
    quick = replace(plan.schedule, shuffles=1)
    lessons: Lessons = []
    for number, eighths in enumerate(_STAGES, 1):
        model = refit(start, lessons, start.parameters, quick) if lessons else start
        model = replace(model, thresholds=_thresholds(start, lessons))
        part = [
            replace(
                course, questions=[q for at, q in enumerate(course.questions) if at % 8 in eighths]
            )
            for course in courses
        ]
        found = learn(part, model, plan, report, f"searching, part {number} of {len(_STAGES)}")
        lessons += found
    return lessons, found


def _held_out(
    courses: Sequence[Course],
    lessons: Lessons,
    model: Model,
    start: Parameters,
    plan: Plan,
    report: Report,
) -> Lessons:
    """Search each fold with weights from the others, so that it errs as on new questions."""
    folds = [at % _FOLDS for course in courses for at in range(len(course.questions))]
    found: Lessons = []
    omissions = [[own == fold for own in folds] for fold in range(_FOLDS)]
    quick = replace(plan.schedule, shuffles=1)
    for fold, blind in enumerate(refit_without(model, lessons, start, quick, omissions)):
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
    with tempfile.TemporaryDirectory(prefix="graphqa-", dir=plan.scratch) as folder:
        path = Path(folder, "model")
        write_model(model, path)
        # joblib takes the pages of a mapped index for a leak, and warns as it renews the worker.
        warnings.filterwarnings("ignore", "A worker stopped", UserWarning)
        processes = min(cpu_count(), 1 + total // _WORTH_A_PROCESS)
        tasks = (delayed(_study)(study, chunk, path, model.features, plan) for _, chunk in chunks)
        for (course, _), results in zip(chunks, spread(tasks, processes), strict=True):
            done += len(results)
            report(stage, done, total)
            yield from ((course, result) for result in results)
    _bind.cache_clear()


def _study(
    study: Callable[[Grounder, Question, Plan], Found],
    course: Course,
    model: Path,
    features: tuple[Feature, ...],
    plan: Plan,
) -> list[Found]:
    loaded, grounder = _bind(course.index, model)
    glosses = course.glosses.with_thresholds(loaded.thresholds, grounder.store)
    grounder = replace(grounder, glosses=glosses, features=features)
    return [study(grounder, question, plan) for question in course.questions]


@lru_cache(maxsize=1)
def _bind(index: Location, path: Path) -> tuple[Model, Grounder]:
    model = read_model(path)
    return model, model.grounder(store_at(index))


def _lesson(grounder: Grounder, question: Question, plan: Plan) -> Lesson:
    return lesson_of(grounder, question, plan.today, plan.portable)
