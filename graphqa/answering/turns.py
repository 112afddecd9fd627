"""The turns of a conversation, and how they are carried over where each has a store of its own."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from graphqa.answering.drafts import Draft
from graphqa.answering.referents import Referent
from graphqa.answering.response import Policy
from graphqa.answering.result import Result, cells_of
from graphqa.grounding.candidates import Analysis, Grounder, Reading
from graphqa.store.index import Index
from graphqa.store.interface import Store
from graphqa.store.local import LocalStore
from graphqa.store.spelling import spelling_of


class Turn(NamedTuple):
    grounder: Grounder
    typed: str
    draft: Draft
    policy: Policy
    result: Result
    analysis: Analysis
    referents: list[Referent]


def carried_over(
    grounder: Grounder, text: str, policy: Policy, turns: Sequence[Turn]
) -> tuple[Grounder, list[Turn]]:
    """One grounder for a follow-up and for the turns before it, and those turns in its terms.

    An answer that cannot be carried over whole is forgotten, and so is all that came before it.
    """
    if grounder.focus is None or not turns:
        return grounder, list(turns)
    kept = [spelling_of(str(iri)) for iri in policy.pins.values()]
    for turn in reversed(turns):
        spell = _index(turn.analysis.scene.store).spell
        kept += [spell(term) for referent in turn.referents for term in referent.terms]
    grounder = grounder.about(f"{turns[-1].draft.text} {text}", list(dict.fromkeys(kept)))
    carried: list[Turn] = []
    for turn in turns:
        moved = _moved(turn, _index(grounder.store))
        whole = len(moved.referents) == len(turn.referents)
        carried = [*carried, moved] if whole else [moved]
    return grounder, carried


def _moved(turn: Turn, index: Index) -> Turn:
    spell = _index(turn.analysis.scene.store).spell

    def move(terms: Sequence[int]) -> tuple[int, ...]:
        found = (index.term(spell(term)) for term in terms)
        return tuple(sorted(term for term in found if term is not None))

    def reread(reading: Reading) -> Reading:
        support = copy(reading.support)
        support.mentions = tuple(m._replace(terms=move(m.terms)) for m in support.mentions)
        return reading._replace(support=support)

    firsts = [cells_of(answer)[0] for answer in turn.result.answers]
    answered = firsts[0] if firsts and isinstance(firsts[0], int) else len(set(map(str, firsts)))
    referents = [
        one._replace(terms=terms)
        for one in turn.referents
        if len(terms := move(one.terms)) == (answered if one.answered else len(one.terms))
    ]
    anchors = tuple(anchor._replace(terms=move(anchor.terms)) for anchor in turn.draft.anchors)
    readings = list(map(reread, turn.analysis.readings[: turn.policy.choice + 1]))
    return turn._replace(
        draft=replace(turn.draft, anchors=anchors),
        analysis=turn.analysis._replace(readings=readings),
        referents=referents,
    )


def _index(store: Store) -> Index:
    assert isinstance(store, LocalStore)
    return store.index
