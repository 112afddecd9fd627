"""The conditions that could ground a link at one site of a partial."""

from collections.abc import Iterator
from itertools import product
from typing import Literal

from graphqa.ccg.logic import Word
from graphqa.graphs.phrases import RANKS, Link, Phrase
from graphqa.graphs.query import (
    AnyOf,
    Best,
    Compare,
    Function,
    Matches,
    Measure,
    Not,
    Related,
    reverse,
)
from graphqa.grounding.clues import attribute_clue, head_words, link_clue
from graphqa.grounding.comparisons import compared, negated, ranked, tests_of, untested
from graphqa.grounding.flags import flagged
from graphqa.grounding.gauges import (
    ORDERED,
    Gauge,
    attributes,
    bridges,
    is_timelike,
    linked,
    scale_of,
)
from graphqa.grounding.mentions import likelihood
from graphqa.grounding.moves import detour
from graphqa.grounding.partials import Option, Partial, Site, as_conditions, is_vacuous
from graphqa.grounding.periods import during
from graphqa.grounding.routes import WEAKEST_MATCH, exits
from graphqa.grounding.scene import Scene
from graphqa.grounding.seeds import any_of_them, children, says_both
from graphqa.grounding.support import Support, best
from graphqa.grounding.taught import taught_routes
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of
from graphqa.store.interface import Kind

_OMISSION = 1.5
"""About what it costs to leave out a sure name."""
_LEAST_GAIN = 2.7
"""With the slack, about what a path to a name costs."""
_PLACES: dict[str, Literal["contains", "starts", "ends"]] = {
    "contains": "contains",
    "starts": "starts",
    "ends": "ends",
}
PRIORS.update(
    {
        "negates": 2.0,
        "measure: count of a plural": 0.7,
        "measure: count of a singular": -0.7,
        "joins by or": 1.0,
        "is the same as": -0.2,
        "is the same as another sort": -2.0,
        "only": 1.0,
        "all of them": -0.5,
        "lasts through the date": 0.3,
        "matches text": 0.0,
        "measure: the value itself": 0.3,
    }
)


def options(
    scene: Scene, site: Site, phrase: Phrase, links: tuple[Link, ...], before: Support
) -> list[Option]:
    """The best ways to ground a link, or several that are joined by "or"."""
    each = [_signed(scene, site, phrase, link, before) for link in links]
    if len(links) == 1:
        return each[0]
    joined = []
    for parts in product(*(found[:2] for found in each[:4])):
        support = sum(
            (part.support for part in parts),
            scene.note("joins by or", spends=scene.wording.disjunctions),
        )
        joined.append(Option((AnyOf(tuple([part.conditions for part in parts])),), support))
    return best(joined, 2) if len(links) <= 4 else []


def own_gauges(
    scene: Scene, site: Site, phrase: Phrase, link: Link, before: Support
) -> list[Gauge]:
    """What a comparison or a rank could measure when it is said of the phrase itself."""
    head = [*link.words, *link.child.nouns, *link.child.adjectives, *phrase.adjectives]
    kind = scene.kind(site.like)
    if kind in ORDERED:
        return [Gauge(Measure(scale=scale_of(kind)), scene.note("measure: the value itself"))]
    clue = attribute_clue("measure", head)
    return attributes(scene, site, clue, before, ORDERED, 3)


def _signed(scene: Scene, site: Site, phrase: Phrase, link: Link, before: Support) -> list[Option]:
    found = _positive(scene, site, phrase, link, before)
    kept = best((o for o in found if not o.support.used & before.used), 3)
    if link.negated or link.either:
        kept = [option for option in kept if not isinstance(option.conditions[-1], Best)]
    return [negated(scene, option) for option in kept] if link.negated else kept


