"""An ungrounded graph with everything spelt out, from which each of its notations is written."""

from itertools import combinations
from typing import NamedTuple

from graphqa.ccg.logic import Scope
from graphqa.graphs.ungrounded import UngroundedGraph
from graphqa.notation.predications import (
    Symbol,
    mark_label,
    precedence,
    predications,
    symbols,
    tie_label,
)


class Node(NamedTuple):
    """A scope is a path such as ("not", "or 1.2"), and is empty at the top."""

    symbol: Symbol
    types: list[str]
    modifiers: list[str]
    marks: list[str]
    scope: tuple[str, ...]

    def description(self) -> list[str]:
        return [*self.marks, *self.types, *(f"{word}.mod" for word in self.modifiers)]


class Arc(NamedTuple):
    """A role, from an event to its argument, or a tie. Its ends are places among the nodes."""

    source: int
    target: int
    label: str
    scope: tuple[str, ...]


class Outline(NamedTuple):
    nodes: list[Node]
    roles: list[Arc]
    ties: list[Arc]

    def edges(self) -> list[tuple[Arc, Arc]]:
        """Each pair of roles of one event."""
        return [(a, b) for a, b in combinations(self.roles, 2) if a.source == b.source]


def outline(graph: UngroundedGraph) -> Outline:
    """The nodes have the symbols that they have in the logical form."""
    said = predications(graph)
    named = symbols(graph, said)
    places = {node: place for place, node in enumerate(named)}
    disjunctions: dict[int, int] = {}

    def path(scope: Scope) -> tuple[str, ...]:
        return tuple(
            "not"
            if operator == "not"
            else f"or {disjunctions.setdefault(number, len(disjunctions) + 1)}.{side + 1}"
            for operator, number, side in scope
        )

    nodes = []
    for node, symbol in named.items():
        vertex = graph.vertices[node]
        types, modifiers = ([w.lemma for w in sorted(s)] for s in (vertex.types, vertex.modifiers))
        marks = sorted({mark_label(mark) for mark in vertex.marks}, key=precedence)
        nodes.append(Node(symbol, types, modifiers, marks, path(vertex.scope)))
    tied = {(tie_label(tie), (tie.node, tie.other), tie.scope) for tie in graph.ties}
    roles: list[Arc] = []
    ties: list[Arc] = []
    binary = [p for p in said if len(p.nodes) == 2]
    binary.sort(key=lambda p: (places[p.nodes[0]], precedence(p.predicate), places[p.nodes[1]]))
    for predication in binary:
        predicate, (source, target), scope = predication
        arc = Arc(places[source], places[target], predicate, path(scope))
        (ties if predication in tied else roles).append(arc)
    return Outline(nodes, roles, ties)
