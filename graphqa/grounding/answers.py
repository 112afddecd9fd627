"""Finish groundings of a single target as queries: a list, a count, an aggregate or a yes/no."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphqa.graphs.phrases import AGGREGATES, Phrase, Request
from graphqa.graphs.query import Among, Ask, Best, Compare, Function, Measure, Node, Query, Select
from graphqa.grounding.categories import categories
from graphqa.grounding.clues import asks
from graphqa.grounding.gauges import ORDERED, scale_of
from graphqa.grounding.partials import Partial, as_conditions, is_category
from graphqa.grounding.routes import exits
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of
from graphqa.store.interface import Kind, Terms

_SIZES = ((0, "none"), (1, "one"), (3, "a few"), (20, "several"), (200, "many"))
_DESCRIBED = 12
_LABELLED = 0.75
_REPEATS = 3.0
"""About what a grounding will lose if its answer is only a name from the question."""
PRIORS.update(
    {
        "answer: only repeats a name": -3.0,
        "answer: has no name": -1.5,
        "answer: only what has the name": -1.0,
        "answer: a class suits who": 1.2,
        "answer: a class suits where": 1.2,
        "answer: a class suits its noun": 0.8,
        "answer: its label suits its noun": 0.3,
        "answer: its noun is unexplained": -0.5,
        "answer: very many": -0.5,
        "answer: counts things": 1.5,
        "answer: counts numbers": -0.5,
        "answer: one number for a count": 1.5,
        "answer: several numbers for a count": 0.3,
        "answer: a sum for a count": 1.0,
        "answer: an aggregate": 1.5,
        "answer: an aggregate that a label explains": -2.0,
        "answer: an unasked sum": -1.0,
        "answer: describes a thing": 5.0,
        "yes or no: true": 0.5,
        "yes or no: of another sort": -2.0,
        "yes or no: about a name alone": -2.0,
    }
)


class Candidate(NamedTuple):
    """A whole query. `terms` holds its answers, if they are a plain list."""

    query: Query
    support: Support
    terms: Terms | None = None


def answers(scene: Scene, request: Request) -> Iterator[Candidate]:
    """The queries for a request with one column."""
    (phrase,) = request.columns
    if request.polar:
        yield from _polar(scene, phrase)
        return
    loose = [mark for mark in request.marks if mark.kind in AGGREGATES]
    loose += [mark for link in phrase.links if (mark := link.child.mark(*AGGREGATES[1:]))]
    phrase = phrase._replace(marks=(*phrase.marks, *loose))
    slack = scene.slack * (1 if scene.weights.large else 1.5)
    for partial in scene.ground(phrase):
        scene.leader = max(scene.leader, partial.support.total - _REPEATS * _is_name(partial))
        if partial.support.total < scene.leader - slack and not phrase.mark("about"):
            break
        support = partial.support + _typical(scene, phrase, partial)
        yield from _aggregated(scene, phrase, partial, support)
        if _is_summed(scene, phrase, partial):
            continue
        if phrase.mark("about") and _is_name(partial):
            yield _described(scene, partial)
        kind, size = scene.kind(partial.like), len(partial.terms)
        notes = ["answer: only repeats a name"] * _is_name(partial)
        if kind is Kind.MEDIATOR and not _is_named_class(scene, phrase, partial):
            notes.append("answer: has no name")
        if _is_found_by_name(scene, partial):
            notes.append("answer: only what has the name")
        spent = 0
        coded = partial.hop and scene.weights.targets.identifying[partial.hop.path[-1]]
        if phrase.mark("count") and kind is Kind.NUMBER and not (coded and size > 1):
            spent = mask_of([mark.word for mark in phrase.marks if mark.kind == "count"])
            notes.append(f"answer: {'one number' if size < 2 else 'several numbers'} for a count")
        bucket = next((name for most, name in _SIZES if size <= most), "very many")
        plural = bool(phrase.nouns) and scene.wording.is_plural(phrase.nouns[-1])
        number = "plural" if plural else "singular" if phrase.nouns else asks(phrase)
        notes += [f"answer: {bucket}", f"answer: {bucket} for a {number}"]
        yield Candidate(
            Select(partial.node), support + scene.note(*notes, spends=spent), partial.terms
        )


def _is_summed(scene: Scene, phrase: Phrase, partial: Partial) -> bool:
    """Whether this is "the total of the invoices", a sum even if each has a "total" itself."""
    mark = phrase.mark("sum")
    if not mark or partial.support.cover[mark.word.start] <= _LABELLED:
        return False
    plural = any(map(scene.wording.is_plural, phrase.nouns[-1:]))
    if (plural and not mark.word.lemma.endswith(" of")) or any(
        p.mark("each") for p in phrase.walk()
    ):
        return False
    return scene.kind(partial.like) is Kind.NUMBER and len(scene.terms(partial.owner()[0])) > 1


def _is_named_class(scene: Scene, phrase: Phrase, partial: Partial) -> bool:
    """Whether the phrase asks for just this sort of thing, as "orders" or "flights" do."""
    shares = scene.shares(partial.like)
    return any(c.number in shares and c.match > 0.85 for c in categories(scene, phrase))


def _is_name(partial: Partial) -> bool:
    """Whether the answer is no more than a thing that the question names."""
    if len(partial.terms) == 1:
        named = any(partial.terms[0] in m.terms[:1] for m in partial.support.mentions)
        return named and not isinstance(partial.node[-1], Best)
    return isinstance(partial.node[0], Among) and len(partial.terms) == len(partial.like)


def _is_found_by_name(scene: Scene, partial: Partial) -> bool:
    """Whether the answer is the thing that a name in the question is a value of."""
    if not partial.hop or partial.node[1:] or partial.hop.path[1:] or partial.hop.base.hop:
        return False
    named = bool(partial.hop.base.support.mentions) and len(partial.terms) == 1
    return (
        named
        and scene.kind(partial.hop.base.like) is Kind.TEXT
        and not is_category(scene, partial.hop.path[0] ^ 1)
    )


def _typical(scene: Scene, phrase: Phrase, partial: Partial) -> Support:
    """How well the sort of the answers suits the way that they were asked for."""
    wanted = asks(phrase)
    noun = phrase.nouns[-1] if phrase.nouns else None
    features = {f"answer: a {scene.kind(partial.like).name.lower()} for {wanted}": 1.0}
    if noun and (1 << noun.start) & scene.wording.content:
        features["answer: its noun is unexplained"] = 1 - float(partial.support.cover[noun.start])
    if partial.hop and partial.support.mentions:
        topic = partial.support.mentions[0].terms[0]
        features["answer: holds the topic"] = float(
            len(partial.terms) < 50 and topic in partial.terms
        )
    if noun and partial.hop:
        last = np.array(partial.hop.path[-1:], np.int32)
        features["answer: its label suits its noun"] = float(
            scene.wording.bearings(last).covered[0, noun.start]
        )
    key = "sort", id(partial.like), noun, wanted
    return scene.weigh(features) + scene.once(key, lambda: _sort(scene, phrase, partial.like))


def _sort(scene: Scene, phrase: Phrase, like: Terms) -> Support:
    """How well the classes of the answers suit the noun and the question word."""
    shares, sizes = scene.shares(like), scene.store.classes.sizes
    if not shares:
        return scene.note()
    wanted, noun = asks(phrase), phrase.nouns[-1] if phrase.nouns else None
    common = sorted((c for c, share in shares.items() if share > 0.6), key=lambda c: -sizes[c])
    elements = np.array(common or list(shares), np.int32) + len(scene.store.steps.kinds)
    bearing = scene.wording.bearings(elements)
    covers = np.maximum(bearing.covered, bearing.meant).max(axis=0)
    features = {"answer: a class is like the question": bearing.label.max()}
    words = [mark.word for mark in phrase.marks if mark.kind in ("who", "where")]
    for name, word in zip(("its noun", wanted), (noun, *words[:1]), strict=False):
        if word:
            features[f"answer: a class suits {name}"] = covers[word.start]
    cues = (f"{wanted}?", f"{noun.lemma}?") if noun else (f"{wanted}?", f"{wanted} alone?")
    pairs = tuple([(cues, element) for element in elements[: min(len(common), 3)].tolist()])
    return scene.weigh({name: float(value) for name, value in features.items()}, pairs)


def _aggregated(
    scene: Scene, phrase: Phrase, partial: Partial, support: Support
) -> Iterator[Candidate]:
    kind = scene.kind(partial.like)
    things, attribute = partial.owner()

    def whole(function: Function, note: str, spent: int) -> Candidate:
        measure = Measure(function, attribute, None, things, scale_of(kind))
        if function is Function.COUNT:
            measure = Measure(function, (), None, partial.node)
        return Candidate(Select(None, (measure,)), support + scene.note(note, spends=spent))

    several = kind is Kind.NUMBER and len(scene.terms(things)) > 1
    for mark in phrase.marks:
        spent = mask_of([other.word for other in phrase.marks if other.kind == mark.kind])
        if mark.kind == "count":
            note = "answer: counts numbers" if kind is Kind.NUMBER else "answer: counts things"
            if not _is_name(partial) or len(partial.terms) > 1:
                yield whole(Function.COUNT, note, spent)
            if several and not (attribute and scene.weights.targets.identifying[attribute[-1]]):
                yield whole(Function.SUM, "answer: a sum for a count", spent)
        elif mark.kind in AGGREGATES and (
            kind is Kind.NUMBER or (kind in ORDERED and mark.kind[0] == "m")
        ):
            taken = support.cover[mark.word.start] > _LABELLED and not _is_summed(
                scene, phrase, partial
            )
            explained = " that a label explains" * bool(taken)
            spent |= mask_of([other.word for other in phrase.marks if other.kind == "count"])
            yield whole(Function(mark.kind), "answer: an aggregate" + explained, spent)
    if several and not phrase.mark(*AGGREGATES) and partial.support.mentions:
        yield whole(Function.SUM, "answer: an unasked sum", 0)


def _described(scene: Scene, partial: Partial) -> Candidate:
    """One row of what is known about a thing: the properties that have a single value."""
    routes, steps = exits(scene, partial.like), scene.store.steps
    single = (routes.first < 0) & (routes.counts == 1) & (routes.kinds != Kind.MEDIATOR)
    found = [s for s in routes.last[single].tolist() if not (steps.naming[s] or steps.backwards[s])]
    found.sort(key=lambda step: -int(steps.facts[step]))
    columns = (Measure(), *(Measure(attribute=(step,)) for step in found[:_DESCRIBED]))
    return Candidate(
        Select(partial.node, columns), partial.support + scene.note("answer: describes a thing")
    )


def _some(scene: Scene, partial: Partial) -> Node:
    """To have a stock or a discount of zero is to have none."""
    if not partial.hop or partial.node[1:] or scene.kind(partial.like) is not Kind.NUMBER:
        return partial.node
    node = (*partial.node, Compare(Measure(), "!=", 0.0))
    return node if len(scene.terms(node)) < len(partial.terms) else partial.node


def _polar(scene: Scene, phrase: Phrase) -> Iterator[Candidate]:
    """Whether the phrase has any member, or whether its name is one of what the rest describes."""
    for partial in scene.ground(phrase)[: scene.beam]:
        notes = ["yes or no: true"] * bool(len(partial.terms))
        if isinstance(partial.node[0], Among) and len(partial.node) == 1:
            notes.append("yes or no: about a name alone")
        yield Candidate(Ask(_some(scene, partial)), partial.support + scene.note(*notes))
    if not phrase.name:
        return
    equates = any(link.far == "same" for link in phrase.links)
    for subject in scene.ground(Phrase(name=phrase.name))[:3]:
        sorts = scene.shares(subject.like).keys()
        for partial in scene.ground(phrase._replace(name=None))[: scene.beam]:
            named = not equates and any(isinstance(part, Among) for part in partial.node)
            if named or partial.support.used & subject.support.used:
                continue
            node = (*subject.node, *as_conditions(partial.node))
            notes = ["yes or no: tests a name"]
            if len(scene.terms(node)):
                notes.append("yes or no: true")
            elif scene.kind(subject.like) != scene.kind(partial.like) or (
                sorts
                and (partial.hop or partial.support.mentions)
                and sorts.isdisjoint(scene.shares(partial.like))
            ):
                notes.append("yes or no: of another sort")
            yield Candidate(Ask(node), subject.support + partial.support + scene.note(*notes))
