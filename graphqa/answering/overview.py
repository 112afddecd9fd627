"""What was found in a graph, as plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

import numpy as np

from graphqa.answering.suggestions import example_questions
from graphqa.graphs.query import Related, Step
from graphqa.store.interface import Kind, Store

if TYPE_CHECKING:
    from graphqa.answering.engine import GraphQA

_EXAMPLES = 8


class Class(TypedDict):
    label: str
    iri: str
    members: int


class Relation(TypedDict):
    label: str
    iri: str
    facts: int
    source: str
    """The class, or else the kind, of what it usually leaves."""
    target: str


class Mediator(TypedDict):
    """Nameless nodes that tie several facts together, by their class or by the way to them."""

    label: str
    iri: str
    nodes: int
    relations: list[str]


class Overview(TypedDict):
    """Each list of the schema has its largest entry first."""

    triples: int
    sources: list[str]
    sampled: bool
    """Whether every count is of no more than the summary of a large endpoint."""
    classes: list[Class]
    relations: list[Relation]
    name_properties: list[Relation]
    mediators: list[Mediator]
    examples: list[str]


def overview_of(engine: GraphQA) -> Overview:
    store = engine.kb.store
    steps, classes = store.steps, store.classes
    used = [s for s in (-steps.facts).argsort(kind="stable").tolist() if steps.facts[s]]
    stated = [step for step in used if not steps.backwards[step]]
    return Overview(
        triples=engine.kb.triples,
        sources=[source.path for source in engine.kb.sources],
        sampled=engine.kb.is_live,
        classes=[
            Class(label=classes.labels[c], iri=classes.keys[c], members=int(classes.sizes[c]))
            for c in (-classes.sizes).argsort(kind="stable").tolist()
        ],
        relations=[_relation(store, step) for step in stated if not steps.naming[step]],
        name_properties=[_relation(store, step) for step in stated if steps.naming[step]],
        mediators=_mediators(store, stated),
        examples=example_questions(engine, _EXAMPLES),
    )


def _relation(store: Store, step: Step) -> Relation:
    steps = store.steps
    return Relation(
        label=steps.labels[step],
        iri=steps.keys[step],
        facts=int(steps.facts[step]),
        source=_end(store, step ^ 1),
        target=_end(store, step),
    )


def _end(store: Store, step: Step) -> str:
    category = int(store.steps.targets[step])
    return (
        store.classes.labels[category]
        if category >= 0
        else Kind(store.steps.kinds[step]).name.lower()
    )


def _mediators(store: Store, stated: list[Step]) -> list[Mediator]:
    """One entry for each class of mediator, or for each way to mediators that have no class."""
    steps = store.steps
    entries: dict[int, Step] = {}
    for step in (*stated, *(step ^ 1 for step in stated)):
        category = int(steps.targets[step])
        if steps.kinds[step] == Kind.MEDIATOR and (category >= 0 or not steps.backwards[step]):
            entries.setdefault(category if category >= 0 else ~step, step)
    sets = store.select([(Related((step ^ 1,)),) for step in entries.values()], {})
    found = []
    for (category, step), nodes, ways in zip(entries.items(), sets, store.paths(sets), strict=True):
        own = np.unique(ways.first[ways.counts > 0]).tolist()
        table, at = (store.classes, category) if category >= 0 else (steps, step)
        labels = list(dict.fromkeys(steps.labels[way] for way in own))
        found.append(
            Mediator(label=table.labels[at], iri=table.keys[at], nodes=len(nodes), relations=labels)
        )
    return sorted(found, key=lambda mediator: -mediator["nodes"])
