"""From one question to its result: analyse it, judge the reading, and answer or decline."""

from __future__ import annotations

import datetime
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from graphqa.answering.alternatives import close_readings, told_apart
from graphqa.answering.links import corrections, links_of, pinned, uses, well_formed
from graphqa.answering.readings import column_names
from graphqa.answering.result import Alternative, Result, answers_of
from graphqa.errors import BackendError, GraphQAError, InputError
from graphqa.grounding.candidates import Analysis, Grounder, Reading, analyse
from graphqa.grounding.mentions import Mention
from graphqa.language.tokens import check_length
from graphqa.learning.amounts import passed_over
from graphqa.learning.confidence import judge, probability
from graphqa.learning.signs import signs_of
from graphqa.store.spelling import spelling_of

_PLACES = 4


@dataclass(frozen=True, slots=True)
class Policy:
    """How a question is to be answered."""

    calibration: Mapping[str, float]
    today: datetime.date
    min_confidence: float
    choice: int = 0
    pins: Mapping[str, str] = field(default_factory=dict)
    explain: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.min_confidence, int | float) and 0 <= self.min_confidence <= 1):
            raise InputError(
                f"The least confidence must be a number from 0 to 1, not {self.min_confidence!r}."
            )
        if not (isinstance(self.choice, int) and self.choice >= 0):
            raise InputError(f"A choice is a reading's number, from 0 up, not {self.choice!r}.")
        if not isinstance(self.pins, Mapping):
            raise InputError('Pins map words to IRIs, as in {"Paris": "http://..."}.')
        if type(self.today) is not datetime.date:
            raise InputError(f"Today must be a datetime.date, not {self.today!r}.")


class Response(NamedTuple):
    """A result, with the analysis that it was drawn from."""

    result: Result
    analysis: Analysis


def check_question(text: str) -> str:
    """The text, if it can be asked."""
    if not isinstance(text, str):
        raise InputError(f"A question is text, not {type(text).__name__}.")
    check_length(text)
    if not any(map(str.isalnum, text)):
        raise InputError('The question has no words. Ask one such as "Who directed Titanic?"')
    return well_formed(text)


def respond(
    grounder: Grounder,
    text: str,
    policy: Policy,
    given: Sequence[Mention] = (),
    fits: Callable[[Analysis, Reading], bool] | None = None,
) -> Response:
    """Answer or decline. Only readings that use every given or pinned mention, and fit, count."""
    started = time.perf_counter()
    text = check_question(text)
    with guarded():
        grounder = grounder.about(text, [spelling_of(str(iri)) for iri in policy.pins.values()])
        given = [*given, *pinned(grounder.store, text, policy.pins)]
        analysis = analyse(grounder, text, policy.today, given)
        if given:
            kept = [
                r for r in analysis.readings if uses(r, given) and (not fits or fits(analysis, r))
            ]
            analysis = analysis._replace(readings=kept)
        result = _result(text, analysis, policy)
        if policy.explain:
            from graphqa.answering.explanation import explain

            result = replace(result, explanation=explain(text, analysis, policy.choice))
    return Response(replace(result, ms=elapsed(started)), analysis)


@contextmanager
def guarded() -> Iterator[None]:
    """Raise any fault as a `GraphQAError`, so that it does not end a batch, a shell or a server."""
    try:
        yield
    except GraphQAError:
        raise
    except Exception as error:
        raise BackendError(
            f"GraphQA failed on this question ({type(error).__name__}: {error}). "
            "Try other words, and please report it."
        ) from error


def elapsed(started: float) -> float:
    """The milliseconds since a reading of `time.perf_counter`."""
    return round(1e3 * (time.perf_counter() - started), 2)


def _result(text: str, analysis: Analysis, policy: Policy) -> Result:
    choice, calibration, count = policy.choice, policy.calibration, len(analysis.readings)
    if choice >= max(count, 1):
        raise InputError(
            f"There is no reading {choice}: the question has {count}, numbered from 0."
        )
    verdict = judge(analysis, calibration, choice)
    declined = Result(
        question=text,
        status="declined",
        confidence=round(float(verdict.confidence), _PLACES),
        reason=verdict.doubt or verdict.advice,
    )
    if not count:
        return declined
    reading, scene = analysis.readings[choice], analysis.scene
    links = links_of(text, analysis, reading)
    declined = replace(declined, links=links, notes=corrections(links) + _respellings(analysis))
    if policy.min_confidence > 0 and verdict.doubt:
        return declined
    table = scene.store.run(reading.query, scene.known)
    close = close_readings(analysis, choice, table.rows)
    lines = told_apart(analysis, close)
    unsure = declined.confidence < policy.min_confidence
    offered = [
        Alternative(
            choice=at,
            reading=lines[at],
            confidence=round(probability(signs_of(analysis, at), calibration), _PLACES),
            answers=answers_of(rows),
        )
        for at, rows in close.items()
        if at != choice or (unsure and len(close) > 1)
    ]
    if unsure:
        return replace(declined, alternatives=offered)
    return replace(
        declined,
        status="answered" if table.rows else "empty",
        answers=answers_of(table.rows),
        columns=column_names(scene.store, reading.query),
        reading=lines[choice],
        alternatives=offered,
        sparql=scene.store.sparql(reading.query),
        reason=None,
        notes=[
            *declined.notes,
            *_caveats(table.left_out, verdict.doubt),
            *passed_over(scene, reading),
        ],
    )


def _respellings(analysis: Analysis) -> list[str]:
    return [f'Read "{token.text}" as "{token.word}".' for token in analysis.respelled]


def _caveats(left_out: int, doubt: str) -> list[str]:
    caveats = [f"Answered despite a doubt: {doubt}"] if doubt else []
    if left_out:
        values = "1 value that is" if left_out == 1 else f"{left_out:,} values that are"
        caveats.append(f"Left out {values} not of the same kind as the rest.")
    return caveats
