"""Ground comparisons and superlatives, once a measure has been chosen for them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from graphqa.ccg.logic import Word
from graphqa.graphs.phrases import AGGREGATES, RANKS, Link, Phrase
from graphqa.graphs.query import (
    AnyOf,
    Best,
    Compare,
    Function,
    Measure,
    Node,
    Not,
    Operator,
    Related,
    Scale,
    reverse,
)
from graphqa.grounding.gauges import ORDERED, Gauge, is_timelike
from graphqa.grounding.partials import Option
from graphqa.grounding.routes import exits
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support, best
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of
from graphqa.language.forms import word_table
from graphqa.language.values import Value
from graphqa.store.arrays import sample

_OPERATORS: dict[str, Operator] = {"<": "<", "<=": "<=", "=": "=", ">=": ">=", ">": ">"}
_TURNED: dict[Operator, Operator] = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
_PREPOSITIONS = {"after": ">", "before": "<", "over": ">", "under": "<"}
_PLACES = ("over", "under", "above", "below")
_QUANTIFIERS = ("much", "many", "most", "least", "few", "more", "less", "fewest", "fewer", "little")
PRIORS.update(
    {
        "ranks": 1.5,
        "ranks by a word that a label explains": -2.0,
        "ranks a count, as a quantifier asks": 0.8,
        "ranks a count, against an adjective": -1.5,
        "compares": 0.8,
        "compares with a thing by a preposition": -3.0,
        "compares a year with a number that is no year": -1.5,
        "compares a number with a year": -0.7,
        "compares a count for equality": -1.0,
        "compares a count with a large number": -2.0,
        "and: both values": 0.0,
    }
)


def tests_of(link: Link) -> list[Link]:
    """The comparisons that a link makes of its child: "with a population over 1,000", "in 1997"."""
    child = link.child
    tests = [below for below in child.links if below.operator in _OPERATORS or is_bare_value(below)]
    tests = [test._replace(operator=test.operator or _implied(test)) for test in tests]
    if child.value or (child.choices and child.choices[0].value):
        bare = Phrase(value=child.value, choices=child.choices, marks=child.marks)
        tests.append(Link(bare, operator=_implied(link)))
    elif child.name and link.far in ("after", "before"):
        tests.append(Link(child, operator=_implied(link)))
    elif (number := child.mark("quantity")) and not child.mark(*RANKS):
        tests.append(Link(Phrase(value=number.word), operator=_implied(link)))
    return tests


def untested(phrase: Phrase) -> Phrase:
    """A phrase without its value, comparisons and rank."""
    links = [b for b in phrase.links if b.operator not in _OPERATORS and not is_bare_value(b)]
    plain = phrase.unmarked(*RANKS, "place", "quantity")
    return plain._replace(name=None, value=None, choices=(), links=tuple(links))


def is_bare_value(link: Link) -> bool:
    child = link.child
    valued = child.value or (child.choices and child.choices[0].value)
    return bool(valued) and not child.nouns and link.far in ("of", "same") and not link.negated


def compared(
    scene: Scene, gauge: Gauge, tests: Sequence[Link], adjectives: Sequence[Word]
) -> list[Option]:
    """The ways to make a measure pass all the tests."""
    found = []
    for parts in product(*(_signed(scene, gauge, t, adjectives) for t in tests)):
        conditions = _as_range(tuple([c for part in parts for c in part.conditions]))
        found.append(Option(conditions, sum((part.support for part in parts), gauge.support)))
    return found


def ranked(scene: Scene, gauge: Gauge, phrase: Phrase, before: Support) -> Option:
    """Keep the things that come first, or in the place that the phrase names."""
    mark = phrase.mark(*RANKS)
    assert mark is not None
    words = [mark.word, *phrase.adjectives]
    counted = gauge.measure.function is Function.COUNT
    scaled = words if mark.kind == "most" else words[1:]
    high = _means_high(scene, gauge.measure, scaled) == (mark.kind == "most")
    place, top = (phrase.mark(kind) for kind in ("place", "quantity"))
    notes = ["ranks"]
    if before.cover[mark.word.start] > 0.75:
        notes.append("ranks by a word that a label explains")
    if counted:
        asked = phrase.mark("count") or (is_quantifier(mark.word) and not phrase.adjectives)
        notes.append(
            "ranks a count, " + ("as a quantifier asks" if asked else "against an adjective")
        )
        notes += [f'ranks a count by "{word.lemma}"' for word in words]
    spent = mask_of([m.word for m in (mark, place, top) if m]) & ~gauge.support.used
    count, nth = (max(1, int(scene.value(m.word).number or 1)) if m else 1 for m in (top, place))
    condition = Best(gauge.measure, high, min(count, 2**31), min(nth, 2**31))  # more than any graph
    return Option((condition,), gauge.support + scene.note(*notes, spends=spent))


def is_quantifier(word: Word) -> bool:
    return word.lemma.removeprefix("the ") in _QUANTIFIERS


def _implied(link: Link) -> str:
    return _PREPOSITIONS.get(link.far, "=")


def _means_high(scene: Scene, measure: Measure, words: Sequence[Word]) -> bool:
    """Whether more of what the words say means a higher value. "Older" does not, for a date."""
    lemmas = [word.lemma for word in words if word.lemma not in _QUANTIFIERS]
    ends = next(filter(None, map(word_table("scales").get, lemmas)), None)
    return ends is None or (ends[1] == "late" if is_timelike(scene, measure) else ends[0] == "high")


def _signed(scene: Scene, gauge: Gauge, test: Link, adjectives: Sequence[Word]) -> list[Option]:
    found = best(_test(scene, gauge, test, adjectives), 2)
    return [negated(scene, option) for option in found] if test.negated else found


def negated(scene: Scene, option: Option) -> Option:
    note = scene.note("negates", spends=scene.wording.negations)
    return Option((Not(option.conditions),), option.support + note)


def _test(scene: Scene, gauge: Gauge, test: Link, adjectives: Sequence[Word]) -> Iterator[Option]:
    measure, standard = gauge.measure, test.child
    operator = _OPERATORS[test.operator]
    if not _means_high(scene, measure, [*test.words, *(adjectives if test.words else ())]):
        operator = _TURNED[operator]
    support = scene.note("compares", spends=mask_of(test.words))
    if words := [p.value for p in (standard, *standard.choices) if p.value]:
        nodes = [_against(measure, operator, _as_stored(scene, measure, w)) for w in words]
        if not all(nodes):
            return
        notes = _value_notes(scene, measure, operator, scene.value(words[0]))
        support += scene.note(*notes, spends=mask_of(words))
        support += scene.note(spends=scene.wording.disjunctions if words[1:] else 0)
        either = scene.note(*["and: either value"] * bool(standard.mark("and")))
        yield Option((AnyOf(tuple(nodes)),) if nodes[1:] else nodes[0], support + either)
        if standard.mark("and"):
            yield Option(sum(nodes, ()), support + scene.note("and: both values"))
        return
    if standard.name and any(word.lemma in _PLACES for word in test.words):
        support += scene.note("compares with a thing by a preposition")
    for other, reason in _standards(scene, measure, operator, standard):
        yield Option((Compare(measure, operator, other),), support + reason)


def _as_stored(scene: Scene, measure: Measure, word: Word) -> Value:
    """A percentage is a fraction where a property's values all lie from 0 to 1."""
    value = scene.value(word)
    if value.unit != "%" or value.number is None or not measure.attribute:
        return value
    stored = sample(scene.range_of(measure.attribute[-1]), 256).tolist()
    numbers = [cell for cell in scene.store.cells(stored) if isinstance(cell, int | float)]
    fractions = numbers and all(abs(number) <= 1 for number in numbers)
    return replace(value, number=round(value.number / 100, 12)) if fractions else value


