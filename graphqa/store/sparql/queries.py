"""Whole queries: the rows, a variable for each column, and the order."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from graphqa.graphs.query import Arithmetic, Ask, Function, Measure, Order, Query, Select
from graphqa.store.index import Index
from graphqa.store.shapes import may_be_missing, order_of, scale_of, shows_terms
from graphqa.store.sparql.dialect import LOCAL, Dialect
from graphqa.store.sparql.measures import NO_ROW, NOT_EMPTY, groups_rows
from graphqa.store.sparql.patterns import Patterns
from graphqa.store.sparql.scales import Key
from graphqa.store.sparql.syntax import Group, Selection, Slot, any_of

_THE_ROW = Measure()


def compile_query(index: Index, query: Query, dialect: Dialect = LOCAL) -> str:
    """SPARQL that selects exactly the query's columns, with the rows that `run` gives."""
    patterns = Patterns(index, dialect)
    if isinstance(query, Ask):
        body = f"ASK {patterns.listing(*patterns.slot(query.node)).block()}"
    else:
        body = str(_Table(patterns, query).selection())
    return f"{patterns.tokens.prologue()}{body}"


class _Table:
    """Writes one `Select`."""

    def __init__(self, patterns: Patterns, query: Select) -> None:
        self._patterns = patterns
        self._measures = patterns.measures
        self._tokens = patterns.tokens
        self._query = query
        self._rows = query.rows or ()
        self._row = NO_ROW
        self._where = Group()
        self._shown: dict[Measure, Slot] = {}
        self._computed: dict[Measure, Key] = {}

    def selection(self) -> Selection:
        query, where, columns = self._query, self._where, self._query.columns
        if query.rows is not None:
            self._list_rows()
        # Subqueries come first, and optional columns last.
        turns = [(not self._is_certain(column), shows_terms(column)) for column in columns]
        places = sorted(range(len(columns)), key=turns.__getitem__)
        keys = {place: self._add(columns[place]) for place in places}
        order = order_of(query)
        order_by = [] if order is None or order.measure.link is None else self._order_by(order)

        names: list[str] = []
        formulas: dict[str, str] = {}
        for _, key in sorted(keys.items()):
            name = formula = key.text
            if key.ragged and self._may_repeat():
                formula = self._measures.as_double(name)
            if name in names or formula != name:
                name = self._tokens.variable(name)
                formulas[name] = formula
            names.append(name)
        if not any(map(self._is_certain, columns)):
            where.filter(any_of([f"BOUND({key.text})" for key in keys.values()]))
        return Selection(names, where, formulas, distinct=True, order_by=order_by).flattened()

    def _add(self, column: Measure | Arithmetic) -> Key:
        """Bind a variable to the column's values."""
        if isinstance(column, Arithmetic):
            return self._add_arithmetic(column)
        if column.function is Function.VALUE:
            return Key(self._add_terms(column).text)
        if column not in self._computed:
            columns = dict.fromkeys(self._query.columns)
            self._add_aggregates([c for c in columns if _same_values(c, column)])
        return self._computed[column]

    def _list_rows(self) -> None:
        query, patterns = self._query, self._patterns
        if query.order is None and all(map(_can_start_at_constant, query.columns)):
            self._row, rest = patterns.slot(self._rows)
        else:
            self._row, rest = patterns.variable(self._rows), self._rows
        if not any(isinstance(column, Measure) and groups_rows(column) for column in query.columns):
            self._where.extend(patterns.listing(self._row, rest))

    def _add_terms(self, column: Measure) -> Slot:
        group = Group()
        shown = self._measures.value(group, self._row, self._rows, column)
        if shown is self._row and not self._is_certain(column):
            shown = shown._replace(text=self._tokens.variable(shown.text))
            group = self._copy_row(column, shown)
        self._shown[column] = shown
        self._join(column, group)
        return shown

    def _copy_row(self, column: Measure, copy: Slot) -> Group:
        """The row again, where it is one of the column's things."""
        group = self._patterns.listing(self._row, self._rows)
        self._patterns.constrain(group, self._row, column.things, self._rows)
        group.add(f"BIND({self._row.text} AS {copy.text})", copy.text)
        return group

    def _add_aggregates(self, columns: list[Measure | Arithmetic]) -> None:
        measures = [column for column in columns if isinstance(column, Measure)]
        selection, keys = self._measures.aggregates(self._row, self._rows, measures, zeros=False)
        group = Group()
        group.subquery(self._without_phantoms(selection, measures[0]))
        self._computed.update(zip(measures, keys, strict=True))
        self._join(measures[0], group)

    def _without_phantoms(self, selection: Selection, measure: Measure) -> Selection:
        """Where GROUP BY finds no group, rdflib still gives a row, with nothing bound."""
        if not selection.group_by or self._patterns.dialect.remote:
            return selection
        rows = self._patterns.evaluator.terms(self._rows)
        values = self._patterns.evaluator.values(rows, measure)
        groups = (
            np.count_nonzero(values.keys)
            if measure.function is Function.COUNT
            else len(values.rows)
        )
        if groups and (groups == len(rows) or not self._where.parts):
            return selection
        return replace(selection, having=NOT_EMPTY)

    def _add_arithmetic(self, column: Arithmetic) -> Key:
        group = self._where if self._is_certain(column) else Group()
        left, right = (
            self._measures.key(group, self._row, self._rows, side)
            for side in (column.left, column.right)
        )
        name = self._tokens.variable("ratio" if column.operator == "/" else "difference")
        if column.operator == "/":
            group.filter(f"{right.text} != 0")
            # In pyoxigraph a quotient of decimals can be unbound, even 0 / 1.5.
            left = (
                left
                if left.text.startswith("xsd:double")
                else Key(self._measures.as_double(left.text))
            )
        group.add(f"BIND({left.text} {column.operator} {right.text} AS {name})", name)
        if groups_rows(column.left) or groups_rows(column.right):
            group.filter(f"BOUND({name})")
        if group is not self._where:
            self._where.optional(group)
        return Key(name, ragged=column.operator == "-" and (left.ragged or right.ragged))

    def _join(self, column: Measure, group: Group) -> None:
        if self._is_certain(column):
            self._where.extend(group)
        else:
            self._where.optional(group)

    def _order_by(self, order: Order) -> list[str]:
        """DISTINCT keeps each row where it first comes, which is at its best value."""
        measure = order.measure
        complete = self._measures.is_complete(self._rows, measure)
        if measure in self._computed:
            key, complete = self._computed[measure].text, True
        elif complete and (shown := self._shown_alone(measure)) is not None:
            key = self._measures.on_scale(Group(), shown, measure).text
        elif complete:
            key = self._measures.key(self._where, self._row, self._rows, measure).text
        else:
            group = Group()
            if not measure.attribute and measure.link == () and not groups_rows(measure):
                group = self._patterns.listing(self._row, self._rows)
            key = self._measures.key(group, self._row, self._rows, measure).text
            if key[0] != "?" or key == self._row.text:
                formula, key = key, self._tokens.variable("key")
                group.add(f"BIND({formula} AS {key})", key)
            self._where.optional(group)
        if order.descending:
            return [f"DESC({key})"]
        return [key] if complete else [f"DESC(BOUND({key}))", key]

    def _shown_alone(self, measure: Measure) -> Slot | None:
        """The column that shows a measure's values, if each row has no more than one."""
        for column, slot in self._shown.items():
            if replace(column, scale=measure.scale) == measure:
                rows = self._patterns.evaluator.terms(self._rows)
                if len(self._patterns.evaluator.reached(rows, measure).rows) == len(rows):
                    return slot
        return None

    def _is_certain(self, column: Measure | Arithmetic) -> bool:
        """Whether every row of the result has a value in the column."""
        if not may_be_missing(self._query, column):
            return True
        if isinstance(column, Arithmetic):
            return False
        if column.link is None:
            return not shows_terms(column) and self._measures.is_complete(None, column)
        return not column.attribute and not column.things

    def _may_repeat(self) -> bool:
        """Whether two rows could differ only in how a computed number is typed."""
        if self._query.rows is None or _THE_ROW in self._query.columns:
            return any(isinstance(column, Arithmetic) for column in self._query.columns)
        return True


def _can_start_at_constant(column: Measure | Arithmetic) -> bool:
    """Whether a column neither shows the row nor groups by it."""
    return (
        isinstance(column, Measure)
        and column.function is Function.VALUE
        and bool(column.link or (column.attribute and not column.things))
    )


def _same_values(first: Measure | Arithmetic, second: Measure) -> bool:
    """Whether two aggregates can share a subquery."""
    if first == second:
        return True
    return (
        isinstance(first, Measure)
        and not {first.function, second.function} & {Function.VALUE, Function.COUNT}
        and (first.link, first.things, first.attribute, scale_of(first))
        == (second.link, second.things, second.attribute, scale_of(second))
    )