def _positive(
    scene: Scene, site: Site, phrase: Phrase, link: Link, before: Support
) -> Iterator[Option]:
    child = link.child
    if link.operator in _PLACES:
        yield from _matching(scene, site, link, Link(Phrase()), before)
    elif link.operator:
        ends = [k for k in phrase.links if k.operator and k.words == link.words]  # of "between"
        tests = [test._replace(negated=False) for test in ends or [link]]
        for gauge in own_gauges(scene, site, phrase, link, before):
            yield from compared(scene, gauge, tests, phrase.adjectives)
    else:
        yield from _measured(scene, site, link, before)
        yield from _related(scene, site, phrase, link, before)
        if not (child.name or child.value or child.links or child.choices or child.mark(*RANKS)):
            yield from flagged(scene, site, link, before)
        for below in child.links:
            if below.operator in _PLACES:
                yield from _matching(scene, site, below, link, before)


def _related(
    scene: Scene, site: Site, phrase: Phrase, link: Link, before: Support
) -> Iterator[Option]:
    for child in children(scene, link, 2 if link.far == "flat" else 3):
        if child.support.used & before.used or _is_needless(scene, link, child, before):
            continue
        if link.far == "same" or (link.far != "flat" and site.entry < 0 and _overlap(site, child)):
            sorts = scene.shares(site.like).keys(), scene.shares(child.like).keys()
            unlike = all(sorts) and sorts[0].isdisjoint(sorts[1])
            note = scene.note("is the same as", *["is the same as another sort"] * unlike)
            yield Option(as_conditions(child.node), child.support + note)
        if is_vacuous(scene, child) or (site.entry >= 0 and scene.kind(site.like) > Kind.TEXT):
            continue
        clue = link_clue("join", phrase, link)
        routes = bridges(scene, child.like, site, clue, before + child.support, 2)
        for route in taught_routes(scene, Phrase(), link, child):
            if route.path[-1] ^ 1 in exits(scene, site.like).starts:
                routes.append(route)
        for route in routes:
            path, support = reverse(route.path), child.support + route.support
            if cost := detour(scene, phrase, link, child, route):
                support += cost
            plain = Related(path, child.node)
            if not child.parts:
                yield Option((plain,), support)
            else:
                if not says_both(phrase, link):
                    yield Option((plain,), support + any_of_them(scene, link))
                both = tuple([Related(path, part) for part in child.parts])
                yield Option(both, support + scene.note("and: all of them"))
            if mark := link.child.mark("only") or phrase.mark("only"):
                others = Not((Related(path, (Not(child.node),)),))
                yield Option(
                    (plain, others), support + scene.note("only", spends=mask_of([mark.word]))
                )
            if link.child.mark("all") and link.words and link.near == "arg1" and link.far != "of":
                held, whole = (Measure(Function.COUNT, (), way, child.node) for way in (path, None))
                yield Option((Compare(held, "=", whole),), support + scene.note("all of them"))


def _is_needless(scene: Scene, link: Link, child: Partial, before: Support) -> bool:
    """Whether a name brings too little to pay for any path. In a large graph, most nouns are
    names too, and a label has already explained them.
    """
    if not (scene.weights.large and link.child.name) or link.negated or link.either:
        return False
    after = before + child.support + scene.note(spends=mask_of(link.words))
    owed = sum(map(likelihood, child.support.mentions[:1]))
    return after.total - before.total + _OMISSION * owed + scene.slack < _LEAST_GAIN


