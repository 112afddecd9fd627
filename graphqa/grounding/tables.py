"""Queries with several columns, groups or an order, and differences and ratios of two columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from graphqa.graphs.phrases import AGGREGATES, Link, Phrase, Request
from graphqa.graphs.query import AnyOf, Arithmetic, Function, Measure, Node, Order, Scale, Select
from graphqa.grounding.answers import Candidate
from graphqa.grounding.categories import categories
from graphqa.grounding.clues import asks, attribute_clue, head_words
from graphqa.grounding.gauges import ORDERED, Gauge, attributes, linked, scale_of
from graphqa.grounding.partials import Site, as_conditions, end_of, is_category
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support, best
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of
from graphqa.store.interface import Kind

_ANCHORS = 4
_SHOWN = (Kind.THING, Kind.TEXT, Kind.NUMBER, Kind.DATE, Kind.BOOLEAN)
PRIORS.update(
    {
        "table: a column": 1.0,
        "table: groups": 2.0,
        "table: splits the groups": -2.5,
        "union": 1.5,
        "intersection": 1.5,
        "union of different sorts": -0.5,
        "table: sorts": 1.5,
        "table: a column twice": -1.0,
        "table: does arithmetic": 3.0,
        "table: the row itself": 0.0,
        "table: counts the rows": 1.0,
    }
)


class _Table(NamedTuple):
    rows: Node
    site: Site
    columns: tuple[tuple[int, Measure], ...]
    """Each column, after its place in the request."""
    support: Support


def tables(scene: Scene, request: Request) -> Iterator[Candidate]:
    """Ground one column to find the rows, and then read each other column off those rows."""
    columns = [_without_key(column, request.key) for column in request.columns]
    columns = _said_once(columns)
    asked = len(columns)
    totals = [bool(column.mark(*AGGREGATES)) for column in columns]
    if request.key and any(totals):
        columns.append(request.key.unmarked("each"))
        totals.append(False)
    whole = all(totals)
    hidden = asked if request.key and not all(totals[:-1]) and any(totals) else -1
    anchors = {
        c.links: at for at, c in reversed(list(enumerate(columns))) if whole or not totals[at]
    }
    for at in sorted(anchors.values()):
        beam = list(_anchored(scene, columns[at], at, whole, any(totals)))
        for other, column in enumerate(columns):
            if other != at:
                links = tuple([link for link in column.links if link not in columns[at].links])
                beam = _widen(scene, beam, column._replace(links=links), other, whole)
        for table in beam:
            shown = [m for place, m in sorted(table.columns, key=lambda c: c[0]) if place != hidden]
            yield from _finish(scene, request, table, tuple(dict.fromkeys(shown)), whole)


def unions(scene: Scene, request: Request) -> Iterator[Candidate]:
    """Things that are coordinated may be one list, and not a table: "boilers and chillers"."""
    sides = [
        [p for p in scene.ground(column)[:3] if scene.kind(p.like) < Kind.TEXT][:2]
        for column in request.columns[:4]
    ]
    if len(request.columns) > 4 or any(c.mark(*AGGREGATES[1:]) for c in request.columns):
        return
    for parts in product(*sides):
        nodes = tuple(dict.fromkeys(part.node for part in parts))
        node: Node = (AnyOf(nodes),) if nodes[1:] else nodes[0]
        sorts = {min(scene.shares(part.like), default=None) for part in parts}
        support = scene.note("union" if len(sorts) == 1 else "union of different sorts")
        if any(phrase.mark("both") for phrase in request.columns[0].walk()):
            node = tuple([condition for side in nodes for condition in as_conditions(side)])
            support = scene.note("intersection")
        for part in parts:
            support = support.besides(part.support)
        if mark := request.columns[0].mark("count"):
            note = scene.note("answer: counts things", spends=mask_of([mark.word]))
            yield Candidate(
                Select(None, (Measure(Function.COUNT, (), None, node),)), support + note
            )
        else:
            yield Candidate(Select(node), support, scene.terms(node))


def differences(scene: Scene, request: Request) -> Iterator[Candidate]:
    """A difference or ratio of one quantity for two things, or of two separate quantities."""
    if not request.columns[0].mark("difference", "ratio"):
        return
    sides = [scene.ground(column.unmarked("difference", "ratio"))[:3] for column in request.columns]
    numeric = [[p for p in side if scene.kind(p.like) is Kind.NUMBER] for side in sides]
    if len(numeric) == 2:
        for left in numeric[0]:
            for right in numeric[1]:
                if not left.support.used & right.support.used:
                    pair = _total(*left.owner()), _total(*right.owner())
                    yield _arithmetic(scene, request, None, pair, left.support + right.support)
    for partial in numeric[0]:
        if partial.hop and len(partial.hop.base.parts) == 2:
            one, other = (_total(part, partial.hop.path) for part in partial.hop.base.parts)
            yield _arithmetic(scene, request, None, (one, other), partial.support)


def _total(things: Node, attribute: tuple[int, ...]) -> Measure:
    return Measure(Function.SUM, attribute, None, things)


def _arithmetic(
    scene: Scene, request: Request, rows: Node | None, pair: tuple[Measure, ...], support: Support
) -> Candidate:
    mark = request.columns[0].mark("difference", "ratio")
    assert mark is not None
    column = Arithmetic("-" if mark.kind == "difference" else "/", pair[0], pair[1])
    note = scene.note("table: does arithmetic", spends=mask_of([mark.word]))
    return Candidate(Select(rows, (column,)), support + note)


def _said_once(columns: list[Phrase]) -> list[Phrase]:
    """A request in two sentences often names a column in both. The first says more about it."""
    kept: dict[object, Phrase] = {}
    for column in columns:
        mark = column.mark(*AGGREGATES)
        lemmas = frozenset(word.lemma for word in (*column.nouns, *column.adjectives))
        repeated = lemmas and not column.links
        key = lemmas, mark and mark.kind
        kept.setdefault(key if repeated or key not in kept else column, column)
    return list(kept.values())


def _without_key(phrase: Phrase, key: Phrase | None) -> Phrase:
    """In a grouped request the key makes the rows, and so is no condition on a column."""
    if key is None or not phrase.mark(*AGGREGATES):
        return phrase
    return _pruned(phrase)


def _pruned(phrase: Phrase) -> Phrase:
    kept = [link for link in phrase.links if not link.child.mark("each")]
    return phrase._replace(links=tuple([k._replace(child=_pruned(k.child)) for k in kept]))


def _anchored(
    scene: Scene, column: Phrase, at: int, whole: bool, grouped: bool
) -> Iterator[_Table]:
    mark = column.mark(*AGGREGATES)
    for partial in scene.ground(column)[:_ANCHORS]:
        kind = scene.kind(partial.like)
        things, attribute = partial.owner()
        owners, end = Site("end", partial.owners(scene)), end_of(scene, partial)
        if not (whole and mark):
            if end.entry < 0 or not scene.store.steps.naming[end.entry]:
                yield _Table(partial.node, end, ((at, Measure()),), partial.support)
            if attribute:
                shown = Measure(attribute=attribute, scale=scale_of(kind))
                split = grouped and is_category(scene, attribute[-1])
                note = scene.note(*["table: splits the groups"] * split)
                yield _Table(things, owners, ((at, shown),), partial.support + note)
            continue
        support = partial.support + scene.note("measure: an aggregate", spends=mask_of([mark.word]))
        if mark.kind == "count":
            counted = Measure(Function.COUNT, (), None, partial.node)
            yield _Table(partial.node, end, ((at, counted),), support)
        elif kind in ORDERED:
            total = Measure(Function(mark.kind), attribute, None, things, scale_of(kind))
            yield _Table(things, owners, ((at, total),), support)


def _widen(scene: Scene, beam: list[_Table], column: Phrase, at: int, whole: bool) -> list[_Table]:
    wider = []
    for table in beam:
        for measure, support in _gauges(scene, table, column, whole):
            notes = ["table: a column"]
            if any(measure == other for _, other in table.columns):
                notes = ["table: a column twice"]
            elif table.site.entry >= 0 and measure.function is Function.VALUE:
                continue
            support = table.support + support + scene.note(*notes)
            wider.append(table._replace(columns=(*table.columns, (at, measure)), support=support))
    return best(wider, 6)


def _gauges(scene: Scene, table: _Table, column: Phrase, whole: bool) -> list[Gauge]:
    """What a column may show of each row, or with `whole` of all the rows together."""
    mark, before = column.mark(*AGGREGATES), table.support
    kinds = ORDERED if mark else _SHOWN
    clue = attribute_clue("column", head_words(column), wanted=asks(column))
    clue = clue._replace(alone=True, again=mask_of(column.nouns))
    found = attributes(scene, table.site, clue, before, kinds, 2)
    shares = scene.shares(table.site.like)
    own = [c.support for c in categories(scene, column) if c.number in shares][:1]
    if whole and mark:
        spent = mask_of([mark.word]) & ~before.used
        function = Function.SUM if mark.kind == "count" else Function(mark.kind)
        note = scene.note(
            "measure: an aggregate" if mark.kind != "count" else "measure: a sum", spends=spent
        )
        found = [
            Gauge(replace(m, function=function, link=None, things=table.rows), s + note)
            for m, s in found
        ]
        if mark.kind == "count":
            note = scene.note("table: counts the rows", spends=spent)
            found.append(Gauge(Measure(Function.COUNT, (), None, table.rows), sum(own, note)))
        return found
    if not mark:
        found.append(Gauge(Measure(), sum(own, scene.note("table: the row itself"))))
    counts = mark is not None and mark.kind == "count"
    return found + linked(scene, table.site, Link(column), before, counts)


def _finish(
    scene: Scene, request: Request, table: _Table, columns: tuple[Measure, ...], whole: bool
) -> Iterator[Candidate]:
    rows, support = None if whole else table.rows, table.support
    steps = scene.store.steps
    named = [
        c for c in columns if c.link == () and [steps.labels[s] for s in c.attribute] == ["name"]
    ]
    if named and Measure() in columns:  # The thing itself shows its name.
        columns = tuple([column for column in columns if column not in named])
    if not whole and any(column.function is not Function.VALUE for column in columns):
        each = [m.word for m in request.key.marks if m.kind == "each"] if request.key else []
        support += scene.note(
            "table: groups" if each else "table: groups unasked", spends=mask_of(each)
        )
    if request.columns[0].mark("difference", "ratio"):
        if len(columns) == 2 and all(c.scale is Scale.NUMBER and c.attribute for c in columns):
            yield _arithmetic(scene, request, rows, columns, support)
        return
    direction = [mark for mark in request.marks if mark.kind in ("ascending", "descending")]
    descending = any(mark.kind == "descending" for mark in direction)
    spent = mask_of([mark.word for mark in direction])
    if whole or not (request.order or direction):
        yield Candidate(Select(rows, columns), support)
        return
    keys = [Gauge(columns[0], scene.note())]
    if request.order:
        spent |= mask_of([mark.word for mark in request.order.marks if mark.kind == "order"])
        keys = _gauges(scene, table, request.order, False)
    for measure, reason in keys:
        if measure == Measure():
            measure = Measure(scale=scale_of(scene.kind(table.site.like)))
        note = scene.note("table: sorts", spends=spent)
        yield Candidate(Select(rows, columns, Order(measure, descending)), support + reason + note)
