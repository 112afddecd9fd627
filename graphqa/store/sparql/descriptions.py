"""Facts that single out a term which no query can name, such as a blank node."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from graphqa.graphs.query import Among, Condition, IsA, Node, Not, Related, Term
from graphqa.store.arrays import contains, distinct, sample
from graphqa.store.evaluate.nodes import Evaluator
from graphqa.store.index import Index
from graphqa.store.sparql.tokens import can_spell

_DEPTH = 3
_NEIGHBOURS = 50
_TRIES = 2000


def some_fact(index: Index, term: Term) -> Condition | None:
    """A condition that lists `term`, with as few others as is easy to find."""
    return next(_facts(index, term, 0), None)


def describe(evaluator: Evaluator, term: Term, companions: tuple[Term, ...]) -> Node:
    """A node that no other blank node satisfies, unless it is among `companions`.

    Its name comes first, then other facts, then facts about its neighbours, then facts that only
    its rivals have. Blank nodes that agree on all that cannot be told apart by any query.
    """
    index = evaluator.index
    first = some_fact(index, term)
    if first is None:
        return ()
    rivals = evaluator.terms((first,))
    if index.spell(term).startswith("_:"):
        rivals = rivals[rivals >= bisect_left(range(len(index)), "_:", key=index.spell)]
    rivals = rivals[~contains(distinct(np.array(companions, np.int32)), rivals)]
    alone = np.array([term], np.int32)
    denials = (Not((fact,)) for rival in rivals.tolist() for fact in _all_facts(index, rival))
    conditions = [first]
    for condition in chain(_all_facts(index, term), islice(denials, _TRIES)):
        if not len(rivals):
            break
        fewer = evaluator.keep(rivals, (condition,))
        if len(fewer) < len(rivals) and len(evaluator.keep(alone, (condition,))):
            conditions.append(condition)
            rivals = fewer
    return tuple(conditions)


def _all_facts(index: Index, term: Term) -> Iterator[Condition]:
    return islice((fact for depth in range(_DEPTH) for fact in _facts(index, term, depth)), _TRIES)


def _facts(index: Index, term: Term, depth: int) -> Iterator[Condition]:
    """What is true of the terms that are `depth` unnameable terms away, the most telling first."""
    alone = np.array([term], np.int32)
    steps: list[int] = index.exit_steps[index.exits(alone)[1]].tolist()
    edges = [
        (step, end)
        for step in steps
        for end in sample(index.neighbours(term, step), _NEIGHBOURS).tolist()
    ]
    edges.sort(key=lambda e: (not index.steps.naming[e[0]], len(index.neighbours(e[1], e[0] ^ 1))))
    for step, end in edges:
        if can_spell(index.spell(end)):
            if not depth:
                yield Related((step,), (Among((end,)),))
        elif depth:
            yield from (Related((step,), (fact,)) for fact in _facts(index, end, depth - 1))
    if not depth:
        yield from map(IsA, index.categories(alone).tolist())
        yield from (Related((step,)) for step in steps)
