"""Derivations, logical forms and ungrounded graphs as text for a terminal."""

import re
import textwrap
from collections.abc import Sequence

from graphqa.ccg.logic import Formula
from graphqa.ccg.parser import Parse
from graphqa.graphs.ungrounded import UngroundedGraph
from graphqa.language.tokens import Token
from graphqa.notation.boxes import Box, Compound, Condition, box_of
from graphqa.notation.derivations import printable, tree_lines
from graphqa.notation.outline import outline
from graphqa.notation.predications import Symbol

WIDTH = 76
"""What is left of 80 columns when the text is indented under a heading."""
_PLAIN = re.compile(r"(?![exyz]\d*$)\w+(?:[ .'-]\w+|,\d+)*")


def derivation_text(parse: Parse, tokens: Sequence[Token]) -> str:
    """A tree for each fragment, with a line for each word or combination, then what was skipped."""
    lines = tree_lines(parse.fragments, tokens, WIDTH)
    if parse.skipped:
        lines += _wrap("skipped: " + ", ".join(printable(tokens[at].text) for at in parse.skipped))
    return "\n".join(lines) or "(no words)"


def formula_text(formula: Formula, width: int | None = None) -> str:
    """A logical form, the same for any wording of it; on one line unless `width` is given."""
    text = _box(box_of(formula))
    if width is None:
        return text
    lines: list[str] = []
    for piece in re.split(r" (?=[∧∨] )", text):
        if lines and len(lines[-1]) + len(piece) < width:
            lines[-1] += " " + piece
        else:
            lines += _wrap(piece, width)
    return "\n".join(lines)


def graph_text(graph: UngroundedGraph) -> str:
    """A line for each node, then for each edge and each tie."""
    drawn = outline(graph)
    names = [_symbol(node.symbol) for node in drawn.nodes]
    margin = min(max(map(len, names), default=0), WIDTH // 3)
    lines = [
        f"{name:{margin}}  {node.symbol.kind:8}  {', '.join(node.description())}".rstrip()
        + _scope(node.scope)
        for name, node in zip(names, drawn.nodes, strict=True)
        if node.symbol.kind != "event" or node.description()
    ]
    edges = drawn.edges()
    paired = {role for edge in edges for role in edge}
    lines += [
        f"{names[a.target]} ─{a.label}─ {names[a.source]} ─{b.label}─ {names[b.target]}"
        + _scope(max(a.scope, b.scope, key=len))
        for a, b in edges
    ]
    lines += [
        f"{names[role.target]} ─{role.label}─ {names[role.source]}{_scope(role.scope)}"
        for role in drawn.roles
        if role not in paired
    ]
    lines += [
        f"{names[tie.source]} {tie.label} {names[tie.target]}{_scope(tie.scope)}"
        for tie in drawn.ties
    ]
    return "\n".join(part for line in lines for part in _wrap(line)) or "(no nodes)"


def _box(box: Box) -> str:
    return " ∧ ".join(map(_condition, box.conditions)) or "true"


def _condition(condition: Condition | Compound) -> str:
    if isinstance(condition, Compound):
        if condition.operator == "not":
            box = condition.boxes[0]
            bracketed = len(box.conditions) == 1 and isinstance(box.conditions[0], Compound)
            return f"¬{_box(box)}" if bracketed else f"¬({_box(box)})"
        sides = (f"({_box(b)})" if b.conditions[1:] else _box(b) for b in condition.boxes)
        return f"({' ∨ '.join(sides)})"
    arguments = [_symbol(argument) for argument in condition.arguments]
    if condition.is_equation:
        return " = ".join(arguments)
    return f"{printable(condition.predicate)}({', '.join(arguments)})"


def _symbol(symbol: Symbol) -> str:
    """A name is quoted if it could be taken for a variable or for punctuation."""
    if not symbol.is_constant or _PLAIN.fullmatch(symbol.text):
        return symbol.text
    return '"' + printable(symbol.text).replace('"', '\\"') + '"'


def _scope(scope: tuple[str, ...]) -> str:
    return f"  [{', '.join(scope)}]" if scope else ""


def _wrap(line: str, width: int = WIDTH) -> list[str]:
    return textwrap.wrap(line, width, subsequent_indent="    ", break_on_hyphens=False)
