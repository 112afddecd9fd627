"""`GraphQA`: a knowledge base and a model, ready for questions."""

from __future__ import annotations

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Self

from graphqa.answering.batch import Setup, answer, work_through
from graphqa.answering.response import Policy, respond
from graphqa.answering.result import Result, failure
from graphqa.errors import InputError
from graphqa.evaluation.questions import Mistake, Question
from graphqa.grounding.glosses import Glosses
from graphqa.language.encoder import encode
from graphqa.learning.confidence import DEFAULT_CONFIDENCE
from graphqa.learning.model import Model, read_model
from graphqa.store.conventions import DEFAULT
from graphqa.store.knowledge_base import Origin, open_kb


class GraphQA:
    """Answers questions about one graph. It is safe to share between threads, and prints nothing.

    `kb` is a folder made by `graphqa load`, an RDF file, an `rdflib.Graph`, or an `Endpoint` or
    its URL, and `model` a file made by `graphqa train`. Both default to the bundled ones. `today`
    is the date that "last year" counts from, or a function that gives it. `progress` is told each
    stage of any indexing.
    """

    def __init__(
        self,
        kb: Origin = None,
        model: str | os.PathLike[str] | Model | None = None,
        *,
        vocabulary: str | os.PathLike[str] | None = None,
        min_confidence: float = DEFAULT_CONFIDENCE,
        today: datetime.date | Callable[[], datetime.date] | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        if not isinstance(model, str | os.PathLike | Model | None):
            raise InputError(f"A model is the path of a file, not {type(model).__name__}.")
        self.model = model if isinstance(model, Model) else read_model(model)
        self.min_confidence = min_confidence
        self.today = today
        self._closed = False
        self.policy()  # Bad settings are refused before any indexing.
        words = None
        if vocabulary is not None:
            from graphqa.vocabulary import read_vocabulary

            words = read_vocabulary(vocabulary)
        with ExitStack() as holds:
            self.kb = holds.enter_context(
                open_kb(kb, words.conventions if words else DEFAULT, progress)
            )
            glosses = words.glosses(self.kb.store) if words else Glosses()
            grounder = self.model.grounder(self.kb.store, glosses)
            self.setup = Setup(grounder, self.kb.location, self.model, glosses)
            encode("")  # Loads the encoder, so that the first question is as quick as the rest.
            holds.pop_all()

    def ask(
        self,
        question: str,
        *,
        min_confidence: float | None = None,
        choice: int = 0,
        pins: Mapping[str, str] | None = None,
        explain: bool = False,
    ) -> Result:
        """Answer a question, or decline it. Raises `InputError` or `BackendError`.

        `choice` takes another reading, by the number that it has among a result's `alternatives`.
        Such a reading is not declined unless `min_confidence` is given too. `pins` says which IRI
        some words of the question stand for.
        """
        policy = self.policy(min_confidence, choice, pins, explain)
        return respond(self.setup.grounder, question, policy).result

    def ask_many(
        self,
        questions: Iterable[str | Question | Mistake],
        *,
        min_confidence: float | None = None,
        pins: Mapping[str, str] | None = None,
        explain: bool = False,
    ) -> Iterator[Result]:
        """A result for each question, in order, as it is ready. Many are spread over all cores.

        A question that fails gets the status "error". Plain texts are numbered from 1.
        """
        if isinstance(questions, str):
            raise InputError("ask_many takes a list of questions. For one question, use ask.")
        policy = self.policy(min_confidence, 0, pins, explain)
        entries = [
            entry if isinstance(entry, Question | Mistake) else Question(number, entry)
            for number, entry in enumerate(questions, 1)
        ]
        sound = [entry for entry in entries if isinstance(entry, Question)]
        return _merged(entries, work_through(self.setup, sound, answer, policy))

    def policy(
        self,
        min_confidence: float | None = None,
        choice: int = 0,
        pins: Mapping[str, str] | None = None,
        explain: bool = False,
    ) -> Policy:
        """The settings for a question asked now."""
        if self._closed:
            raise InputError("This GraphQA has been closed. Make a new one.")
        if min_confidence is None:
            min_confidence = 0.0 if choice else self.min_confidence
        today = self.today() if callable(self.today) else self.today or datetime.date.today()
        if isinstance(today, datetime.datetime):
            today = today.date()
        return Policy(self.model.calibration, today, min_confidence, choice, pins or {}, explain)

    def close(self) -> None:
        """Let go of the knowledge base's files."""
        self._closed = True
        self.kb.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _merged(entries: list[Question | Mistake], results: Iterator[Result]) -> Iterator[Result]:
    """The results, with an error in the place of each entry that could not be read."""
    for entry in entries:
        if isinstance(entry, Mistake):
            yield failure(entry.id, "", InputError(entry.message))
        else:
            yield next(results)
    yield from results  # There are no more, but running to the end lets the workers clean up.
