"""What can be wrong with the amounts that a query compares or adds: units, and missing values."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import NamedTuple

from graphqa.graphs.query import (
    Among,
    Ask,
    Best,
    Compare,
    Function,
    IsA,
    Measure,
    Node,
    Related,
    Scale,
    reverse,
)
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.routes import exits
from graphqa.grounding.scene import Scene
from graphqa.language.forms import lemma, word_table
from graphqa.language.tokens import name_words
from graphqa.store.interface import Kind

_LISTED = 8
_MONEY = frozenset(["price", "cost", "amount", "total", "value", "salary", "fee", "budget"])
_MEASURED = frozenset(["amount", "value", "quantity", "weight", "mass", "length", "volume", "size"])
_UNIT_LABELS = ("unit", "units", "uom", "unit code", "unit text", "unit of measure")
_KINDS = {Scale.NUMBER: Kind.NUMBER, Scale.DATE: Kind.DATE}


class _Use(NamedTuple):
    """A measure, and the conditions that come before it in its node."""

    measure: Measure
    among: Node
    ordered: bool
    """Whether its values are ranked, compared or aggregated, and not just shown."""


def amount_doubts(analysis: Analysis, reading: Reading) -> Iterator[str]:
    """Amounts in several units, or in another than the question's, and comparisons with nothing."""
    scene, asked = analysis.scene, _asked_units(analysis)
    for measure, among, ordered in _uses(reading.query):
        if not measure.attribute or scene.store.steps.kinds[measure.attribute[-1]] != Kind.NUMBER:
            continue
        if not (ordered or asked):
            continue
        label = scene.store.steps.labels[measure.attribute[-1]]
        beside = _units_beside(scene, measure, among)
        if len(beside) > 1:
            yield f"these amounts are in different units ({', '.join(beside)}). Ask about one."
        elif asked:
            said = [scene.store.steps.comments[measure.attribute[-1]], label, *beside]
            stated = _units(word for text in said for word in name_words(text) or [text])
            for dimension, unit in sorted(stated) if asked.isdisjoint(stated) else ():
                if any(dimension == other for other, _ in asked):
                    yield f'"{label}" is in {unit} here, and is not converted. Ask in {unit}.'
    if isinstance(reading.query, Ask):
        yield from _unknowns(scene, reading.query.node)


def passed_over(scene: Scene, reading: Reading) -> Iterator[str]:
    """A note for each property that is compared or ranked though some of its values cannot be."""
    ranked = {
        (use.measure.attribute[-1], _KINDS[use.measure.scale]): None
        for use in _uses(reading.query)
        if use.ordered and use.measure.function is Function.VALUE
        if use.measure.attribute and use.measure.scale in _KINDS
    }
    for step, kind in ranked:
        if odd := int((scene.store.kinds(scene.range_of(step)) == Kind.TEXT).sum()):
            values = "1 text" if odd == 1 else f"{odd:,} texts"
            label = scene.store.steps.labels[step]
            yield f'Passed over {values} among the {kind.name.lower()}s of "{label}".'


def _uses(part: object, among: Node = (), ordered: bool = False) -> Iterator[_Use]:
    """Every measure in a part of a query. Values that are simply listed count as one too."""
    if isinstance(part, tuple):
        for at, inner in enumerate(part):
            if isinstance(inner, Best | Compare):
                yield from _uses(inner, tuple([c for c in part[:at] if not isinstance(c, Best)]))
            else:
                yield from _uses(inner, among)
    elif is_dataclass(part):
        if isinstance(part, Measure) and part.function is not Function.COUNT:
            yield _Use(part, among, ordered or part.function is not Function.VALUE)
        elif isinstance(part, Related):
            yield _Use(
                Measure(attribute=reverse(part.path), link=None, things=part.other), (), False
            )
        for field in fields(part):
            yield from _uses(getattr(part, field.name), among, isinstance(part, Best | Compare))


def _asked_units(analysis: Analysis) -> set[tuple[str, str]]:
    """The units that the question gives with a number, or asks for: "3 hours", "in pounds"."""
    tokens, values = analysis.tokens, analysis.scene.values.values()
    words = [value.unit.lower() for value in values]
    words += [tokens[v.end - 1].word.lstrip("0123456789.,") for v in values if not v.period]
    ends = {value.end for value in values}
    for at, token in enumerate(tokens[1:], 1):
        if at in ends or tokens[at - 1].word in ("in", "square", "sq", "many"):
            words.append(token.word)
    return _units(word for word in words if word != "m")


def _units(words: Iterable[str]) -> set[tuple[str, str]]:
    table = _unit_table()
    found = (table.get(word) or table.get(lemma(word)) for word in words if word)
    return set(filter(None, found))


@cache
def _unit_table() -> dict[str, tuple[str, str]]:
    return {
        spelling: (key.split()[0], key.split()[1])
        for key, spellings in word_table("units").items()
        for spelling in spellings
    }


def _units_beside(scene: Scene, measure: Measure, among: Node) -> list[str]:
    """The currencies or units that the graph gives beside the values of a measure."""
    store, (*way, last) = scene.store, measure.attribute
    things = measure.things or (among if measure.link == () else ())
    listable = things and isinstance(things[0], Among | IsA | Related)
    having = Related(measure.attribute)
    holders = scene.terms((*things, having) if listable else (having, *things))
    holders = store.follow([(holders, tuple(way))])[0] if way else holders
    routes, words = exits(scene, holders), set(store.steps.labels[last].split())
    alone = scene.kind(holders) is Kind.MEDIATOR
    for step in routes.last[(routes.first < 0) & ~routes.leading_to(Kind.NUMBER)].tolist():
        label = store.steps.labels[step]
        whose = set(label.split()) - {"currency", "code", "has"}
        money = "currency" in label.split() and (alone or words & (whose or _MONEY))
        unit = label in _UNIT_LABELS and (alone or words & _MEASURED)
        own = label in [f"{word} unit" for word in words]
        if (money or unit or own) and not store.steps.backwards[step]:
            cells = store.cells(store.follow([(holders, (step,))])[0][:_LISTED].tolist())
            if cells:
                return [str(getattr(cell, "label", cell)) for cell in cells]
    return []


def _unknowns(scene: Scene, node: Node) -> Iterator[str]:
    """Whether Ann is older than Bo cannot be said if either has no age."""
    subject = node[:1] if isinstance(node[0], Among) else ()
    for test in (condition for condition in node if isinstance(condition, Compare)):
        sides = [(subject, test.measure)] if subject and test.measure.link == () else []
        sides += (
            [(test.standard.things, test.standard)] if isinstance(test.standard, Measure) else []
        )
        for things, measure in sides:
            plain = things and measure.attribute and measure.function is Function.VALUE
            if plain and not len(scene.terms((*things, Related(measure.attribute)))):
                label = scene.store.steps.labels[measure.attribute[-1]]
                yield f'the graph gives no "{label}" for one of these, so it cannot tell.'
