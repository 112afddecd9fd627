"""Nodes as graph patterns.

A node either *lists* the terms of a variable, or *constrains* a slot that something else binds.
Constraints are triples and filters alone, so they mean the same inside EXISTS and OPTIONAL. A node
that needs a subquery cannot be written that way, so it is listed and joined.
"""

from __future__ import annotations

import numpy as np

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
    Path,
    Related,
    Step,
    Term,
)
from graphqa.store.arrays import NOTHING, contains, distinct
from graphqa.store.evaluate.nodes import Evaluator
from graphqa.store.index import Index
from graphqa.store.interface import Terms
from graphqa.store.shapes import listable, reached_by, unlistable
from graphqa.store.sparql.descriptions import describe, some_fact
from graphqa.store.sparql.dialect import Dialect
from graphqa.store.sparql.measures import Measures, groups_rows
from graphqa.store.sparql.scales import possible_terms
from graphqa.store.sparql.schema import Schema
from graphqa.store.sparql.syntax import (
    NEVER,
    Group,
    Selection,
    Slot,
    all_of,
    any_of,
    negate,
    one_of,
)
from graphqa.store.sparql.tokens import Tokens, can_spell, string
from graphqa.store.spelling import datatype, language, lexical

_PLACES = {"contains": "CONTAINS", "starts": "STRSTARTS", "ends": "STRENDS"}
_BROAD = 1000