def _against(measure: Measure, operator: Operator, value: Value) -> Node:
    if measure.function is Function.COUNT and value.unit:
        return ()
    if measure.scale is Scale.NUMBER and value.number is not None:
        return (Compare(measure, operator, value.number),)
    if measure.scale is not Scale.DATE or value.period is None:
        return ()
    start, end = value.period.start, value.period.end
    if operator == "=":
        return (Compare(measure, ">=", start, end),)
    after = operator[0] == ">"
    return (Compare(measure, ">=" if after else "<", end if operator in (">", "<=") else start),)


def _value_notes(scene: Scene, measure: Measure, operator: str, value: Value) -> list[str]:
    if measure.function is Function.COUNT:
        large = (value.number or 0) > 500
        return ["compares a count with a large number"] * large + [
            "compares a count for equality" if operator == "=" else "compares a count"
        ]
    if is_timelike(scene, measure):
        return [
            "compares a year" if value.period else "compares a year with a number that is no year"
        ]
    return ["compares a number with a year" if value.period else "compares a number"]


def _standards(
    scene: Scene, measure: Measure, operator: str, standard: Phrase
) -> Iterator[tuple[Measure, Support]]:
    """What to compare with: a quantity that the phrase names, or the same one of what it names."""
    mark = standard.mark(*AGGREGATES[1:])
    extreme = Function.MAXIMUM if operator[0] == ">" else Function.MINIMUM
    function = Function(mark.kind) if mark else extreme if standard.mark("all") else Function.VALUE
    spent = scene.note(spends=mask_of([mark.word] if mark else []))
    plain = measure.function is Function.VALUE and bool(measure.attribute)
    if mark and plain and not standard.links:
        owners = (Related(measure.attribute),)
        own = scene.note("compares with its own aggregate", spends=mask_of(standard.nouns))
        yield Measure(function, measure.attribute, None, owners, measure.scale), spent + own
    for other in scene.ground(standard.unmarked(*AGGREGATES))[:3]:
        if scene.kind(other.like) in ORDERED:
            things, attribute = other.owner()
            same = "the same" if attribute == measure.attribute else "another"
            note = scene.note(f"compares with {same} attribute")
            yield (
                Measure(function, attribute, None, things, measure.scale),
                spent + other.support + note,
            )
        elif measure.link and measure.function is Function.COUNT:
            things = (Related((*reverse(measure.link),), other.node), *measure.things)
            yield Measure(Function.COUNT, (), None, things), other.support
        elif (
            plain
            and (exits(scene, other.like).starts == (measure.link or measure.attribute)[0]).any()
        ):
            path = (*(measure.link or ()), *measure.attribute)
            yield Measure(function, path, None, other.node, measure.scale), spent + other.support


def _as_range(conditions: Node) -> Node:
    """ "Between 1 and 5" is true of one value, not of two that each pass one test."""
    match conditions:
        case (
            Compare(measure, ">=", low, None),
            Compare(other, "<=" | "<", float() | str() as high, None),
        ):
            if measure == other:
                return (Compare(measure, ">=", low, high),)
    return conditions
