"""A weighted CKY chart that gives derivations lazily, cheapest first.

Filling it finds only the least cost of each category over each span. The ways to make a
constituent are listed later, for the few that a wanted derivation passes through.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from math import inf
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from graphqa.ccg.categories import Category, Combinator
from graphqa.ccg.lattice import Reading
from graphqa.ccg.lexicon import Entry
from graphqa.ccg.logic import Word
from graphqa.ccg.rules import Change, Join, Rules

_WIDEST_INNER = 20
"""A wider constituent must begin or end the text, which keeps long texts from cubic time."""


class Item(NamedTuple):
    """A reading of a word, spread over any skipped tokens beside it."""

    start: int
    end: int
    word: Word
    entry: Entry
    cost: float


class Derivation(NamedTuple):
    """A lexical item, a unary rule over one child, or a combinator over two."""

    category: Category
    cost: float
    step: Item | Entry | Combinator
    children: tuple[Derivation, ...] = ()


class _Cell:
    """The constituents over one span."""

    __slots__ = ("categories", "changes", "costs", "readings", "splits")

    categories: frozenset[int]
    changes: list[Change]

    def __init__(self) -> None:
        self.costs: dict[int, float] = {}
        self.readings: list[Reading] = []
        self.splits: list[tuple[int, _Cell, _Cell, list[Join]]] = []


_Constituent: TypeAlias = tuple[_Cell, int]
_Way: TypeAlias = tuple[float, float, Item | Entry | Combinator, tuple[_Constituent, ...]]
"""The least cost of one way to make a constituent, its own share of that, and its parts."""


class Chart:
    """Every constituent over a lattice of readings."""

    def __init__(self, readings: Iterable[Reading], length: int, rules: Rules) -> None:
        self._rules = rules
        self._rows: list[dict[int, _Cell]] = [{} for _ in range(length + 1)]
        self._ways: dict[_Constituent, list[_Way]] = {}
        lexical = self._seed(readings, length)
        for start in reversed(range(length)):
            last = min(start + _WIDEST_INNER, length) if start else length
            for end in sorted({*range(start + 1, last + 1), *lexical[start], length}):
                self._fill(start, end, lexical[start].get(end))

    def costs(self, category: Category) -> dict[tuple[int, int], float]:
        """The least cost of a category over each span that has it."""
        number = self._rules.number(category)
        return {
            (start, end): cell.costs[number]
            for start, row in enumerate(self._rows)
            for end, cell in row.items()
            if number in cell.costs
        }

    def derivations(
        self, start: int, end: int, category: Category, window: float = inf
    ) -> Iterator[Derivation]:
        """The derivations over a span, cheapest first, up to `window` dearer than the best.

        By Lawler's method: a derivation is the best one with some choices changed, and its
        successors each change one more, no earlier in the tree than the last that was changed.
        """
        cell, number = self._rows[start].get(end), self._rules.number(category)
        if cell is None or number not in cell.costs:
            return
        queue: list[tuple[float, int, int, dict[_Constituent, int]]] = [(0.0, 0, 0, {})]
        queued = 0
        while queue:
            extra, _, last, choices = heapq.heappop(queue)
            steps: list[tuple[_Constituent, list[_Way], int]] = []
            yield self._build((cell, number), choices, steps)
            for place, (part, ways, choice) in enumerate(steps[last:], last):
                if choice + 1 < len(ways):
                    dearer = extra + ways[choice + 1][0] - ways[choice][0]
                    if dearer <= window:
                        queued += 1
                        heapq.heappush(queue, (dearer, queued, place, choices | {part: choice + 1}))

    def _seed(self, readings: Iterable[Reading], length: int) -> list[dict[int, _Cell]]:
        rows: list[dict[int, _Cell]] = [{} for _ in range(length)]
        for reading in readings:
            start, end, _, key, base = reading
            cell = rows[start].get(end) or rows[start].setdefault(end, _Cell())
            cell.readings.append(reading)
            costs = cell.costs
            for made, entry in self._rules.entries(key):
                if (cost := base + entry.cost) < costs.get(made, inf):
                    costs[made] = cost
        return rows

    def _fill(self, start: int, end: int, cell: _Cell | None) -> None:
        rows, joins_of = self._rows, self._rules.joins
        for middle, first in rows[start].items():
            second = rows[middle].get(end)
            if second and (joins := joins_of(first.categories, second.categories)):
                cell = cell or _Cell()
                width, costs, lefts, rights = middle - start, cell.costs, first.costs, second.costs
                cell.splits.append((width, first, second, joins))
                for left, right, made, fixed, each, _ in joins:
                    cost = fixed + each * width + lefts[left] + rights[right]
                    if cost < costs.get(made, inf):
                        costs[made] = cost
        if cell:
            costs = cell.costs
            cell.categories, cell.changes = self._rules.closure(frozenset(costs))
            for source, made, own, _ in cell.changes:
                if (cost := costs[source] + own) < costs.get(made, inf):
                    costs[made] = cost
            rows[start][end] = cell

    def _build(
        self,
        part: _Constituent,
        choices: dict[_Constituent, int],
        steps: list[tuple[_Constituent, list[_Way], int]],
    ) -> Derivation:
        ways = self._ways.get(part) or self._ways.setdefault(part, self._list_ways(*part))
        choice = choices.get(part, 0)
        steps.append((part, ways, choice))
        _, cost, step, parts = ways[choice]
        children: tuple[Derivation, ...] = ()
        for below in parts:
            child = self._build(below, choices, steps)
            cost += child.cost
            children += (child,)
        return Derivation(self._rules.categories[part[1]], cost, step, children)

    def _list_ways(self, cell: _Cell, wanted: int) -> list[_Way]:
        ways: list[_Way] = []
        for start, end, word, key, base in cell.readings:
            for made, entry in self._rules.entries(key):
                if made == wanted:
                    cost = base + entry.cost
                    ways.append((cost, cost, Item(start, end, word, entry, cost), ()))
        for width, first, second, joins in cell.splits:
            for left, right, made, fixed, each, how in joins:
                if made == wanted:
                    own = fixed + each * width
                    cost = own + first.costs[left] + second.costs[right]
                    ways.append((cost, own, how, ((first, left), (second, right))))
        for source, made, own, rule in cell.changes:
            if made == wanted:
                ways.append((cell.costs[source] + own, own, rule, ((cell, source),)))
        ways.sort(key=itemgetter(0))
        return ways
