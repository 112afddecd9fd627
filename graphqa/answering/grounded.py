"""The grounded graph of a query: as an indented tree, and as nodes and edges to draw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from graphqa.answering.descriptions import Describer
from graphqa.answering.scaffolding import unfolded
from graphqa.answering.steps import stated
from graphqa.answering.terms import names_text
from graphqa.graphs.query import (
    Among,
    AnyOf,
    Arithmetic,
    Ask,
    Best,
    Compare,
    Function,
    IsA,
    Measure,
    Node,
    Not,
    Query,
    Related,
)
from graphqa.store.interface import Kind, Store


@dataclass(slots=True)
class _Vertex:
    label: str
    kind: str
    edges: list[_Edge] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Edge:
    label: str
    end: _Vertex
    forwards: bool = True
    iri: str | None = None


def grounded_text(store: Store, query: Query) -> str:
    """One line for each vertex, under the one that it hangs from. Arrows follow the facts."""
    root = _Builder(store).query(query)
    return "\n".join([root.label, *_lines(root, "  ")])


def grounded_json(store: Store, query: Query) -> dict[str, list[dict[str, Any]]]:
    """`nodes` have an id, a label and a kind; `edges` a source, a target, a label and an IRI.

    The kinds are target, variable, mediator, entity, class and operator. Node 0 is the root.
    """
    nodes: list[dict[str, Any]] = []
    edges: list[dict[str, Any]] = []

    def visit(vertex: _Vertex) -> int:
        number = len(nodes)
        nodes.append({"id": number, "label": vertex.label, "kind": vertex.kind})
        for edge in vertex.edges:
            source, target = (number, visit(edge.end))[:: 1 if edge.forwards else -1]
            edges.append({"source": source, "target": target, "label": edge.label, "iri": edge.iri})
        return number

    visit(_Builder(store).query(query))
    return {"nodes": nodes, "edges": edges}


def _lines(vertex: _Vertex, indent: str) -> Iterator[str]:
    for edge in vertex.edges:
        arrow = f"-{edge.label}->" if edge.forwards else f"<-{edge.label}-"
        yield indent + f"{arrow if edge.iri else edge.label} {edge.end.label}".lstrip()
        yield from _lines(edge.end, indent + "  ")


class _Builder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._describer = Describer(store)
        self._variables = 0

    def query(self, query: Query) -> _Vertex:
        if isinstance(query, Ask):
            return _Vertex("ASK", "operator", [_Edge("", self._node(query.node))])
        root = _Vertex("SELECT", "operator")
        if query.rows is not None:
            root = self._node(query.rows, "target")
        for column in query.columns if query.columns != (Measure(),) else ():
            root.edges.append(_Edge("show", self._measure(column)))
        if query.order:
            way = "descending" if query.order.descending else "ascending"
            root.edges.append(_Edge(f"sort {way} by", self._measure(query.order.measure)))
        return root

    def _node(self, node: Node, kind: str = "variable") -> _Vertex:
        if node and isinstance(node[0], Among):
            return self._attach(_Vertex(names_text(self._store, node[0].terms), "entity"), node[1:])
        self._variables += 1
        return self._attach(_Vertex(f"?x{self._variables}", kind), node)

    def _attach(self, vertex: _Vertex, node: Node) -> _Vertex:
        for part in node:
            match part:
                case Among():
                    vertex.edges.append(_Edge("is", self._node((part,))))
                case IsA(category):
                    label = self._store.classes.labels[category]
                    vertex.edges.append(_Edge("is a", _Vertex(label, "class")))
                case Related(()):
                    vertex.edges.append(_Edge("is", self._node(part.other)))
                case Related():
                    vertex.edges.append(self._step(unfolded(part)))
                case Not(inner):
                    vertex.edges.append(_Edge("", self._attach(_Vertex("NOT", "operator"), inner)))
                case AnyOf(nodes):
                    cases = [_Edge("", self._attach(_Vertex("CASE", "operator"), n)) for n in nodes]
                    vertex.edges.append(_Edge("", _Vertex("ANY OF", "operator", cases)))
                case _:
                    test = _Vertex(self._describer.clause(part, False).predicate(False), "operator")
                    if isinstance(part, Best | Compare) and part.measure.link:
                        test.edges = self._measure(part.measure).edges
                    vertex.edges.append(_Edge("", test))
        return vertex

    def _step(self, related: Related) -> _Edge:
        (step,) = related.path
        steps = self._store.steps
        kind = "mediator" if steps.kinds[step] == Kind.MEDIATOR else "variable"
        label, forwards = stated(self._store, step)
        return _Edge(label, self._node(related.other, kind), forwards, steps.keys[step].lstrip("^"))

    def _measure(self, measure: Measure | Arithmetic) -> _Vertex:
        if isinstance(measure, Arithmetic):
            sides = [_Edge("", self._measure(side)) for side in (measure.left, measure.right)]
            return _Vertex("DIFFERENCE" if measure.operator == "-" else "RATIO", "operator", sides)
        label = "itself" if measure == Measure() else measure.function.upper()
        things = measure.things
        if measure.attribute and measure.function is not Function.COUNT:
            things = (*things, Related(measure.attribute))
        if measure.link is None:
            return _Vertex(label, "operator", [_Edge("of", self._node(things))])
        vertex = _Vertex(label, "operator")
        return self._attach(vertex, (Related(measure.link, things),) if measure.link else things)
