"""Example questions, made from a graph's own schema and facts, and checked by asking them."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphqa.answering.english import Form, conjugate, indefinite, pluralise
from graphqa.answering.readings import reading_line
from graphqa.answering.response import Policy, respond
from graphqa.answering.result import answers_of
from graphqa.answering.steps import class_noun, worded
from graphqa.answering.terms import number_text
from graphqa.graphs.query import (
    Among,
    Ask,
    Best,
    Compare,
    Function,
    IsA,
    Measure,
    Query,
    Related,
    Select,
    Step,
    Term,
)
from graphqa.grounding.candidates import Grounder
from graphqa.language.forms import known_forms
from graphqa.learning.confidence import DEFAULT_CONFIDENCE
from graphqa.store.interface import Entity, Kind, Store, Terms

if TYPE_CHECKING:
    from graphqa.answering.engine import GraphQA

_CLASSES, _FACTS = 16, 24
_VAGUE = 4
"""A class that holds more classes than this, such as "thing", makes dull questions."""
_TRIES = 4
"""How many drafts may be asked for each example that is wanted."""
_LONGEST_NAME, _LONGEST_LABEL, _LONGEST_LIST = 40, 3, 200
_CODES = frozenset(["id", "code", "number", "no", "key", "latitude", "longitude", "year"])


class _Draft(NamedTuple):
    text: str
    query: Query


class _Fact(NamedTuple):
    """Something true of a well-connected member of a class."""

    category: int
    noun: str
    thing: Term
    name: str
    step: Step
    form: Form
    label: str
    value: Term


def example_questions(engine: GraphQA | Grounder, limit: int) -> list[str]:
    """Up to `limit` questions of varied kinds that are answered with the intended query."""
    if isinstance(engine, Grounder):
        grounder, policy = engine, Policy({}, datetime.date.today(), DEFAULT_CONFIDENCE)
    else:
        grounder, policy = engine.setup.grounder, engine.policy()
    store = grounder.store

    def works(draft: _Draft) -> bool:
        rows = store.run(draft.query, {}).rows
        if not 0 < len(rows) <= _LONGEST_LIST:
            return False
        result = respond(grounder, draft.text, policy).result
        meant = "answered", reading_line(store, draft.query), answers_of(rows)
        return (result.status, result.reading, result.answers) == meant

    facts = list(_facts(store))
    found: list[str] = []
    tried: set[str] = set()
    for _ in range(limit):
        for template in _TEMPLATES:
            drafts = ((fact, template(store, fact)) for fact in facts)
            fresh = ((fact, draft) for fact, draft in drafts if draft and draft.text not in tried)
            for fact, draft in islice(fresh, 3):
                if len(found) == limit or len(tried) == _TRIES * limit:
                    return found
                tried.add(draft.text)
                if works(draft):
                    found.append(draft.text)
                    facts.sort(key=lambda f: (f.step == fact.step, f.category == fact.category))
                    break
    return found


def _facts(store: Store) -> Iterator[_Fact]:
    """Facts about the classes that the graph says most about, taken from each in turn."""
    steps = store.steps
    owners = steps.targets[np.arange(len(steps.targets)) ^ 1]
    told = (owners >= 0) & ~steps.backwards & ~steps.naming
    weights = np.bincount(owners[told], np.sqrt(steps.facts[told]), len(store.classes.sizes))
    ranked = np.lexsort((-store.classes.sizes, -weights))[: 3 * _CLASSES].tolist()
    sets = store.select([(IsA(category),) for category in ranked], {})
    wider = [{c for c, share in found.items() if share > 0.9} for found in store.memberships(sets)]
    abouts = (
        list(_about(store, category, members, classes))
        for category, members, classes in zip(ranked, sets, wider, strict=True)
        if sum(category in others for others in wider) <= _VAGUE
    )
    lists = islice(filter(None, abouts), _CLASSES)
    return (fact for turn in zip_longest(*lists) for fact in turn if fact)


def _about(store: Store, category: int, members: Terms, wider: set[int]) -> Iterator[_Fact]:
    """A member's facts, those peculiar to its class first. The very busiest are often odd."""
    steps = store.steps
    thing = members[(-store.degrees(members)).argsort(kind="stable")[[len(members) // 100]]]
    name, noun = _name(store, int(thing[0])), class_noun(store, category)
    if not (name and _is_plain(noun)):
        return
    (paths,) = store.paths([thing])
    own = paths.first[(paths.second < 0) & (paths.counts > 0)].tolist()
    own = [step for step in own if steps.targets[step ^ 1] in (*wider, -1)]
    own.sort(key=lambda step: (steps.targets[step ^ 1] != category, -steps.facts[step]))
    for step in own[:_FACTS]:
        (form, label), forwards = worded(store, step)
        if forwards and _is_plain(label) and not steps.naming[step]:
            (values,) = store.follow([(thing, (step,))])
            if len(values) == 1 or form is not Form.NOUN:
                yield _Fact(category, noun, int(thing[0]), name, step, form, label, int(values[0]))


def _name(store: Store, term: Term) -> str | None:
    (cell,) = store.cells([term])
    label = cell.label if isinstance(cell, Entity) else None
    return label if label and len(label) <= _LONGEST_NAME and label.isprintable() else None


def _is_plain(label: str) -> bool:
    words = label.split()
    plain = all(known_forms(word) or word in ("of", "in", "to", "by") for word in words)
    return plain and 0 < len(words) <= _LONGEST_LABEL


def _is_noun(fact: _Fact) -> bool:
    words = fact.label.split()
    return fact.form is Form.NOUN and words[0] != "in" and "noun" in known_forms(words[-1])


def _is_quantity(store: Store, fact: _Fact) -> bool:
    numeric = store.steps.kinds[fact.step] == Kind.NUMBER
    return numeric and _is_noun(fact) and _CODES.isdisjoint(fact.label.split())


def _attribute(store: Store, fact: _Fact) -> _Draft | None:
    if not _is_noun(fact) or store.steps.kinds[fact.step] in (Kind.MEDIATOR, Kind.BOOLEAN):
        return None
    node = (Related((fact.step ^ 1,), (Among((fact.thing,)),)),)
    return _Draft(f"What is the {fact.label} of {fact.name}?", Select(node))


def _listing(store: Store, fact: _Fact) -> _Draft | None:
    value = _name(store, fact.value)
    if not value or (fact.form is Form.NOUN and not _is_noun(fact)):
        return None
    said = {
        Form.NOUN: f"have {value} as their {fact.label}",
        Form.VERB: f"{conjugate(fact.label, True)} {value}",
        Form.STATE: f"are {fact.label} {value}",
    }[fact.form]
    node = IsA(fact.category), Related((fact.step,), (Among((fact.value,)),))
    return _Draft(f"Which {pluralise(fact.noun)} {said}?", Select(node))


def _count(store: Store, fact: _Fact) -> _Draft | None:
    if store.classes.sizes[fact.category] < 2 or pluralise(fact.noun) == fact.noun:
        return None
    count = Measure(Function.COUNT, (), None, (IsA(fact.category),))
    return _Draft(f"How many {pluralise(fact.noun)} are there?", Select(None, (count,)))


def _superlative(store: Store, fact: _Fact) -> _Draft | None:
    if not _is_quantity(store, fact):
        return None
    node = IsA(fact.category), Best(Measure(attribute=(fact.step,)))
    return _Draft(f"Which {fact.noun} has the highest {fact.label}?", Select(node))


def _comparison(store: Store, fact: _Fact) -> _Draft | None:
    (value,) = store.cells([fact.value])
    if not (_is_quantity(store, fact) and isinstance(value, int | float) and value > 1):
        return None
    bound = float(f"{0.6 * value:.1g}")
    text = f"Which {pluralise(fact.noun)} have {indefinite(fact.label)} over {number_text(bound)}?"
    test = Compare(Measure(attribute=(fact.step,)), ">", bound)
    return _Draft(text, Select((IsA(fact.category), test)))


def _average(store: Store, fact: _Fact) -> _Draft | None:
    if not _is_quantity(store, fact):
        return None
    mean = Measure(Function.AVERAGE, (fact.step,), None, (IsA(fact.category),))
    text = f"What is the average {fact.label} of all {pluralise(fact.noun)}?"
    return _Draft(text, Select(None, (mean,)))


def _polar(store: Store, fact: _Fact) -> _Draft | None:
    if not (_is_noun(fact) and (value := _name(store, fact.value))):
        return None
    node = Among((fact.value,)), Related((fact.step ^ 1,), (Among((fact.thing,)),))
    return _Draft(f"Is {value} the {fact.label} of {fact.name}?", Ask(node))


_TEMPLATES: tuple[Callable[[Store, _Fact], _Draft | None], ...] = (
    _attribute,
    _listing,
    _superlative,
    _count,
    _comparison,
    _polar,
    _average,
)