class Patterns:
    """Writes the patterns of one query."""

    def __init__(self, index: Index, dialect: Dialect) -> None:
        self.index = index
        self.dialect = dialect
        self.evaluator = Evaluator(index, {})
        self.tokens = Tokens(dialect)
        self.schema = Schema(index, self.tokens)
        self.measures = Measures(self)

    def variable(self, node: Node, step: Step | None = None) -> Slot:
        """A new variable for the terms of a node, which `step` leads to or else the node lists."""
        origin = self._candidates(node) if step is None else step
        return Slot(self.tokens.variable(self.schema.noun(node, step)), origin)

    def slot(self, node: Node, step: Step | None = None) -> tuple[Slot, Node]:
        """A constant if the node allows one term, or else a variable; and what it must satisfy."""
        for place, condition in enumerate(() if _needs_subquery(node) else node):
            if isinstance(condition, Among) and len(condition.terms) == 1:
                spelling = self.index.spell(condition.terms[0])
                if can_spell(spelling) and len(self.dialect.twins(spelling)) == 1:
                    slot = Slot(self.tokens.constant(spelling), np.array(condition.terms, np.int32))
                    return slot, node[:place] + node[place + 1 :]
        return self.variable(node, step), node

    def listing(self, slot: Slot, node: Node) -> Group:
        """A pattern that stands alone and binds `slot` to the terms of `node`."""
        group = Group()
        if not slot.is_variable:
            self.constrain(group, slot, node)
            return group
        if not listable(node):
            raise unlistable(node)
        rest = list(range(len(node)))
        whole = [p for p, c in enumerate(node) if isinstance(c, Best) or _groups_rows(c)]
        if whole:  # These take in all that comes before them.
            last = node[whole[-1]]
            assert isinstance(last, Best | Compare)
            group = self.measures.listing(slot, node[: whole[-1]], last)
            rest = rest[whole[-1] + 1 :]
        else:
            if len(node) > 1:
                rest.sort(key=lambda place: self._size(node[place]))
            first = node[rest.pop(0)]
            self._list(group, slot, first)
        for place in rest:
            if not whole and self._is_broad(node[place], first):
                group.filter(self._constraints(slot, (node[place],)).as_test())
            else:
                self._require(group, slot, node[place], node[:place])
        return group

    def constrain(self, group: Group, slot: Slot, node: Node, domain: Node = ()) -> None:
        """Hold a bound slot to `node`. `domain` lists its terms, in case a subquery must."""
        if _needs_subquery(node):
            group.extend(self.listing(slot, node if listable(node) else domain + node))
            return
        for condition in node:
            self._require(group, slot, condition, domain)

    def walk(self, group: Group, start: Slot, path: Path, end: Slot, via: Node = ()) -> None:
        """Follow a path from a bound slot."""
        slots, via = self._slots_along(start, path, end, via)
        for place, step in enumerate(path):
            self.schema.step(group, slots[place], step, slots[place + 1], slots[place + 1])
            if place == 0 and len(path) > 1:
                self.constrain(group, slots[1], via, reached_by(step))
        self._forbid_return(group, start, path, end)

    def _candidates(self, node: Node) -> Terms:
        """The terms that a node's patterns bind before any filter tests them."""
        match node[:1]:
            case (AnyOf(nodes),):
                return distinct(np.concatenate([NOTHING, *map(self._candidates, nodes)]))
            case (Related((), other),):
                return self._candidates(other)
        return self.evaluator.terms(node[:1])

    def _size(self, condition: Condition) -> int:
        """How many terms a condition lists. Engines start from the first pattern, other things
        being equal, and have no statistics of their own."""
        if not listable((condition,)):
            return len(self.index) + 1
        return len(self.evaluator.terms((condition,)))

    def _is_broad(self, condition: Condition, first: Condition) -> bool:
        """Whether a condition lists so many terms that no engine should be let start from it."""
        if not isinstance(condition, Related | IsA) or _is_aggregated(condition):
            return False
        return self._size(condition) >= _BROAD + self._size(first)

    def _list(self, group: Group, slot: Slot, condition: Condition) -> None:
        match condition:
            case Among():
                self._list_among(group, slot, condition.terms)
            case IsA():
                group.union(self.schema.membership(slot, condition.category, listing=True))
            case AnyOf(()):
                group.filter(NEVER)
            case AnyOf():
                group.union([self.listing(slot, node) for node in condition.nodes])
            case Related(()):
                group.extend(self.listing(slot, condition.other))
            case Related():
                self._list_related(group, slot, condition)

    def _list_related(self, group: Group, slot: Slot, related: Related) -> None:
        """Begin at the far end if that is known, and work back."""
        path = related.path
        end, other = self.slot(related.other, path[-1])
        slots, via = self._slots_along(slot, path, end, related.via)
        few = not end.is_variable or (listable(other) and self._is_narrow(other, path[-1]))
        if few:
            group.extend(self.listing(end, other))
        fresh = slots[:-1] if few else slots
        for place in reversed(range(len(path))) if few else range(len(path)):
            self.schema.step(group, slots[place], path[place], slots[place + 1], *fresh)
        if not few:
            self.constrain(group, end, other, reached_by(path[-1]))
        if len(path) > 1:
            self.constrain(group, slots[1], via, reached_by(path[0]))
        self._forbid_return(group, slot, path, end)

    def _is_narrow(self, node: Node, step: Step) -> bool:
        return bool(min(map(self._size, node)) <= self.index.steps.facts[step])

    def _require(self, group: Group, slot: Slot, condition: Condition, domain: Node) -> None:
        match condition:
            case Among():
                group.filter(self._test_among(slot, condition.terms))
            case IsA():
                ways = self.schema.membership(slot, condition.category, listing=False)
                if len(ways) == 1 and not ways[0].repeats:
                    group.extend(ways[0])
                else:
                    group.filter(any_of([way.as_test() for way in ways]))
            case Related(()):
                self.constrain(group, slot, condition.other, domain)
            case Related():
                end, other = self.slot(condition.other, condition.path[-1])
                self.walk(group, slot, condition.path, end, condition.via)
                self.constrain(group, end, other, reached_by(condition.path[-1]))
            case Not() if _needs_subquery(condition.node):
                group.add(f"MINUS {self._constraints(slot, condition.node, domain)}")
            case Not():
                group.filter(negate(self._constraints(slot, condition.node).as_test()))
            case AnyOf() if _needs_subquery((condition,)):
                nodes = [node if listable(node) else domain + node for node in condition.nodes]
                group.union([self.listing(slot, node) for node in nodes])
            case AnyOf():
                group.filter(
                    any_of([self._constraints(slot, n).as_test() for n in condition.nodes])
                )
            case Matches():
                group.filter(self._test_text(slot, condition))
            case Compare():
                self.measures.compare(group, slot, condition, domain)

    def _constraints(self, slot: Slot, node: Node, domain: Node = ()) -> Group:
        group = Group()
        self.constrain(group, slot, node, domain)
        return group

    def _slots_along(
        self, start: Slot, path: Path, end: Slot, via: Node
    ) -> tuple[list[Slot], Node]:
        if len(path) == 1:
            return [start, end], ()
        has_own_name = not self.index.steps.backwards[path[0]]
        mediator, via = self.slot(via, path[0] if has_own_name else path[1] ^ 1)
        return [start, mediator, *(self.variable((), step) for step in path[1:-1]), end], via

    def _forbid_return(self, group: Group, start: Slot, path: Path, end: Slot) -> None:
        if len(path) < 2:
            return
        near = (
            self.index.sources(path[0]) if start.is_variable else possible_terms(self.index, start)
        )
        may_return = self.dialect.remote or contains(self.index.sources(path[-1] ^ 1), near).any()
        if not (may_return and len(near)):
            return
        # Different literals can be equal, and to Virtuoso an IRI is not unequal to a literal.
        if self.dialect.remote or near[0] < self.index.literals:
            group.filter(f"!sameTerm({start.text}, {end.text})")
        else:
            group.filter(f"{start.text} != {end.text}")

    def _list_among(self, group: Group, slot: Slot, terms: tuple[Term, ...]) -> None:
        spellings = {term: self.index.spell(term) for term in terms}
        texts = [text for text in spellings.values() if can_spell(text)]
        constants = [self.tokens.constant(t) for text in texts for t in self.dialect.twins(text)]
        branches = []
        if constants:
            branches.append(Group(repeats=len(constants) > len(texts)))
            self._values(branches[0], slot, constants)
        for term, spelling in spellings.items():
            fact = None if can_spell(spelling) else some_fact(self.index, term)
            if fact is not None:
                node = describe(self.evaluator, term, terms) if _is_nameless(spelling) else (fact,)
                branches.append(self.listing(slot, node))
                branches[-1].filter(self._test_form(slot, spelling))
        if branches:
            group.union(branches)
        else:
            group.filter(NEVER)

    def _values(self, group: Group, slot: Slot, constants: list[str]) -> None:
        if not self.dialect.remote:
            group.values(slot.text, constants)
            return
        table = Group()  # Virtuoso loses the results of a UNION with a bare VALUES.
        table.values(slot.text, constants)
        group.subquery(Selection([slot.text], table))

    def _test_among(self, slot: Slot, terms: tuple[Term, ...]) -> str:
        iris, tests = [], []
        for term in dict.fromkeys(terms):
            spelling = self.index.spell(term)
            if not can_spell(spelling):
                node = describe(self.evaluator, term, terms) if _is_nameless(spelling) else ()
                described = self._constraints(slot, node).as_test()
                tests.append(all_of([self._test_form(slot, spelling), described]))
            elif len(twins := self.dialect.twins(spelling)) > 1:
                texts = [string(text) for text in dict.fromkeys(map(lexical, twins))]
                tests.append(one_of(f"STR({slot.text})", texts))
            elif term < self.index.literals:
                tests.append(f"sameTerm({slot.text}, {self.tokens.constant(spelling)})")
            else:
                iris.append(self.tokens.constant(spelling))
        return any_of([one_of(slot.text, iris) if iris else NEVER, *tests])

    def _test_form(self, slot: Slot, spelling: str) -> str:
        """What a filter can say of a term that cannot be a constant."""
        term, text = slot.text, f"STR({slot.text}) = {string(lexical(spelling))}"
        if spelling.startswith("_:"):
            return f"isBlank({term})"
        if _is_nameless(spelling):
            return f"!isBlank({term}) && !isIRI({term}) && !isLiteral({term})"
        if spelling[0] == "<":
            return all_of([f"isIRI({term})", text])
        if tag := language(spelling):
            return all_of([f"isLiteral({term})", text, f"LANG({term}) = {string(tag)}"])
        typed = f"STR(DATATYPE({term})) = {string(datatype(spelling))}"
        return all_of([f"isLiteral({term})", text, typed])

    def _test_text(self, slot: Slot, matches: Matches) -> str:
        wanted = matches.text.lower()
        if any("\ud800" <= character <= "\udfff" for character in wanted):
            return NEVER  # Neither a graph nor a query can hold half a surrogate pair.
        test = f"{_PLACES[matches.place]}(LCASE(STR({slot.text})), {string(wanted)})"
        terms = possible_terms(self.index, slot)
        mixed = self.dialect.remote or (len(terms) and terms[-1] >= self.index.literals)
        return all_of([f"isLiteral({slot.text})", test]) if mixed else test


def _is_nameless(spelling: str) -> bool:
    """Whether a term is a blank node or a quoted triple, which have no text."""
    return spelling.startswith(("_:", "<<"))


def _groups_rows(condition: Condition) -> bool:
    return isinstance(condition, Compare) and groups_rows(condition.measure)


def _needs_subquery(node: Node) -> bool:
    return any(map(_is_aggregated, node))


def _is_aggregated(condition: Condition) -> bool:
    match condition:
        case Related():
            return _needs_subquery(condition.other) or _needs_subquery(condition.via)
        case Not():
            return _needs_subquery(condition.node)
        case AnyOf():
            return any(map(_needs_subquery, condition.nodes))
        case Compare():
            return any(
                side.function is not Function.VALUE
                or side.link is None
                or _needs_subquery(side.things)
                for side in (condition.measure, condition.standard)
                if isinstance(side, Measure)
            )
    return isinstance(condition, Best)
