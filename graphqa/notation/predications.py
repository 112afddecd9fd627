"""What an ungrounded graph says, as flat predications, and names for its nodes.

The names depend only on what is said, not on the order of the words that said it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from graphqa.ccg.logic import Scope
from graphqa.graphs.ungrounded import Mark, Tie, UngroundedGraph, Vertex

EQUALS = "="
_TARGET = "TARGET"
_WORDED_MARKS = ("most", "least", "place", "quantity")
_OPERATORS = {">": "greater", "<": "less", ">=": "at_least", "<=": "at_most", "=": "equal"}
_REFINEMENTS = 3


class Predication(NamedTuple):
    """A predicate such as `direct.arg1`, `city` or `TARGET`, said of some nodes."""

    predicate: str
    nodes: tuple[int, ...]
    scope: Scope


class Symbol(NamedTuple):
    """How a node is written. Its kind is "entity", "value", "event" or "variable"."""

    text: str
    kind: str

    @property
    def is_constant(self) -> bool:
        return self.kind in ("entity", "value")


def predications(graph: UngroundedGraph) -> list[Predication]:
    """All that a graph says, less the copula's events where they add nothing."""
    said = [Predication(tie_label(tie), (tie.node, tie.other), tie.scope) for tie in graph.ties]
    tied = {node for predication in said for node in predication.nodes}
    idle = []
    for node, vertex in graph.vertices.items():
        own = list(_about(graph, node, vertex))
        if vertex.arguments and len(own) == 1 and not vertex.verb and node not in tied:
            idle += own
        else:
            said += own
    filled = {predication.scope for predication in said}
    return list(dict.fromkeys(said + [p for p in idle if p.scope not in filled]))


def symbols(graph: UngroundedGraph, said: list[Predication]) -> dict[int, Symbol]:
    """A symbol for each node that something is said of, outwards from the targets."""
    named, events, variables = {}, 0, 0
    for node in _outwards(graph, said):
        vertex = graph.vertices[node]
        if word := vertex.name or vertex.value:
            named[node] = Symbol(word.lemma, "entity" if vertex.name else "value")
        elif vertex.arguments:
            events += 1
            named[node] = Symbol(f"e{events}" if events > 1 else "e", "event")
        else:
            lap, letter = divmod(variables, 3)
            variables += 1
            named[node] = Symbol("xyz"[letter] + (str(lap + 1) if lap else ""), "variable")
    return named


def mark_label(mark: Mark) -> str:
    """A mark in capitals, with its word where the kind alone would lose it: `MOST.large`."""
    worded = mark.kind in _WORDED_MARKS and mark.word.lemma != mark.kind
    return _operator(mark.kind, mark.word.lemma if worded else "")


def tie_label(tie: Tie) -> str:
    if tie.operator == "same":
        return EQUALS
    return _operator(_OPERATORS.get(tie.operator, tie.operator), tie.word.lemma if tie.word else "")


def role_label(graph: UngroundedGraph, event: int, role: str) -> str:
    return f"{graph.predicate(event)}.{role}".replace(" ", "_")


def precedence(predicate: str) -> tuple[bool, bool, bool, str]:
    """The target comes first, then other operators; an event's core roles precede the rest."""
    core = predicate.endswith((".arg1", ".arg2"))
    return predicate != _TARGET, not predicate[:1].isupper(), not core, predicate


def _operator(kind: str, word: str) -> str:
    return f"{kind.upper()}.{word}".rstrip(".").replace(" ", "_")


def _about(graph: UngroundedGraph, node: int, vertex: Vertex) -> Iterator[Predication]:
    labels = [mark_label(mark) for mark in vertex.marks]
    labels += [word.lemma for word in vertex.types]
    labels += [f"{word.lemma}.mod" for word in vertex.modifiers]
    if vertex.name and vertex.value:
        labels.append(_operator("value", vertex.value.lemma))
    for label in labels:
        yield Predication(label.replace(" ", "_"), (node,), vertex.scope)
    for argument in vertex.arguments:
        label = role_label(graph, node, argument.role)
        yield Predication(label, (node, argument.node), argument.scope)


def _outwards(graph: UngroundedGraph, said: list[Predication]) -> list[int]:
    uses: dict[int, list[Predication]] = {}
    for predication in said:
        for node in predication.nodes:
            uses.setdefault(node, []).append(predication)
    colours = _colours(graph, uses)
    order: dict[int, None] = {}
    stack = sorted(uses, key=lambda n: (not graph.vertices[n].has("target"), colours[n]))[::-1]
    while stack:
        if (node := stack.pop()) not in order:
            order[node] = None
            nearby = [(precedence(p.predicate), colours[n], n) for p in uses[node] for n in p.nodes]
            stack += [n for *_, n in sorted(nearby, reverse=True)]
    return list(order)


def _colours(graph: UngroundedGraph, uses: dict[int, list[Predication]]) -> dict[int, Any]:
    """Colour refinement: nodes sort alike only if they and their neighbours are described alike."""
    colours: dict[int, Any] = {}
    for node in uses:
        word = graph.vertices[node].name or graph.vertices[node].value
        colours[node] = word.lemma if word else ""
    for _ in range(_REFINEMENTS):
        described = {
            node: (colours[node], *sorted(_use(p, node, colours) for p in found))
            for node, found in uses.items()
        }
        ranks = {colour: rank for rank, colour in enumerate(sorted(set(described.values())))}
        colours = {node: ranks[colour] for node, colour in described.items()}
    return colours


def _use(predication: Predication, node: int, colours: dict[int, Any]) -> tuple[Any, ...]:
    predicate, nodes, scope = predication
    operators = tuple(branch.operator for branch in scope)
    return operators, precedence(predicate), nodes.index(node), tuple(colours[n] for n in nodes)
