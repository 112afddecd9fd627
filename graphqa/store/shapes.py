"""What both meanings of a grounded query need to know of its shape."""

from __future__ import annotations

from graphqa.graphs.query import (
    Among,
    AnyOf,
    Arithmetic,
    Best,
    Function,
    IsA,
    Measure,
    Node,
    Order,
    Related,
    Scale,
    Select,
    Step,
)


def listable(node: Node) -> bool:
    """Whether a node can list its terms, rather than only test those that it is given."""
    if not node:
        return False
    first = node[0]
    if isinstance(first, Related):
        return bool(first.path) or listable(first.other)
    if isinstance(first, AnyOf):
        return all(map(listable, first.nodes))
    return isinstance(first, Among | IsA)


def unlistable(node: Node) -> ValueError:
    """The error for a node that has to list its terms and cannot."""
    return ValueError(
        f"{node!r} cannot list its terms: begin it with Among, IsA, Related or an AnyOf of those."
    )


def reached_by(step: Step) -> Node:
    """The terms that a step leads to."""
    return (Related((step ^ 1,)),)


def scale_of(measure: Measure) -> Scale:
    """The scale of a measure's results. Counts, sums and averages are numbers, whatever it says."""
    if measure.function in (Function.COUNT, Function.SUM, Function.AVERAGE):
        return Scale.NUMBER
    return measure.scale


def shows_terms(column: Measure | Arithmetic) -> bool:
    """Whether a column holds terms of the graph, rather than computed values."""
    return isinstance(column, Measure) and column.function is Function.VALUE


def may_be_missing(query: Select, column: Measure | Arithmetic) -> bool:
    """Whether a row is kept when it has no value in this column."""
    if len(query.columns) == 1:
        return False
    if query.rows is None:
        return True
    return isinstance(column, Measure) and column.function is Function.VALUE and column.link == ()


def order_of(query: Select) -> Order | None:
    """The order that a query asks for, or that its final `Best` implies."""
    if not query.rows:
        return None
    last = query.rows[-1]
    if query.order is None and isinstance(last, Best) and last.count > 1 and last.place == 1:
        return Order(last.measure, last.descending)
    return query.order
