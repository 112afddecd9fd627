"""`Conversation`: questions that lean on the turns before them."""

from __future__ import annotations

import json
import os
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from graphqa.answering.drafts import Draft
from graphqa.answering.engine import GraphQA
from graphqa.answering.explanation import explain, ranking
from graphqa.answering.followups import Before, complete, without_denial, without_lead_in
from graphqa.answering.pronouns import PRONOUNS, Unresolved, resolve
from graphqa.answering.referents import Referent, counted, referents_of
from graphqa.answering.response import Policy, check_question, elapsed, guarded, respond
from graphqa.answering.result import Explanation, Result, Rival
from graphqa.answering.turns import Turn, carried_over
from graphqa.errors import InputError
from graphqa.evaluation.questions import Mistake, read_entries
from graphqa.files import cause
from graphqa.grounding.candidates import Analysis, Grounder, Reading, analyse
from graphqa.language.tokens import tokenize

_REMEMBERED = 5
"""How many turns back a pronoun can reach."""


class Conversation:
    """One user's turns with an engine, which any number of conversations may share.

    talk = Conversation(GraphQA())
    talk.ask("Who directed Titanic?")
    talk.ask("Where was he born?")
    """

    def __init__(self, engine: GraphQA) -> None:
        self.engine = engine
        self._turns: deque[Turn] = deque(maxlen=_REMEMBERED)
        self._lock = threading.Lock()

    def ask(
        self,
        question: str,
        *,
        min_confidence: float | None = None,
        pins: Mapping[str, str] | None = None,
        explain: bool = False,
    ) -> Result:
        """As `GraphQA.ask`. A follow-up is first written out in full, as a note shows."""
        started = time.perf_counter()
        policy = self.engine.policy(min_confidence, 0, pins, explain)
        typed = check_question(question)
        with self._lock:
            try:
                with guarded():
                    grounder, draft = self._in_full(typed, policy)
            except Unresolved as doubt:
                result = Result(question=typed, status="declined", reason=str(doubt))
            else:
                self._turns.append(self._turn(grounder, typed, draft, policy))
                result = self._turns[-1].result
        return replace(result, ms=elapsed(started))

    @property
    def last(self) -> Result:
        """The result of the last question that was read."""
        return self._last().result

    def readings(self, limit: int = 10) -> list[Rival]:
        """The best readings of the last question, each with the number to `pick` it by."""
        return ranking(self._last().analysis, limit)

    def pick(self, choice: int) -> Result:
        """Answer the last question by another reading, which later turns then follow."""
        with self._lock:
            last = self._last()
            policy = replace(last.policy, choice=choice, min_confidence=0.0)
            self._turns[-1] = self._turn(last.grounder, last.typed, last.draft, policy)
            return self._turns[-1].result

    def explain(self) -> Explanation:
        """The explanation of the last result."""
        last = self._last()
        with guarded():
            return explain(last.draft.text, last.analysis, last.policy.choice)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Add the last question and its answers to a file of JSON Lines, for `graphqa train`."""
        last = self._last()
        if last.result.status == "declined":
            raise InputError("The last question was declined. Pick its right reading first.")
        if last.draft.groups():
            raise InputError("The last question leans on an earlier answer. Ask it in full first.")
        example = {"question": last.draft.text, "answers": last.result.answers}
        _append(Path(path), json.dumps(example | {"sparql": last.result.sparql}))

    def reset(self) -> None:
        """Forget the turns so far."""
        with self._lock:
            self._turns.clear()

    def _last(self) -> Turn:
        if not self._turns:
            raise InputError("No question has been asked yet. Ask one first.")
        return self._turns[-1]

    def _turn(self, grounder: Grounder, typed: str, draft: Draft, policy: Policy) -> Turn:
        wholes = [anchor.terms for anchor in draft.anchors if anchor.whole]
        fits = partial(_is_part, wholes[0]) if wholes else None
        result, analysis = respond(grounder, draft.text, policy, draft.mentions(), fits)
        referents = []
        if analysis.readings:
            referents = referents_of(result, analysis, analysis.readings[policy.choice])
        if draft.text not in (typed, without_lead_in(typed)):
            result = replace(result, notes=[f'Asked as "{draft.shown()}"', *result.notes])
        result = replace(result, question=typed)
        return Turn(grounder, typed, draft, policy, result, analysis, referents)

    def _in_full(self, typed: str, policy: Policy) -> tuple[Grounder, Draft]:
        grounder = self.engine.setup.grounder
        fragment = without_lead_in(typed)
        text = fragment or typed
        pointing = not PRONOUNS.isdisjoint(token.word for token in tokenize(text))
        if not (fragment or pointing):
            return grounder, Draft(text)
        grounder, turns = carried_over(grounder, text, policy, self._turns)
        seen = analyse(grounder, text, policy.today)
        draft = resolve(Draft(text), seen, self._referents(turns))
        read = [turn for turn in turns if turn.analysis.readings]
        if not fragment or draft.anchors or not read:
            return grounder, draft
        last = read[-1]
        reading, part = last.analysis.readings[last.policy.choice], without_denial(fragment)
        if part != fragment:
            seen = analyse(grounder, part, policy.today)
        before = Before(last.draft, last.analysis, reading, negate=part != fragment)
        return grounder, complete(part, seen, before, policy.today)

    @staticmethod
    def _referents(turns: Sequence[Turn]) -> list[Referent]:
        """Latest first, back to any turn that found no thing: a pronoun may mean that very one."""
        known = []
        for turn in reversed(turns):
            known += turn.referents
            adverbial = turn.analysis.tokens[0].word in ("where", "when", "how")
            if not (turn.result.answers or (turn.result.status == "empty" and adverbial)):
                break
        return known


def _is_part(whole: tuple[int, ...], analysis: Analysis, reading: Reading) -> bool:
    """Whether a reading lists, or counts, nothing but some of these terms."""
    terms = counted(analysis, reading)
    terms = reading.terms if terms is None else terms
    return terms is not None and bool(np.isin(terms, whole).all())


def _append(path: Path, line: str) -> None:
    if path.suffix != ".jsonl":
        raise InputError(
            f"{path}: examples are saved as JSON Lines. Use a name that ends in .jsonl."
        )
    entries = read_entries(path, may_be_empty=True) if path.exists() else []
    if any(isinstance(entry, Mistake) for entry in entries):
        raise InputError(f"{path} holds something other than questions. Choose another name.")
    try:
        with path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(gap + line.encode() + b"\n")
    except OSError as error:
        raise InputError(f"{path}: {cause(error)}. Choose another place.") from error
