"""The ungrounded graph: what a sentence says, in its own words, as nodes and events."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations, takewhile
from typing import Any, NamedTuple

from graphqa.ccg.logic import Atom, Formula, Scope, Word, scoped_atoms


class Mark(NamedTuple):
    """An operator, such as "target", "count" or "most", and the word that asked for it."""

    kind: str
    word: Word


class Argument(NamedTuple):
    """A node's part in an event. The role is "arg1", "arg2", or the preposition `word`."""

    role: str
    word: Word | None
    node: int
    scope: Scope


class Tie(NamedTuple):
    """A comparison of two nodes, an identity that cannot merge them ("same"), or a "member"."""

    operator: str
    word: Word | None
    node: int
    other: int
    scope: Scope


@dataclass(slots=True)
class Vertex:
    """An entity, a value, a variable, or an event if it has arguments."""

    scope: Scope
    name: Word | None = None
    value: Word | None = None
    verb: Word | None = None
    types: list[Word] = field(default_factory=list)
    modifiers: list[Word] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)

    def has(self, kind: str) -> bool:
        return any(mark.kind == kind for mark in self.marks)


class Edge(NamedTuple):
    """Two arguments of one event, such as `direct.arg1` and `direct.arg2`."""

    event: int
    source: Argument
    target: Argument


@dataclass(frozen=True, slots=True)
class UngroundedGraph:
    """Vertices by variable, in the order that the logical form first names them."""

    vertices: dict[int, Vertex]
    ties: tuple[Tie, ...]

    def edges(self) -> list[Edge]:
        return [
            Edge(event, source, target)
            for event, vertex in self.vertices.items()
            for source, target in combinations(vertex.arguments, 2)
        ]

    def predicate(self, event: int) -> str:
        """An event's verb, or else the noun that heads it: "capital" in "capital of Peru"."""
        vertex = self.vertices[event]
        if vertex.verb:
            return vertex.verb.lemma
        nouns = self.vertices[vertex.arguments[0].node].types
        return nouns[0].lemma if nouns else "be"


def ungrounded_graph(formula: Formula) -> UngroundedGraph:
    """Read a logical form as a graph. A copula merges its two sides."""
    atoms = list(scoped_atoms(formula))
    homes = _homes(atoms)
    merged, ties = _merge(atoms, homes)
    vertices: dict[int, Vertex] = {}
    scoped: dict[tuple[int, Scope], int] = {}

    def find(variable: int) -> int:
        root = _root(merged, variable)
        if root not in vertices:
            vertices[root] = Vertex(homes[root])
        return root

    def described(variable: int, scope: Scope) -> Vertex:
        """What is said of a node under "not" or "or" goes on a twin in that scope."""
        node = find(variable)
        if scope == vertices[node].scope:
            return vertices[node]
        if (node, scope) not in scoped:
            twin = scoped[node, scope] = -1 - len(scoped)
            vertices[twin] = Vertex(scope)
            ties.append(Tie("same", None, node, twin, scope))
        return vertices[scoped[node, scope]]

    for atom, scope in atoms:
        parts: Any = atom.arguments
        match atom.predicate:
            case "type":
                described(parts[0], scope).types.append(parts[1])
            case "mod":
                described(parts[0], scope).modifiers.append(parts[1])
            case "name":
                described(parts[0], scope).name = parts[1]
            case "value":
                described(parts[0], scope).value = parts[1]
            case "mark":
                vertices[find(parts[0])].marks.append(Mark(parts[1], parts[2]))
            case "event":
                vertices[find(parts[0])].verb = parts[1]
            case "arg":
                role, word = (
                    (parts[1], None) if isinstance(parts[1], str) else parts[1][2:] + parts[1:2]
                )
                vertices[find(parts[0])].arguments.append(
                    Argument(role, word, find(parts[2]), scope)
                )
            case "member":
                ties.append(Tie("member", None, parts[0], parts[1], scope))
            case "compare":
                ties.append(Tie(parts[2], parts[3], parts[0], parts[1], scope))
    settled = tuple([t._replace(node=find(t.node), other=find(t.other)) for t in ties])
    return UngroundedGraph(vertices, settled)


def _homes(atoms: list[tuple[Atom, Scope]]) -> dict[int, Scope]:
    """Each variable's scope: the innermost that holds all its uses."""
    homes: dict[int, Scope] = {}
    for atom, scope in atoms:
        for variable in atom.arguments:
            if isinstance(variable, int) and homes.setdefault(variable, scope) != scope:
                pairs = zip(homes[variable], scope, strict=False)
                homes[variable] = tuple(a for a, _ in takewhile(lambda p: p[0] == p[1], pairs))
    return homes


def _merge(
    atoms: list[tuple[Atom, Scope]], homes: dict[int, Scope]
) -> tuple[dict[int, int], list[Tie]]:
    identities: dict[int, list[tuple[int, Scope]]] = defaultdict(list)
    named, described = set(), set()
    for atom, scope in atoms:
        parts: Any = atom.arguments
        if atom.predicate == "same":
            identities[parts[0]].append((parts[1], scope))
        elif atom.predicate in ("name", "type"):
            described.add(parts[0])
            if atom.predicate == "name":
                named.add(parts[0])
    merged: dict[int, int] = {}
    ties = []
    for node, others in identities.items():
        for other, scope in others:
            kept, gone = _root(merged, node), _root(merged, other)
            if len(others) > 1 and node not in described and scope == homes[node]:
                ties.append(Tie("member", None, node, other, scope))
            elif not scope == homes[kept] == homes[gone] or {kept, gone} <= named:
                ties.append(Tie("same", None, node, other, scope))
            elif kept != gone:
                merged[gone] = kept
                named |= {kept} if gone in named else set()
    return merged, ties


def _root(merged: dict[int, int], variable: int) -> int:
    while variable in merged:
        variable = merged[variable]
    return variable
