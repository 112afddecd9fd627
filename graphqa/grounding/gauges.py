"""The quantities that words may mean of some things: an attribute, a count or an aggregate."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphqa.graphs.phrases import AGGREGATES, Link, Phrase
from graphqa.graphs.query import Function, Measure, Path, Scale, reverse
from graphqa.grounding.clues import Clue, link_clue
from graphqa.grounding.partials import Partial, Site, as_conditions, is_category
from graphqa.grounding.routes import Route, exits, joins
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support, best
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of
from graphqa.store.arrays import sample
from graphqa.store.interface import Kind, Terms

ORDERED = (Kind.NUMBER, Kind.DATE)
_YEARS = range(1400, 2101)
_SCALES = {Kind.NUMBER: Scale.NUMBER, Kind.DATE: Scale.DATE}
PRIORS.update(
    {
        "measure: value of a linked thing": -0.8,
        "measure: an aggregate": 1.0,
        "measure: an unasked sum": -0.3,
        "a long way round": -2.0,
        "a path that these things lack": -0.3,
    }
)


class Gauge(NamedTuple):
    measure: Measure
    support: Support


def scale_of(kind: int) -> Scale:
    return _SCALES.get(Kind(kind), Scale.TEXT)


def attributes(
    scene: Scene, site: Site, clue: Clue, before: Support, kinds: tuple[Kind, ...], limit: int
) -> list[Gauge]:
    """The properties of things like these that best fit a clue, with values of the given kinds."""
    if scene.kind(site.like) >= Kind.TEXT:
        return []
    routes = exits(scene, site.like)
    steps = scene.store.steps
    return [
        Gauge(Measure(attribute=path, scale=scale_of(steps.kinds[path[-1]])), support)
        for path, support, _ in routes.best(clue, before, limit, routes.leading_to(*kinds))
    ]


def linked(scene: Scene, site: Site, link: Link, before: Support, counts: bool) -> list[Gauge]:
    """Quantities of the link's child, for each of these things: "rivers", "average length".

    With `counts`, a child that is a set of things is counted; without, it is shown.
    """
    mark = link.child.mark(*AGGREGATES)
    phrase = link.child.unmarked(*AGGREGATES, "target", "each")
    spent = mask_of([m.word for m in link.child.marks if m.kind in AGGREGATES]) & ~before.used
    found = []
    for child in scene.ground(phrase)[:3]:
        if child.support.used & before.used:
            continue
        kind = scene.kind(child.like)
        things, attribute = child.node, tuple[int, ...]()
        function = Function.COUNT if counts else Function.VALUE
        note = "measure: a count" if counts else "measure: value of a linked thing"
        if child.hop and kind >= Kind.TEXT and len(child.node) > 1:
            continue
        if child.hop and kind >= Kind.TEXT and (kind in ORDERED or not counts):
            things, attribute = child.owner()
            function, note = Function.VALUE, "measure: value of a linked thing"
            if mark and kind in ORDERED:
                function = Function(mark.kind) if mark.kind != "count" else Function.SUM
                note = "measure: an aggregate" if mark.kind != "count" else "measure: a sum"
        elif mark and mark.kind != "count":
            continue
        elif child.hop and kind >= Kind.TEXT:
            things, attribute = child.owner()
        owners = child.owners(scene) if attribute else child.like
        support = child.support + scene.note(note, spends=spent)
        clue = link_clue("join", Phrase(), link)
        for route in bridges(scene, owners, site, clue, before + support, 2):
            among = things
            if site.owners and len(route.path) == 1 and site.owners != things:
                among = (*things, *as_conditions(site.owners))
            scale = scale_of(kind) if attribute else Scale.NUMBER
            measure = Measure(function, attribute, reverse(route.path), among, scale)
            if function is Function.COUNT and attribute:
                measure = Measure(function, (), (*reverse(route.path), *attribute), child.node)
            found.append(Gauge(measure, support + route.support))
            if counts and function is Function.VALUE and kind is Kind.NUMBER:
                total = support + route.support + scene.note("measure: an unasked sum")
                found.append(Gauge(replace(measure, function=Function.SUM), total))
    return best(found, 3)


def frequency(scene: Scene, partial: Partial) -> list[Gauge]:
    """How many of its owners share each value: "the most common nationality"."""
    if not partial.hop or not is_category(scene, partial.hop.path[-1]):
        return []
    if partial.hop.via or len(partial.hop.base.like) < 2:
        return []
    measure = Measure(Function.COUNT, (), reverse(partial.hop.path), partial.hop.base.node)
    return [Gauge(measure, scene.note("measure: a frequency"))]


def bridges(
    scene: Scene, source: Terms, site: Site, clue: Clue, before: Support, limit: int
) -> list[Route]:
    """Paths from `source` to `target`: those that exist, and any that the words ask for."""
    target, entry = site.like, site.entry
    if not len(source) or not len(target) or (entry >= 0 and scene.store.steps.naming[entry]):
        return []
    small = not scene.weights.large  # In a large graph, a long path joins any two sets.
    real = joins(scene, source, target, 4 if small else 2)
    found = real.best(clue, before, limit, (real.last == entry) | (entry < 0)) if real else []
    sure = bool(before.mentions) and before.mentions[-1].score > 0
    if not small and (found or clue.loose or not sure):
        return found
    ways = exits(scene, source)
    possible = np.zeros(len(scene.store.steps.kinds), np.bool_)
    possible[exits(scene, target).starts ^ 1] = True
    possible = possible[ways.last] & ((ways.last == entry) | (entry < 0))
    paths: list[Path] = [route.path for route in found]
    kinds = scene.store.steps.kinds
    roundabout = all(len(path) > 2 or (path[1:] and kinds[path[0]] == Kind.THING) for path in paths)
    for route in ways.best(clue, before, 1, possible):
        if route.path not in paths and (route.match > 0.5 or roundabout):
            if roundabout and len(route.path) == 1:
                found = [_noted(scene, other, "a long way round") for other in found]
            found.append(_noted(scene, route, "a path that these things lack"))
    return found


def _noted(scene: Scene, route: Route, name: str) -> Route:
    return route._replace(support=route.support + scene.note(name))


def is_timelike(scene: Scene, measure: Measure) -> bool:
    """Whether a measure's values are dates or years, on which "old" means low."""
    if measure.scale is Scale.DATE or not measure.attribute:
        return measure.scale is Scale.DATE
    step = measure.attribute[-1]
    if not {"year", "founded", "born"}.isdisjoint(scene.store.steps.labels[step].split()):
        return True

    def holds_years() -> bool:
        values = scene.store.cells(sample(scene.range_of(step), 16).tolist())
        return len(values) > 2 and all(isinstance(v, int) and v in _YEARS for v in values)

    return scene.once(("years", step), holds_years)
