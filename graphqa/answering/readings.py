"""How a question was read, in one line of English, and what its columns are called."""

from __future__ import annotations

from collections import Counter

from graphqa.answering.descriptions import Describer
from graphqa.answering.english import Form, series
from graphqa.answering.scaffolding import essentials, path_of
from graphqa.graphs.query import Among, Arithmetic, Ask, Best, Measure, Node, Query, Select
from graphqa.store.interface import Store


def reading_line(store: Store, query: Query) -> str:
    """A query as a noun phrase that leaves out no condition: "the capital of Peru"."""
    describer = Describer(store)
    if isinstance(query, Ask):
        return "whether " + _statement(describer, query.node)
    text = _table(describer, query)
    if query.order:
        way = "descending" if query.order.descending else "ascending"
        key = "name" if _is_row(query.order.measure) else describer.quantity(query.order.measure)
        text += f", in {way} order of {key}"
    return text


def column_names(store: Store, query: Query) -> list[str]:
    """A short, distinct heading for each column of a query's result."""
    if isinstance(query, Ask):
        return ["answer"]
    describer = Describer(store)
    seen: Counter[str] = Counter()
    names = []
    for column in query.columns:
        name = _heading(describer, query.rows or (), column)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return names


def _heading(describer: Describer, rows: Node, column: Measure | Arithmetic) -> str:
    if isinstance(column, Arithmetic):
        return "difference" if column.operator == "-" else "ratio"
    return describer.noun(rows) if _is_row(column) else describer.heading(column)


def _statement(describer: Describer, node: Node) -> str:
    parts = essentials(node)
    if len(parts) < 2 or not isinstance(parts[0], Among) or any(isinstance(p, Best) for p in parts):
        things = describer.describe(node)
        return f"there are any {things.text}" if things.plural else f"{things.text} exists"
    subject = describer.describe(parts[:1]).text
    clause = describer.clause(parts[1], False)
    if len(parts) == 2 and clause.form is Form.GAP and not clause.negated:
        return f"{clause.rest} {subject}"
    return f"{subject} {describer.predicate(parts[1:], False)}"


def _table(describer: Describer, query: Select) -> str:
    columns = [column for column in query.columns if not _is_row(column)]
    texts = [_column(describer, column) for column in columns]
    if query.rows is None:
        return series([f"the {text}" for text in texts])
    sole = query.columns[0] if len(query.columns) == 1 else None
    rows = describer.describe(query.rows, [path_of(sole)] if isinstance(sole, Measure) else ())
    if not columns:
        return rows.text
    if len(columns) < len(query.columns):
        return f"{rows.text}, {'each ' * rows.plural}with its {series(texts)}"
    if not all(isinstance(column, Measure) and column.link == () for column in columns):
        each = f"each of the {rows.text.removeprefix('the ')}" if rows.plural else rows.text
        return f"for {each}: the {series(texts)}"
    return f"the {series(texts)} of {rows.text}"


def _column(describer: Describer, column: Measure | Arithmetic) -> str:
    if isinstance(column, Measure):
        return describer.quantity(column)
    word = "minus" if column.operator == "-" else "divided by"
    return f"{describer.quantity(column.left)} {word} the {describer.quantity(column.right)}"


def _is_row(column: Measure | Arithmetic) -> bool:
    return isinstance(column, Measure) and column == Measure(scale=column.scale)
