"""Parses, logical forms and ungrounded graphs as values that `json.dumps` accepts."""

from collections.abc import Sequence
from typing import Any

from graphqa.ccg.chart import Derivation, Item
from graphqa.ccg.lexicon import Entry
from graphqa.ccg.logic import Formula
from graphqa.ccg.parser import Parse
from graphqa.graphs.ungrounded import UngroundedGraph, ungrounded_graph
from graphqa.language.tokens import Token
from graphqa.notation.boxes import Box, Compound, Condition, box_of
from graphqa.notation.derivations import item_text
from graphqa.notation.outline import outline
from graphqa.notation.text import formula_text


def parse_json(parse: Parse, tokens: Sequence[Token]) -> dict[str, Any]:
    """A parse, with a derivation for each of its fragments."""
    return {
        "cost": round(parse.cost, 3),
        "skipped": list(parse.skipped),
        "derivations": [derivation_json(fragment, tokens) for fragment in parse.fragments],
        "logical_form": formula_json(parse.formula),
        "graph": graph_json(ungrounded_graph(parse.formula)),
    }


def derivation_json(derivation: Derivation, tokens: Sequence[Token]) -> dict[str, Any]:
    """A leaf has its text, lemma and span of tokens; any other node has a rule and children."""
    step, category = derivation.step, str(derivation.category)
    if isinstance(step, Item):
        start, end, lemma = step.word
        text = item_text(step, tokens)
        return {"category": category, "text": text, "lemma": lemma, "span": [start, end]}
    return {
        "category": category,
        "rule": step.name if isinstance(step, Entry) else step.value,
        "children": [derivation_json(child, tokens) for child in derivation.children],
    }


def formula_json(formula: Formula) -> dict[str, Any]:
    """The text of a logical form, its variables and its conditions."""
    return {"text": formula_text(formula), **_box(box_of(formula))}


def graph_json(graph: UngroundedGraph) -> dict[str, Any]:
    """Nodes, the roles of events, the edge for each pair of those, and ties."""
    drawn = outline(graph)
    nodes = [
        {
            "id": number,
            "label": node.symbol.text,
            "kind": node.symbol.kind,
            "types": node.types,
            "modifiers": node.modifiers,
            "marks": node.marks,
            "scope": node.scope,
        }
        for number, node in enumerate(drawn.nodes)
    ]
    edges = [
        {"event": a.source, "source": a.target, "target": b.target, "labels": [a.label, b.label]}
        for a, b in drawn.edges()
    ]
    roles, ties = ([arc._asdict() for arc in arcs] for arcs in (drawn.roles, drawn.ties))
    return {"nodes": nodes, "roles": roles, "edges": edges, "ties": ties}


def _box(box: Box) -> dict[str, Any]:
    return {
        "variables": [variable.text for variable in box.variables],
        "conditions": [_condition(condition) for condition in box.conditions],
    }


def _condition(condition: Condition | Compound) -> dict[str, Any]:
    if isinstance(condition, Compound):
        return {"operator": condition.operator, "parts": [_box(box) for box in condition.boxes]}
    arguments = [{argument.kind: argument.text} for argument in condition.arguments]
    return {"predicate": condition.predicate, "arguments": arguments}