def _overlap(site: Site, child: Partial) -> bool:
    """Whether some term is in both sets, by a sample of the smaller."""
    few, many = sorted((site.like, child.like), key=len)
    few = few[:: len(few) // 32 + 1]
    return bool(len(few)) and bool((many.take(many.searchsorted(few), mode="clip") == few).any())


def _measured(scene: Scene, site: Site, link: Link, before: Support) -> Iterator[Option]:
    """A child that is compared or ranked may be a quantity of the things above it."""
    tests, rank = tests_of(link), link.child.mark(*RANKS)
    if not (tests or rank) or (link.child.name and link.far not in ("after", "before")):
        return
    plain = untested(link.child)
    words = head_words(link.child) + [word for test in tests for word in test.words]
    gauges = attributes(
        scene, site, attribute_clue("measure", words, link.words), before, ORDERED, 3
    )
    if nouns := mask_of(plain.nouns) & scene.wording.content & before.free():
        said = scene.wording.tokens(nouns)
        least = 0.65 if scene.wording.is_plural(plain.nouns[-1]) else WEAKEST_MATCH
        gauges = [
            g for g in gauges if (g.support.cover * said).max() > least or _learned(scene, plain)
        ]
    dated = link.far in ("in", "on", "during", "by") and not _is_year(scene, site)
    if dated and link.child.value and not plain.nouns and scene.value(link.child.value).period:
        gauges = [gauge for gauge in gauges if is_timelike(scene, gauge.measure)]
    if scene.kind(site.like) in ORDERED and not (plain.nouns or dated):
        own = Measure(scale=scale_of(scene.kind(site.like)))
        gauges = [Gauge(own, scene.note("measure: the value itself"))]
    extras = [below for below in plain.links if below.child.name or below.child.links]
    if extras:
        gauges = [Gauge(m, s + scene.note("measure: drops what is said of it")) for m, s in gauges]
    if plain.nouns or (link.words and not link.child.name):
        counted = plain if plain.nouns else plain._replace(nouns=link.words[:1])
        gauges += linked(scene, site, link._replace(child=counted), before, counts=True)
    if plain.nouns:
        noun = plain.nouns[-1]
        numbered = any(test.child.value and test.child.value.end == noun.start for test in tests)
        number = "plural" if numbered or scene.wording.is_plural(noun) else "singular"
        gauges = [
            Gauge(m, s + scene.note(f"measure: {m.function} of a {number}")) for m, s in gauges
        ]
        if numbered:  # "More than one pet" is not about the pet's age.
            gauges = [g for g in gauges if not _is_attribute_of(scene, g.measure, noun)]
    if mark := plain.mark("count"):
        gauges = [
            Gauge(m, s + scene.note(spends=mask_of([mark.word]) & ~before.used)) for m, s in gauges
        ]
    for gauge in gauges:
        if rank:
            yield ranked(scene, gauge, link.child, before)
        else:
            yield from compared(scene, gauge, tests, plain.adjectives)
    if len(tests) == 1 and tests[0].operator == "=" and (word := tests[0].child.value):
        period = scene.value(word).period
        if period and (conditions := during(scene, site.like, period)):
            yield Option(conditions, scene.note("lasts through the date", spends=mask_of([word])))


def _is_attribute_of(scene: Scene, measure: Measure, noun: Word) -> bool:
    words = scene.store.steps.labels[measure.attribute[-1]].split() if measure.attribute else []
    return words[:-1] == [noun.lemma] and words[-1] not in ("count", "number", "total", "quantity")


def _is_year(scene: Scene, site: Site) -> bool:
    steps = (site.entry,) if site.entry >= 0 else ()
    return is_timelike(scene, Measure(attribute=steps, scale=scale_of(scene.kind(site.like))))


def _learned(scene: Scene, phrase: Phrase) -> bool:
    return any(scene.weights.has_learned(noun.lemma) for noun in phrase.nouns)


def _matching(
    scene: Scene, site: Site, test: Link, link: Link, before: Support
) -> Iterator[Option]:
    """Text that is held by the things themselves, or by the property that `link` leads to."""
    words = [test.child.name or test.child.value or next(iter(test.child.nouns[-1:]), None)]
    if words[0] is None:
        return
    matches = (Matches(_PLACES[test.operator], scene.wording.text(words[0])),)
    quoted = mask_of([words[0]])
    note = scene.note(
        "matches text", f"matches text that {test.operator}", spends=quoted | mask_of(test.words)
    )
    if scene.kind(site.like) is Kind.TEXT:
        yield Option(matches, note)
        return
    clue = attribute_clue("text", list(link.child.nouns))
    for gauge in attributes(scene, site, clue, before + note, (Kind.TEXT,), 2):
        yield Option((Related(gauge.measure.attribute, matches),), gauge.support + note)
