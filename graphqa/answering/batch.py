"""Many questions: each gets a result of its own, in order, whatever befalls the others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from graphqa.answering.links import occurrences
from graphqa.answering.response import Policy, respond
from graphqa.answering.result import Result, failure
from graphqa.errors import GraphQAError
from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Analysis, Grounder
from graphqa.grounding.glosses import Glosses
from graphqa.learning.model import Model
from graphqa.store.knowledge_base import Location

Found = TypeVar("Found")
_LARGE = 200
"""Fewer questions are answered before other processes could start."""


class Setup(NamedTuple):
    """A grounder, and what another process needs to make its own."""

    grounder: Grounder
    location: Location
    model: Model
    glosses: Glosses


def attempt(
    grounder: Grounder, question: Question, policy: Policy
) -> tuple[Result, Analysis | None]:
    """The result and the analysis, or else an error as the result. Pins apply where they occur."""
    pins = {words: iri for words, iri in policy.pins.items() if occurrences(words, question.text)}
    try:
        result, analysis = respond(grounder, question.text, replace(policy, pins=pins))
    except GraphQAError as error:
        return failure(question.id, question.text, error), None
    return replace(result, id=question.id), analysis


def answer(grounder: Grounder, question: Question, policy: Policy) -> Result:
    return attempt(grounder, question, policy)[0]


def work_through(
    setup: Setup,
    questions: Sequence[Question],
    task: Callable[[Grounder, Question, Policy], Found],
    policy: Policy,
) -> Iterator[Found]:
    """Do a task for each question as it is called for, on all cores if there are many."""
    if len(questions) < _LARGE:
        return (task(setup.grounder, question, policy) for question in questions)
    from graphqa.learning.courses import Course, Plan, survey

    courses = [Course(setup.location, questions, setup.glosses)]
    return (found for _, found in survey(courses, setup.model, partial(_do, task, policy), Plan()))


def _do(
    task: Callable[[Grounder, Question, Policy], Found],
    policy: Policy,
    grounder: Grounder,
    question: Question,
    _plan: object,
) -> Found:
    return task(grounder, question, policy)
