"""Measures as patterns and subqueries, and the comparisons and rankings made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from graphqa.graphs.query import Best, Compare, Function, Measure, Node, Scale
from graphqa.store.shapes import reached_by, scale_of
from graphqa.store.sparql import scales
from graphqa.store.sparql.scales import Key
from graphqa.store.sparql.syntax import Group, Selection, Slot
from graphqa.store.sparql.tokens import string

if TYPE_CHECKING:
    from graphqa.store.sparql.patterns import Patterns

NO_ROW = Slot("?", np.zeros(1, np.int32))
"""Stands in for the row where every measure is of the whole graph."""

_AGGREGATES = {
    Function.SUM: ("SUM", "total"),
    Function.AVERAGE: ("AVG", "average"),
    Function.MINIMUM: ("MIN", "min"),
    Function.MAXIMUM: ("MAX", "max"),
}
NOT_EMPTY = "COUNT(*) > 0"


def groups_rows(measure: Measure) -> bool:
    """Whether a measure is a subquery with a group for each row, which lists the rows itself."""
    return measure.function is not Function.VALUE and measure.link is not None


class Measures:
    """Writes the measures of one query. `rows` is always a node that lists the terms of `row`."""

    def __init__(self, patterns: Patterns) -> None:
        self._patterns = patterns
        self._tokens = patterns.tokens

    def listing(self, row: Slot, rows: Node, condition: Best | Compare) -> Group:
        """A pattern for those of `rows` that also meet the condition."""
        if isinstance(condition, Best):
            return self._best(row, rows, condition)
        group = Group()
        self.compare(group, row, condition, rows)
        return group

    def compare(self, group: Group, row: Slot, compare: Compare, rows: Node) -> None:
        standard, operator = compare.standard, compare.operator
        above_zero = not isinstance(standard, Measure | str) and (
            (operator == ">" and standard >= 0) or (operator in ("=", ">=") and standard > 0)
        )
        value = self.key(group, row, rows, compare.measure, zeros=not above_zero)
        if isinstance(standard, Measure):
            limit = self.key(group, row, rows, standard).text
        else:
            limit = self._constant(standard, value)
        test = f"{value.text} {operator} {limit}"
        if compare.upper is not None:
            below = "<=" if scale_of(compare.measure) is Scale.NUMBER else "<"
            test += f" && {value.text} {below} {self._constant(compare.upper, value)}"
        group.filter(test)

    def key(self, group: Group, row: Slot, rows: Node, measure: Measure, zeros: bool = True) -> Key:
        """Add a measure's patterns to `group`. Without `zeros`, a count of zero has no value."""
        if measure.function is Function.VALUE:
            return self.on_scale(group, self.value(group, row, rows, measure), measure)
        selection, (key,) = self.aggregates(row, rows, [measure], zeros)
        group.subquery(selection)
        return key

    def on_scale(self, group: Group, value: Slot, measure: Measure) -> Key:
        return scales.key(self._patterns.index, self._tokens, group, value, scale_of(measure))

    def value(self, group: Group, row: Slot, rows: Node, measure: Measure) -> Slot:
        """Add the patterns that lead from the row to a measure's values."""
        thing = self._thing(group, row, rows, measure, inline=bool(measure.attribute))
        return self._attribute(group, thing, measure)

    def aggregates(
        self, row: Slot, rows: Node, measures: Sequence[Measure], zeros: bool
    ) -> tuple[Selection, list[Key]]:
        """One subquery for a count, or for other aggregates of the same values."""
        first = measures[0]
        by = [] if first.link is None else [row.text]
        where = self._patterns.listing(row, rows) if by else Group()
        if first.function is Function.COUNT:
            counted = self._counted(where, row, rows, first, zeros)
            count = self._tokens.variable("count")
            formulas = {count: f"COUNT(DISTINCT {counted})"}
            return Selection([*by, count], where, formulas, group_by="".join(by)), [Key(count)]

        thing = self._thing(where, row, rows, first, inline=bool(first.attribute))
        value = self._attribute(where, thing, first)
        key = self.on_scale(where, value, first)
        once = [*dict.fromkeys([*by, *(s.text for s in (thing, value) if s.is_variable)])]
        adds = any(measure.function in (Function.SUM, Function.AVERAGE) for measure in measures)
        # An endpoint may hold one fact in several of its graphs.
        if adds and (
            self._patterns.dialect.remote or where.repeats or where.variables.difference(once)
        ):
            inner, where = where, Group()
            where.subquery(Selection(once, inner, distinct=True))
        formulas = {}
        for measure in measures:
            function, word = _AGGREGATES[measure.function]
            name = self._tokens.variable(f"{word} {value.text.rstrip('0123456789')}")
            formulas[name] = f"{function}({key.text})"
        # With no GROUP BY, nothing at all is still one group, and its sum is zero.
        having = "" if by or self.is_complete(None, first) else NOT_EMPTY
        selection = Selection([*by, *formulas], where, formulas, False, "".join(by), having)
        if having and self._patterns.dialect.remote:
            selection = self._filtered(selection)
        return selection, [key._replace(text=name) for name in formulas]

    def _filtered(self, selection: Selection) -> Selection:
        """The same as a HAVING of `NOT_EMPTY`, which Virtuoso takes only after GROUP BY."""
        size, outer = self._tokens.variable("values"), Group()
        formulas = selection.formulas | {size: "COUNT(*)"}
        outer.subquery(Selection(list(formulas), selection.where, formulas))
        outer.filter(f"{size} > 0")
        return Selection(selection.columns, outer)

    def is_complete(self, rows: Node | None, measure: Measure) -> bool:
        """Whether, in this graph, there are rows and each has a value of the measure."""
        if self._patterns.dialect.remote:
            return False
        evaluator = self._patterns.evaluator
        terms = np.zeros(1, np.int32) if rows is None else evaluator.terms(rows)
        return 0 < len(np.unique(evaluator.values(terms, measure).rows)) == len(terms)

    def as_double(self, expression: str) -> str:
        """A number as the one term that DISTINCT will take for all that equal it."""
        return f"{self._tokens.xsd('double')}({expression})"

    def _constant(self, standard: float | str, key: Key) -> str:
        if isinstance(standard, str):
            return string(standard)
        return self._tokens.number(standard, key.binary)

    def _thing(self, group: Group, row: Slot, rows: Node, measure: Measure, inline: bool) -> Slot:
        patterns, link, things = self._patterns, measure.link, measure.things
        if link == ():
            patterns.constrain(group, row, things, rows)
            return row
        step = link[-1] if link else None
        if inline:
            thing, things = patterns.slot(things, step)
        else:
            thing = patterns.variable(things, step)
        if link is None:
            group.extend(patterns.listing(thing, things))
        else:
            patterns.walk(group, row, link, thing)
            patterns.constrain(group, thing, things, reached_by(link[-1]))
        return thing

    def _attribute(self, group: Group, thing: Slot, measure: Measure) -> Slot:
        if not measure.attribute:
            return thing
        value = self._patterns.variable((), measure.attribute[-1])
        self._patterns.walk(group, thing, measure.attribute, value)
        return value

    def _counted(self, where: Group, row: Slot, rows: Node, measure: Measure, zeros: bool) -> str:
        if measure.link is None or not zeros:
            return self._thing(where, row, rows, measure, inline=False).text
        linked = Group()
        counted = self._thing(linked, row, rows, measure, inline=False).text
        if not measure.link:
            counted = self._tokens.variable("match")
            linked.add(f"BIND(1 AS {counted})", counted)
        where.optional(linked)
        return counted

    def _measured(self, row: Slot, rows: Node, measure: Measure) -> tuple[Group, Key]:
        """A pattern that lists the rows with their values."""
        group = Group() if groups_rows(measure) else self._patterns.listing(row, rows)
        return group, self.key(group, row, rows, measure)

    def _best(self, row: Slot, rows: Node, best: Best) -> Group:
        """Find the value that sets the mark among a copy of the rows, so that ties are all kept."""
        top, bottom = Function.MAXIMUM, Function.MINIMUM
        if not best.descending:
            top, bottom = bottom, top
        single = best.measure
        if single.function is Function.VALUE:
            single = replace(single, function=top)
        group, own = self._measured(row, rows, single if best.place > 1 else best.measure)
        rival = self._patterns.variable(rows)
        if best.place <= 1 and best.count <= 1:
            rivals, theirs = self._measured(rival, rows, best.measure)
            mark = self._tokens.variable("highest" if best.descending else "lowest")
            group.subquery(
                Selection([mark], rivals, {mark: f"{_AGGREGATES[top][0]}({theirs.text})"})
            )
            group.filter(f"{own.text} = {mark}")
            return group

        rivals, theirs = self._measured(rival, rows, single)
        mark, formulas = theirs.text, {}
        if best.place > 1 and theirs.ragged:
            mark = self._tokens.variable("level")
            formulas, own = {mark: self.as_double(theirs.text)}, Key(self.as_double(own.text))
        order = [f"DESC({mark})" if best.descending else mark]
        if best.place > 1:
            window = f"OFFSET {best.place - 1} LIMIT 1"
            level = Selection([mark], rivals, formulas, True, order_by=order, window=window)
            group.subquery(level.flattened())
            group.filter(f"{own.text} = {mark}")
            return group
        leaders = Group()
        ranked = Selection([mark], rivals, order_by=order, window=f"LIMIT {best.count}")
        leaders.subquery(ranked.flattened())
        cutoff = self._tokens.variable("cutoff")
        group.subquery(Selection([cutoff], leaders, {cutoff: f"{_AGGREGATES[bottom][0]}({mark})"}))
        group.filter(f"{own.text} {'>=' if best.descending else '<='} {cutoff}")
        return group
