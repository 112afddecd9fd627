"""Train on questions: search with the weights so far, learn from the candidates, and repeat."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Grounder
from graphqa.grounding.glosses import Threshold
from graphqa.grounding.weights import Parameters
from graphqa.learning.confidence import calibrate
from graphqa.learning.courses import Course, Plan, Report, survey
from graphqa.learning.lessons import Lesson, lesson_of
from graphqa.learning.model import Model, question_hash
from graphqa.learning.perceptron import Schedule, fit_each
from graphqa.learning.thresholds import thresholds

MANY = 1000
_FOLDS = 4
_STAGES = (range(1), range(1, 3), range(3, 6), range(6, 8))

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
        unseen = _held_out(courses, lessons, model, start.parameters, plan, report)
        # Rivals that the first search found must stay beaten, though the second passed them over.
        lessons = [(replace(c, share=c.share / 2), lesson) for c, lesson in (*lessons, *unseen)]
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


def _lesson(grounder: Grounder, question: Question, plan: Plan) -> Lesson:
    return lesson_of(grounder, question, plan.today, plan.portable)
