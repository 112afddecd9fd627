"""A logical form in canonical shape: nested boxes, as in discourse representation theory."""

from __future__ import annotations

from typing import Any, NamedTuple

from graphqa.ccg.logic import Formula, Scope
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.notation.predications import (
    EQUALS,
    Predication,
    Symbol,
    precedence,
    predications,
    symbols,
)


class Condition(NamedTuple):
    """A predicate and its arguments."""

    predicate: str
    arguments: tuple[Symbol, ...]

    @property
    def is_equation(self) -> bool:
        return self.predicate == EQUALS and len(self.arguments) == 2


class Compound(NamedTuple):
    """`not` over one box, or `or` over several."""

    operator: str
    boxes: tuple[Box, ...]


class Box(NamedTuple):
    """There are `variables` that meet all the conditions."""

    variables: tuple[Symbol, ...]
    conditions: tuple[Condition | Compound, ...]


def box_of(formula: Formula) -> Box:
    """Put names in place of their variables, merge what a copula equates, and sort the rest."""
    graph = ungrounded_graph(formula)
    said = predications(graph)
    named = symbols(graph, said)
    places = {node: -1 if named[node].is_constant else n for n, node in enumerate(named)}

    def order(predication: Predication) -> tuple[Any, ...]:
        predicate, nodes, _ = predication
        last = max(places[node] for node in nodes)
        return last, len(nodes), precedence(predicate), [named[node] for node in nodes]

    def condition(predication: Predication) -> Condition:
        nodes = predication.nodes
        if predication.predicate == EQUALS:
            nodes = tuple(sorted(nodes, key=lambda n: (places[n] < 0, places[n], named[n])))
        return Condition(predication.predicate, tuple(named[node] for node in nodes))

    def box(scope: Scope, within: list[Predication]) -> Box:
        depth = len(scope)
        here = sorted((p for p in within if p.scope == scope), key=order)
        sides: dict[tuple[str, int], list[Box]] = {}
        for branch in dict.fromkeys(p.scope[depth] for p in within if p.scope != scope):
            inner = [p for p in within if p.scope[depth : depth + 1] == (branch,)]
            sides.setdefault(branch[:2], []).append(box((*scope, branch), inner))
        compounds = [Compound(key[0], tuple(sorted(b, key=repr))) for key, b in sides.items()]
        variables = [n for n in named if places[n] >= 0 and graph.vertices[n].scope == scope]
        conditions: list[Condition | Compound] = list(dict.fromkeys(map(condition, here)))
        conditions += sorted(compounds, key=repr)
        return Box(tuple(named[node] for node in variables), tuple(conditions))

    return box((), said)
