"""An ungrounded graph as a networkx graph, and that in Graphviz's DOT language."""

from collections.abc import Iterable, Mapping
from typing import Any

import networkx

from graphqa.graphs.ungrounded import UngroundedGraph
from graphqa.notation.derivations import printable
from graphqa.notation.outline import outline

_SHAPES = {"entity": "box", "value": "box", "variable": "ellipse", "event": "diamond"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def export_graph(graph: UngroundedGraph) -> Any:
    """A `networkx.MultiDiGraph` with an arc from each event to each argument, and for each tie."""
    drawn = outline(graph)
    exported = networkx.MultiDiGraph()
    for number, node in enumerate(drawn.nodes):
        label, kind = node.symbol
        description = node.description()
        exported.add_node(number, label=label, kind=kind, description=description, scope=node.scope)
    for kind, arcs in (("role", drawn.roles), ("tie", drawn.ties)):
        for arc in arcs:
            exported.add_edge(arc.source, arc.target, label=arc.label, kind=kind, scope=arc.scope)
    return exported


def graph_dot(graph: UngroundedGraph) -> str:
    """Targets have a double border, and what lies under "not" or "or" is dashed."""
    exported = export_graph(graph)
    lines = ["digraph ungrounded {", "  rankdir=LR;"]
    for number, node in exported.nodes(data=True):
        border = ", peripheries=2" * ("TARGET" in node["description"])
        look = _look(node, node["description"])
        lines.append(f"  n{number} [{look}, shape={_SHAPES[node['kind']]}{border}];")
    for source, target, arc in exported.edges(data=True):
        lines.append(f"  n{source} -> n{target} [{_look(arc, ())}];")
    return "\n".join([*lines, "}"])


def _look(part: Mapping[str, Any], description: Iterable[str]) -> str:
    scope = [f"[{', '.join(part['scope'])}]"] if part["scope"] else []
    lines = (printable(line).translate(_ESCAPES) for line in (part["label"], *description, *scope))
    return 'label="' + "\\n".join(lines) + '"' + ", style=dashed" * bool(scope)
