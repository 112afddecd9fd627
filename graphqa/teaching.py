"""Train a model on example questions about one graph, and see how well it has learned them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from graphqa.errors import InputError
from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import Question, read_questions
from graphqa.grounding.candidates import Grounder, analyse
from graphqa.grounding.glosses import Glosses
from graphqa.language.tokens import check_length
from graphqa.learning.examples import grade_readings
from graphqa.learning.model import Model, check_replaceable, read_model, write_model
from graphqa.learning.perceptron import Schedule
from graphqa.learning.training import Course, Plan, Report, survey, train
from graphqa.store.conventions import DEFAULT
from graphqa.store.knowledge_base import open_kb
from graphqa.vocabulary import read_vocabulary

if TYPE_CHECKING:
    import rdflib

File: TypeAlias = str | os.PathLike[str]

_RANGES = {"seed": (0, 2**32), "epochs": (1, 1000), "beam": (1, 1000), "rounds": (1, 100)}


@dataclass(frozen=True, slots=True)
class Outcome:
    """A new model, and how its own training questions fare with it."""

    model: Model
    right: list[Question]
    misread: list[Question]
    """Those with a right reading that is not the best-scoring one."""
    unreachable: list[Question]
    """Those that no reading answers exactly."""
    unscorable: list[Question]
    """Those left out because their query names something that the graph lacks."""


def train_model(
    kb: File | rdflib.Graph | None,
    out: File,
    questions: Sequence[File],
    *,
    model: File | None = None,
    from_scratch: bool = False,
    vocabulary: File | None = None,
    seed: int = 0,
    epochs: int | None = None,
    beam: int | None = None,
    rounds: int | None = None,
    report: Report = lambda *_: None,
) -> Outcome:
    """Train on the files of `questions` and write the model to `out`, as `graphqa train` does.

    Training starts from `model`, or else the base model. `report` is told a stage, how much of it
    is done, and out of how much. Every input is checked before any training.
    """
    check_replaceable(Path(out))
    _check_numbers(seed=seed, epochs=epochs, beam=beam, rounds=rounds)
    if from_scratch and model is not None:
        raise InputError("Training starts from scratch or from a model, not both. Leave one out.")
    start = Model() if from_scratch else read_model(model)
    start = replace(start, settings=replace(start.settings, beam=beam or start.settings.beam))
    schedule = Schedule(seed=seed)
    plan = Plan(replace(schedule, epochs=epochs or schedule.epochs), rounds or Plan().rounds)
    asked = _read(questions)
    words = None if vocabulary is None else read_vocabulary(vocabulary)
    with open_kb(kb, words.conventions if words else DEFAULT, lambda s: report(s, 0, 0)) as graph:
        glosses = words.glosses(graph.store) if words else Glosses()
        resolved = []
        for done, question in enumerate(asked):
            report("finding the right answers", done, len(asked))
            resolved.append(resolve_gold(question, graph.query))
        course = Course(graph.location, [q for q in resolved if q], glosses)
        if not course.questions:
            raise InputError(
                "Every question's query names something that this graph lacks, so there is "
                "nothing to train on. Check the knowledge base and the IRIs."
            )
        trained = train([course], start, plan, report)
        write_model(trained, out)
        ranks = [rank for _, rank in survey([course], trained, _rank, plan, report, "checking")]
    fared = list(zip(course.questions, ranks, strict=True))
    return Outcome(
        trained,
        right=[question for question, rank in fared if rank == 0],
        misread=[question for question, rank in fared if rank],
        unreachable=[question for question, rank in fared if rank is None],
        unscorable=[q for q, found in zip(asked, resolved, strict=True) if found is None],
    )


def _check_numbers(**numbers: int | None) -> None:
    for name, number in numbers.items():
        least, most = _RANGES[name]
        if number is not None and not (isinstance(number, int) and least <= number <= most):
            raise InputError(f"The {name} must be from {least} to {most:,}, not {number!r}.")


def _read(files: Sequence[File]) -> list[Question]:
    files = [files] if isinstance(files, str | os.PathLike) else files
    if not files:
        raise InputError("There is nothing to train on. Name a file of questions with answers.")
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
