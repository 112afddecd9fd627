"""Questions about a graph, and working through them with one model on all cores."""

from __future__ import annotations

import datetime
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from joblib import cpu_count, delayed

from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Feature, Grounder
from graphqa.grounding.glosses import Glosses
from graphqa.learning.model import Model, read_model, write_model
from graphqa.learning.perceptron import Schedule
from graphqa.store.knowledge_base import Location, store_at
from graphqa.workers import spread

Found = TypeVar("Found")
Report = Callable[[str, int, int], None]
"""Is told a stage, how much of it is done, and out of how much."""
_CHUNK = 24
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
    """How often each question is searched: by default twice, or once if there are many."""
    portable: bool = False
    """Whether to learn only what holds for any graph."""
    today: datetime.date = field(default_factory=datetime.date.today)
    scratch: Path | None = None
    """A folder that every worker can read, if this machine's temporary one will not do."""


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
