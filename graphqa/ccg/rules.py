"""A lexicon's categories as numbers, with a memory of what sets of them make."""

import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

from graphqa.ccg.categories import Category, Combinator, accepts, combine
from graphqa.ccg.lexicon import Entry, Lexicon

_COMBINATOR_COSTS = {Combinator.COMPOSE: 0.05, Combinator.CROSS: 0.1}
_DISTANCE_COST = 0.02
"""For each token of what a modifier follows, so that it prefers the nearest head."""

Join: TypeAlias = tuple[int, int, int, float, float, Combinator]
"""Left, right and resulting category, a fixed cost, a cost for each token on the left, and how."""
Change: TypeAlias = tuple[int, int, float, Entry]
"""A unary rule's source and resulting category, its cost, and the rule."""


class Closure(NamedTuple):
    """A set of categories with all that unary rules add to it, and those rules in order."""

    categories: frozenset[int]
    changes: list[Change]


class Rules:
    """Makes a split of the chart one look-up. One instance serves every thread."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.categories: list[Category] = []
        self._spellings: list[str] = []
        self._barren: list[set[int]] = []
        """For each category, those that are known to make nothing after it."""
        self._numbers: dict[Category, int] = {}
        self._lexicon = lexicon
        self._lock = threading.Lock()
        self._unary = [(rule, self.number(rule.category)) for rule in lexicon.rules]
        self._pair = cache(self._join_pair)
        self._fed = cache(self._rules_fed_by)
        self._shared = lru_cache(maxsize=20_000)(frozenset[int])
        self.entries = cache(self._number_entries)
        self.joins = lru_cache(maxsize=100_000)(self._join_sets)
        self.closure = lru_cache(maxsize=20_000)(self._close)

    def number(self, category: Category) -> int:
        with self._lock:
            if category not in self._numbers:
                self._numbers[category] = len(self.categories)
                self.categories.append(category)
                self._barren.append(set())
                self._spellings.append(str(category))
            return self._numbers[category]

    def _number_entries(self, key: str) -> list[tuple[int, Entry]]:
        return [(self.number(e.category), e) for e in self._lexicon.entries.get(key, ())]

    def _join_pair(self, left: int, right: int) -> list[Join]:
        joins = []
        for made, how in combine(self.categories[left], self.categories[right]):
            costs = _COMBINATOR_COSTS.get(how, 0.0), _DISTANCE_COST * (how is Combinator.BACKWARD)
            joins.append((left, right, self.number(made), *costs, how))
        return joins

    def _join_sets(self, lefts: frozenset[int], rights: frozenset[int]) -> list[Join]:
        joins: list[Join] = []
        for left in self._in_order(lefts):
            barren = self._barren[left]
            for right in self._in_order(rights - barren) if not rights <= barren else ():
                if not (found := self._pair(left, right)):
                    barren.add(right)
                joins += found
        return joins

    def _rules_fed_by(self, number: int) -> frozenset[Entry]:
        given = self.categories[number]
        return frozenset(r for r, _ in self._unary if r.source and accepts(r.source, given))

    def _close(self, found: frozenset[int]) -> Closure:
        """A rule never gives a category that its source came from, so the chart has no cycle."""
        present = {number: self._fed(number) for number in self._in_order(found)}
        changes: list[Change] = []
        for rule, made in self._unary:
            for source in [number for number, fed in present.items() if rule in fed]:
                if not _leads(made, source, changes):
                    changes.append((source, made, rule.cost, rule))
                    present[made] = self._fed(made)
        return Closure(self._shared(frozenset(present)), changes)

    def _in_order(self, numbers: Iterable[int]) -> list[int]:
        """Numbers depend on what was parsed before; ties between derivations must not."""
        return sorted(numbers, key=self._spellings.__getitem__)


def _leads(start: int, goal: int, changes: list[Change]) -> bool:
    onward = (made for source, made, _, _ in changes if source == start)
    return start == goal or any(_leads(made, goal, changes) for made in onward)
