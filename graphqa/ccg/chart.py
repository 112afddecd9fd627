"""A weighted CKY chart that gives derivations lazily, cheapest first."""

from __future__ import annotations

import heapq
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from graphqa.ccg.categories import Category, Combinator, accepts, combine
from graphqa.ccg.lexicon import Entry
from graphqa.ccg.logic import Word

_COMBINATOR_COSTS = {Combinator.COMPOSE: 0.05, Combinator.CROSS: 0.1}
_DISTANCE_COST = 0.02
"""For each token of what a modifier follows, so that it prefers the nearest head."""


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


_Key: TypeAlias = tuple[int, int, int]
_Way: TypeAlias = tuple[float, float, Item | Entry | Combinator, tuple[_Key, ...]]
"""The least cost of one way to make a constituent, its own share of that, and its parts."""


class Rules:
    """Numbers categories, and remembers what sets of them make, so that a split is one look-up."""

    def __init__(self, unary: Sequence[Entry]) -> None:
        self.categories: list[Category] = []
        self._numbers: dict[Category, int] = {}
        self._unary = unary
        self._lock = threading.Lock()
        self._pair = lru_cache(maxsize=None)(self._combine_pair)
        self.binary = lru_cache(maxsize=200_000)(self._combine_sets)
        self.closure = lru_cache(maxsize=20_000)(self._close)
        self.of_entry = lru_cache(maxsize=None)(lambda entry: self.number(entry.category))

    def number(self, category: Category) -> int:
        with self._lock:
            if category not in self._numbers:
                self._numbers[category] = len(self.categories)
                self.categories.append(category)
            return self._numbers[category]

    def _combine_pair(self, left: int, right: int) -> list[tuple[int, int, int, Combinator]]:
        made = combine(self.categories[left], self.categories[right])
        return [(left, right, self.number(result), how) for result, how in made]

    def _combine_sets(
        self, lefts: frozenset[int], rights: frozenset[int]
    ) -> list[tuple[int, int, int, Combinator]]:
        ordered = self._in_order(rights)
        return [m for left in self._in_order(lefts) for r in ordered for m in self._pair(left, r)]

    def _close(self, found: frozenset[int]) -> tuple[frozenset[int], list[tuple[int, int, Entry]]]:
        present, steps = self._in_order(found), []
        for rule in self._unary:
            assert rule.source is not None
            result = self.of_entry(rule)
            sources = [
                n for n in present if n != result and accepts(rule.source, self.categories[n])
            ]
            steps += [(source, result, rule) for source in sources]
            if sources and result not in present:
                present.append(result)
        return frozenset(present), steps

    def _in_order(self, numbers: Iterable[int]) -> list[int]:
        """Numbers depend on what was parsed before; ties between derivations must not."""
        return sorted(numbers, key=self._spelling)

    @lru_cache(maxsize=None)  # noqa: B019, UP033
    def _spelling(self, number: int) -> str:
        return str(self.categories[number])


class Chart:
    """Every constituent over a lattice of lexical items."""

    def __init__(self, items: Iterable[Item], length: int, rules: Rules) -> None:
        self._rules = rules
        self._ways: dict[tuple[int, int], dict[int, list[_Way]]] = {}
        self._found: dict[_Key, list[Derivation]] = {}
        self._queues: dict[_Key, list[tuple[float, int, tuple[int, ...]]]] = {}
        for item in items:
            cell = self._ways.setdefault((item.start, item.end), {})
            cell.setdefault(rules.of_entry(item.entry), []).append((item.cost, item.cost, item, ()))
        self._fill(length)

    def derivations(self, start: int, end: int, category: Category) -> Iterator[Derivation]:
        """The derivations of a category over a span, cheapest first."""
        number = self._rules.number(category)
        rank = 0
        if number in self._ways.get((start, end), ()):
            while derivation := self._nth((start, end, number), rank):
                yield derivation
                rank += 1

    def _fill(self, length: int) -> None:
        cells: list[dict[int, tuple[frozenset[int], dict[int, float]]]]
        cells = [{} for _ in range(length + 1)]
        binary = self._rules.binary
        for start in reversed(range(length)):
            row = cells[start]
            for end in range(start + 1, length + 1):
                ways = self._ways.get((start, end), {})
                for middle, (lefts, left_costs) in row.items():
                    if (other := cells[middle].get(end)) is None:
                        continue
                    for left, right, made, how in binary(lefts, other[0]):
                        if how is Combinator.BACKWARD:
                            own = _DISTANCE_COST * (middle - start)
                        else:
                            own = _COMBINATOR_COSTS.get(how, 0.0)
                        parts = (start, middle, left), (middle, end, right)
                        way = own + left_costs[left] + other[1][right], own, how, parts
                        ways.setdefault(made, []).append(way)
                if ways:
                    self._ways[start, end] = ways
                    row[end] = self._close(start, end, ways)

    def _close(
        self, start: int, end: int, ways: dict[int, list[_Way]]
    ) -> tuple[frozenset[int], dict[int, float]]:
        costs = {made: min([way[0] for way in found]) for made, found in ways.items()}
        present, steps = self._rules.closure(frozenset(ways))
        for source, made, rule in steps:
            cost = costs[source] + rule.cost
            ways.setdefault(made, []).append((cost, rule.cost, rule, ((start, end, source),)))
            if cost < costs.get(made, 1e9):
                costs[made] = cost
        return present, costs

    def _nth(self, key: _Key, rank: int) -> Derivation | None:
        """Huang and Chiang's lazy k-best: a way's successors are queued only once it is used."""
        ways = self._ways[key[0], key[1]][key[2]]
        if key not in self._found:
            self._found[key] = []
            self._queues[key] = [(way[0], n, (0,) * len(way[3])) for n, way in enumerate(ways)]
            heapq.heapify(self._queues[key])
        found, queue = self._found[key], self._queues[key]
        while len(found) <= rank and queue:
            bound, number, ranks = heapq.heappop(queue)
            _, own, step, parts = ways[number]
            children = [self._nth(part, n) for part, n in zip(parts, ranks, strict=True)]
            made = tuple([child for child in children if child])
            if len(made) < len(parts):
                continue
            cost = own + sum([child.cost for child in made])
            if cost > bound + 1e-9:
                heapq.heappush(queue, (cost, number, ranks))
                continue
            found.append(Derivation(self._rules.categories[key[2]], cost, step, made))
            for side in range(len(ranks)):
                if not any(ranks[side + 1 :]):
                    later = (*ranks[:side], ranks[side] + 1, *ranks[side + 1 :])
                    heapq.heappush(queue, (cost, number, later))
        return found[rank] if rank < len(found) else None
