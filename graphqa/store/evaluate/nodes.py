"""The terms that satisfy a node: list them by its first condition, and narrow them by the rest."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphqa.graphs.query import (
    Among,
    AnyOf,
    Best,
    Compare,
    Condition,
    Function,
    IsA,
    Matches,
    Measure,
    Node,
    Not,
    Related,
    Scale,
    Step,
    reverse,
)
from graphqa.store.arrays import NOTHING, contains, distinct, firsts, locate, without
from graphqa.store.evaluate.values import (
    Values,
    aggregate,
    extreme,
    for_every_row,
    join,
    on_scale,
    sort_keys,
)
from graphqa.store.index import Index
from graphqa.store.interface import Known, Terms
from graphqa.store.shapes import listable, scale_of, unlistable

_FEW = 64
"""So few terms that it is cheaper to test them than to list what else would pass."""

_OPERATORS: dict[str, Callable[[Any, Any], NDArray[np.bool_]]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PLACES: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "starts": str.startswith,
    "ends": str.endswith,
}


def select(index: Index, nodes: Sequence[Node], known: Known) -> list[Terms]:
    """The terms that satisfy each node. They and their prefixes are added to `known`."""
    return list(map(Evaluator(index, known).terms, nodes))


class Evaluator:
    """Evaluates nodes and measures on an index, reusing and adding to what is `known`."""

    __slots__ = ("index", "known")

    def __init__(self, index: Index, known: Known) -> None:
        self.index = index
        self.known = known

    def terms(self, node: Node) -> Terms:
        """All the terms that satisfy a listable node."""
        found = self.known.get(node)
        if found is None:
            if len(node) > 1:
                found = self._narrow(self.terms(node[:-1]), node[-1])
            else:
                found = self._list(node)
            self.known[node] = found
        return found

    def keep(self, terms: Terms, node: Node) -> Terms:
        """Those of `terms` that satisfy any node, listable or not."""
        if not node or not len(terms):
            return terms
        found = self.known.get(node)
        if found is not None:
            return _common(terms, found)
        if isinstance(node[-1], Best):  # It ranks among all that satisfy the prefix, not `terms`.
            return _common(terms, self.terms(node))
        return self._narrow(self.keep(terms, node[:-1]), node[-1])

    def things(self, rows: Terms, measure: Measure) -> Values:
        """The things that each row links to. The whole graph counts as a single row."""
        if measure.link is None:
            things = self.terms(measure.things)
            return Values(np.zeros(len(things), np.int64), things)
        linked = Values(*self.index.pairs(rows, measure.link))
        if not measure.things:
            return linked
        return linked.where(contains(self.keep(distinct(linked.keys), measure.things), linked.keys))

    def reached(self, rows: Terms, measure: Measure) -> Values:
        """The terms at the end of the measure's attribute, once for each thing of each row."""
        things = self.things(rows, measure)
        if not measure.attribute:
            return things
        places, ends = self.index.pairs(things.keys, measure.attribute)
        return Values(things.rows[places], ends)

    def values(self, rows: Terms, measure: Measure) -> Values:
        """The values of a measure for each row, as keys on its scale."""
        values = self._values(rows, measure)
        return for_every_row(values, len(rows)) if measure.link is None else values

    def _values(self, rows: Terms, measure: Measure) -> Values:
        if measure.function is Function.COUNT:
            size = 1 if measure.link is None else len(rows)
            counts = np.bincount(self.things(rows, measure).rows, minlength=size)
            return Values(np.arange(size), counts.astype(np.float64))
        values = on_scale(self.index, self.reached(rows, measure), scale_of(measure))
        return values if measure.function is Function.VALUE else aggregate(values, measure.function)

    def _list(self, node: Node) -> Terms:
        first = node[0] if node else None
        if isinstance(first, Related):
            return self._list_related(first) if first.path else self.terms(first.other)
        if isinstance(first, Among):
            return distinct(np.array(first.terms, np.int32))
        if isinstance(first, IsA):
            return self.index.members(first.category)
        if isinstance(first, AnyOf):
            return distinct(np.concatenate([NOTHING, *map(self.terms, first.nodes)]))
        raise unlistable(node)

    def _narrow(self, terms: Terms, condition: Condition) -> Terms:
        if not len(terms):
            return NOTHING
        match condition:
            case Related():
                return self._narrow_related(terms, condition)
            case IsA() | Among():
                return _common(terms, self._list((condition,)))
            case Not():
                return without(terms, self.keep(terms, condition.node))
            case AnyOf():
                failing = terms
                for node in condition.nodes:
                    failing = without(failing, self.keep(failing, node))
                return without(terms, failing)
            case Matches():
                literals = terms[terms < self.index.literals]
                holds, wanted = _PLACES[condition.place], condition.text.lower()
                found = [holds(text.lower(), wanted) for text in self.index.texts(literals)]
                return literals[np.array(found, np.bool_)]
            case Compare():
                return self._compare(terms, condition)
            case Best():
                return self._best(terms, condition)

    def _list_related(self, related: Related) -> Terms:
        path, other = related.path, related.other
        if listable(other):
            return self._backwards(self.terms(other), related)
        if len(path) > 1 and listable(related.via):
            near = self.index.follow(self.terms(related.via), (path[0] ^ 1,))
            return self._forwards(near, related)
        near, far = self.index.sources(path[0]), self.index.sources(path[-1] ^ 1)
        if not other or (len(path) > 1 and len(near) < len(far)):
            return self._forwards(near, related)
        return self._backwards(self.keep(far, other), related)

    def _narrow_related(self, terms: Terms, related: Related) -> Terms:
        path, other = related.path, related.other
        if not path:
            return self.keep(terms, other)
        if listable(other):
            cost = self._cost(terms, path[0])
            far = self.terms(other) if cost > _FEW else None
            if far is not None and self._cost(far, path[-1] ^ 1) < cost:
                return _common(terms, self.terms((related,)))
        return self._forwards(terms, related)

    def _cost(self, terms: Terms, step: Step) -> int:
        """About how many items it takes to follow a step from `terms`."""
        facts = int(self.index.steps.facts[step])
        if len(terms) <= _FEW:  # Among few terms, one hub is far from the average.
            return min(facts, sum(self.index.degrees[terms].tolist()))
        return len(terms) + min(facts, len(terms) * facts // max(len(self.index.sources(step)), 1))

    def _backwards(self, far: Terms, related: Related) -> Terms:
        """The terms from which the path leads to one of `far`."""
        index, back = self.index, reverse(related.path)
        if len(far) > _FEW:
            far = _common(far, index.sources(back[0]))
        if len(back) == 1 or not related.via:
            return index.follow(far, back)
        mediators = far
        for step in back[:-1]:
            mediators = index.follow(mediators, (step,))
        near = index.follow(self.keep(mediators, related.via), back[-1:])
        circular = _common(near, far)
        return without(near, without(circular, self._forwards(circular, related)))

    def _forwards(self, terms: Terms, related: Related) -> Terms:
        """Those of `terms` that are related, found by walking out from them and then back."""
        index, path = self.index, related.path
        if not len(terms):
            return NOTHING
        if len(path) == 1:
            if not related.other:
                return _common(terms, index.sources(path[0]))
            places, ends = index.edges(terms, path[0])
            places = places[contains(self.keep(distinct(ends), related.other), ends)]
            return terms[places[firsts(places)]]
        hops = []
        for depth, step in enumerate(path):
            places, ends = index.edges(terms, step)
            hops.append((terms, places, ends))
            terms = self.keep(distinct(ends), () if depth else related.via)
        # A start fails only if it is the sole end that it reaches, so each term on the way back
        # carries just its least and greatest end. Listing the pairs could square the facts.
        least = greatest = terms = self.keep(terms, related.other)
        for starts, places, ends in reversed(hops):
            alive = contains(terms, ends)
            places, onward = places[alive], locate(terms, ends[alive])
            if not len(places):
                return NOTHING
            runs = firsts(places).nonzero()[0]
            least = np.minimum.reduceat(least[onward], runs)
            greatest = np.maximum.reduceat(greatest[onward], runs)
            terms = starts[places[runs]]
        return terms.compress((least != terms) | (greatest != terms))

    def _compare(self, terms: Terms, compare: Compare) -> Terms:
        values = self.values(terms, compare.measure)
        holds, standard = _OPERATORS[compare.operator], compare.standard
        if compare.upper is not None:
            below = _OPERATORS["<=" if scale_of(compare.measure) is Scale.NUMBER else "<"]
            values = values.where(below(values.keys, compare.upper))
        if not isinstance(standard, Measure):
            rows = values.rows[holds(values.keys, standard)]
        elif standard.link is None:
            standards = np.unique(self._values(terms, standard).keys)
            if compare.operator == "=" or not len(standards):
                rows = values.rows[np.isin(values.keys, standards)]
            else:  # If any standard is met, then so is the least or the greatest.
                met = holds(values.keys, standards[0]) | holds(values.keys, standards[-1])
                rows = values.rows[met]
        else:
            own = self._values(terms, standard)
            left, right = join(values.rows, own.rows)
            rows = values.rows[left[holds(values.keys[left], own.keys[right])]]
        return terms[rows[firsts(rows)]]

    def _best(self, terms: Terms, best: Best) -> Terms:
        rows, keys = extreme(self.values(terms, best.measure), best.descending)
        if not len(rows):
            return NOTHING
        ranks = sort_keys(keys, best.descending)
        if best.place > 1:
            levels = np.unique(ranks)
            if len(levels) < best.place:
                return NOTHING
            return terms.take(rows.compress(ranks == levels[best.place - 1]))
        last = min(max(best.count, 1), len(ranks)) - 1
        cutoff = np.partition(ranks, last)[last] if last else ranks.min()
        return terms.take(rows.compress(ranks <= cutoff))


def _common(first: Terms, second: Terms) -> Terms:
    """The intersection, in time that depends on the smaller set."""
    if len(first) > len(second):
        first, second = second, first
    return first[contains(second, first)]
