"""Train a model on questions or sentences about one graph, and see how well it has learned them."""

from __future__ import annotations

import datetime
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from graphqa.errors import InputError
from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import Question, read_questions
from graphqa.grounding.candidates import Grounder, analyse
from graphqa.grounding.glosses import Glosses
from graphqa.language.tokens import check_length
from graphqa.learning.cluster import cluster
from graphqa.learning.courses import Course, Plan, Report, survey
from graphqa.learning.examples import grade_readings
from graphqa.learning.model import Model, check_replaceable, read_model, write_model
from graphqa.learning.perceptron import Schedule
from graphqa.learning.sentences.corpus import read_sentences
from graphqa.learning.sentences.streaming import SAMPLE, Job
from graphqa.learning.sentences.training import train_on_sentences
from graphqa.learning.training import MANY, train
from graphqa.store.conventions import DEFAULT
from graphqa.store.knowledge_base import KnowledgeBase, Origin, open_kb
from graphqa.vocabulary import read_vocabulary

File: TypeAlias = str | os.PathLike[str]

_CHECKED = 200
_RANGES = {
    "seed": (0, 2**32),
    "epochs": (1, 1000),
    "beam": (1, 1000),
    "rounds": (1, 100),
    "sample": (1, 100_000),
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """A new model, and how its own training questions fare with it."""

    model: Model
    right: list[Question]
    misread: list[Question]
    """Those with a right reading that is not the best-scoring one."""
    unreachable: list[Question]
    """Those that no reading answers exactly."""
    unchecked: int
    """How many were trained on, and are in none of those lists since a sample stands for them."""
    unscorable: list[Question]
    """Those left out because their query names something that the graph lacks."""
    sentences: Mapping[str, int]
    """How many sentences were "usable", and how many were left out for each reason."""


def train_model(
    kb: Origin,
    out: File,
    questions: Sequence[File] = (),
    *,
    sentences: Sequence[File] = (),
    model: File | Model | None = None,
    from_scratch: bool = False,
    vocabulary: File | None = None,
    today: datetime.date | None = None,
    seed: int = 0,
    epochs: int | None = None,
    beam: int | None = None,
    rounds: int | None = None,
    sample: int | None = None,
    scheduler: str | None = None,
    report: Report = lambda *_: None,
) -> Outcome:
    """Train on files of `questions`, of `sentences` or both, as `graphqa train` does.

    Training starts from `model`, or else the base model. `report` is told a stage, how much of it
    is done, and out of how much. Every input is checked before any training, but a file of
    sentences only at its start.
    """
    check_replaceable(Path(out))
    _check_numbers(seed=seed, epochs=epochs, beam=beam, rounds=rounds, sample=sample)
    if from_scratch and model is not None:
        raise InputError("Training starts from scratch or from a model, not both. Leave one out.")
    start = Model() if from_scratch else model if isinstance(model, Model) else read_model(model)
    start = replace(start, settings=replace(start.settings, beam=beam or start.settings.beam))
    schedule = Schedule(seed=seed)
    asked, texts = _read(_paths(questions)), _paths(sentences)
    plan = Plan(replace(schedule, epochs=epochs or schedule.epochs), rounds, today=_day(today))
    if not asked and not texts:
        raise InputError("There is nothing to train on. Name a file of questions or of sentences.")
    for file in texts:
        next(read_sentences(file), None)
    words = None if vocabulary is None else read_vocabulary(vocabulary)
    checkpoint = Path(f"{os.fspath(out)}.checkpoint")
    with ExitStack() as holds:
        conventions = words.conventions if words else DEFAULT
        graph = holds.enter_context(open_kb(kb, conventions, lambda stage: report(stage, 0, 0)))
        glosses = words.glosses(graph.store) if words else Glosses()
        course, unscorable = _course(graph, asked, glosses, report)
        if scheduler is not None:
            plan = replace(plan, scratch=Path(out).absolute().parent)
            holds.enter_context(cluster(scheduler, [_index(graph), Path(out).absolute().parent]))
        fates: Mapping[str, int] = {}
        if texts:
            job = Job(texts, _index(graph), sample or SAMPLE, seed, start.entries)
            trained, fates = train_on_sentences(job, course, start, plan, checkpoint, report)
        else:
            trained = train([course], start, plan, report)
        write_model(trained, out)
        if texts:
            checkpoint.unlink(missing_ok=True)
        checked = _checked(course)
        ranks = survey([checked], trained, _rank, plan, report, "checking") if asked else ()
        fared = list(zip(checked.questions, [rank for _, rank in ranks], strict=True))
    return Outcome(
        trained,
        right=[question for question, rank in fared if rank == 0],
        misread=[question for question, rank in fared if rank],
        unreachable=[question for question, rank in fared if rank is None],
        unchecked=len(course.questions) - len(fared),
        unscorable=unscorable,
        sentences=fates,
    )


def _course(
    graph: KnowledgeBase, asked: list[Question], glosses: Glosses, report: Report
) -> tuple[Course, list[Question]]:
    """The questions with their answers, and those whose answers cannot be known."""
    resolved = []
    for done, question in enumerate(asked):
        report("finding the right answers", done, len(asked))
        resolved.append(resolve_gold(question, graph.query))
    if asked and not any(resolved):
        raise InputError(
            "Every question's query names something that this graph lacks, so there is "
            "nothing to train on. Check the knowledge base and the IRIs."
        )
    unscorable = [q for q, found in zip(asked, resolved, strict=True) if found is None]
    return Course(graph.location, [q for q in resolved if q], glosses), unscorable


def _checked(course: Course) -> Course:
    """The course, or an even sample of a long one."""
    asked = course.questions
    if len(asked) <= MANY:
        return course
    return replace(course, questions=[asked[n * len(asked) // _CHECKED] for n in range(_CHECKED)])


def _index(graph: KnowledgeBase) -> Path:
    if not isinstance(graph.location, Path):
        raise InputError(
            "Sentences and clusters need a graph of their own, not an endpoint. Export the "
            "endpoint's data, and use: graphqa load FILE --kb DIR"
        )
    return graph.location


def _paths(files: Sequence[File]) -> list[Path]:
    return [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]


def _day(today: datetime.date | None) -> datetime.date:
    if not isinstance(today, datetime.date | None):
        raise InputError(f"Today must be a datetime.date, not {today!r}.")
    return today.date() if isinstance(today, datetime.datetime) else today or datetime.date.today()


def _check_numbers(**numbers: int | None) -> None:
    for name, number in numbers.items():
        least, most = _RANGES[name]
        if number is not None and not (isinstance(number, int) and least <= number <= most):
            raise InputError(f"The {name} must be from {least} to {most:,}, not {number!r}.")


def _read(files: Sequence[File]) -> list[Question]:
    questions = [question for file in files for question in read_questions(file)]
    for question in questions:
        try:
            check_length(question.text)
        except InputError as error:
            raise InputError(f"{question.place}: {error}") from error
    return questions


def _rank(grounder: Grounder, question: Question, plan: Plan) -> int | None:
    """The place of the first reading that is exactly right."""
    grades = grade_readings(analyse(grounder, question.text, plan.today), question)
    return grades.index(1) if 1 in grades else None
