"""From a question's text to its ranked candidate queries."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphqa.ccg.lexicon import Lexicon, english
from graphqa.ccg.parser import Parse, parse, quotations
from graphqa.graphs.phrases import AGGREGATES, Phrase, Request
from graphqa.graphs.query import Query
from graphqa.graphs.ungrounded import Mark
from graphqa.grounding.answers import Candidate, answers
from graphqa.grounding.glosses import Glosses
from graphqa.grounding.mentions import Mention, find_mentions
from graphqa.grounding.requests import choose, omissions, operators
from graphqa.grounding.respelling import respelled
from graphqa.grounding.scene import Scene
from graphqa.grounding.search import ground
from graphqa.grounding.support import Support, best
from graphqa.grounding.tables import differences, tables, unions
from graphqa.grounding.weights import PRIORS, Weights
from graphqa.grounding.wording import Wording
from graphqa.language.quantities import find_values
from graphqa.language.tokens import Token, tokenize
from graphqa.language.values import Span
from graphqa.store.interface import Store, Terms

_SPANS, _PARSES = 8, 8
_NEEDED = ("value", "negation", "disjunction")
_NARROWER = 2 / 3
"""The share of the beam and slack that a large graph gets. Each step costs more there."""
_HOPELESS = 4.5
"""How far behind the best mention a span may be, unless it scores above zero by itself."""
PRIORS.update({"table: first column only": -1.0, "table: an unasked sum": -1.0})


@dataclass(frozen=True, slots=True)
class Settings:
    """How widely to search."""

    beam: int = 18
    """How many paths to the answer are followed. Inner phrases get a third as many."""
    slack: float = 3.0
    """How far behind the best a partial grounding may score and still be followed up."""
    parses: int = 3
    """How many ungrounded graphs are grounded beside the flat one, which alone is left at 0."""


@dataclass(frozen=True, slots=True)
class Grounder:
    """A graph, with all that is needed to read questions about it."""

    store: Store
    weights: Weights
    glosses: Glosses = field(default_factory=Glosses)
    settings: Settings = Settings()
    lexicon: Lexicon = field(default_factory=english)
    features: tuple[Feature, ...] = ()
    focus: Callable[[Grounder, str, Sequence[str]], Grounder] | None = None
    """For a graph too large to copy, what fetches the part that a question is about."""

    def about(self, text: str, kept: Sequence[str] = ()) -> Grounder:
        """The grounder for one question. Its store has the terms that are `kept`, in N-Triples."""
        return self.focus(self, text, kept) if self.focus else self


class Reading(NamedTuple):
    """A candidate, with the parse that it came from."""

    query: Query
    support: Support
    terms: Terms | None
    parse: Parse
    request: Request


Feature = Callable[[Scene, Reading], Mapping[str, float]]
"""A user's own features of a whole candidate: names with values."""


class Analysis(NamedTuple):
    """All that was made of one question. The readings are distinct queries, best first."""

    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    parse: Parse
    request: Request
    readings: list[Reading]
    scene: Scene
    respelled: tuple[Token, ...] = ()


def analyse(
    grounder: Grounder, text: str, today: datetime.date, given: Sequence[Mention] = ()
) -> Analysis:
    """Search for the queries that a question may mean. `given` mentions displace their rivals."""
    grounder = grounder.about(text)
    store, weights, lexicon = grounder.store, grounder.weights, grounder.lexicon
    tokens = tokenize(text)
    mended = respelled(tokens, store, lexicon)
    tokens = tuple([mended.get(at, token) for at, token in enumerate(tokens)])
    values = find_values(tokens, today)
    mentions = find_mentions(tokens, values, store, lexicon, weights)
    mentions = [*given, *(m for m in mentions if not any(_crosses(m.span, g.span) for g in given))]
    spans = _spans(mentions)
    costs = dict.fromkeys(quotations(tokens), -1.0) | {
        s: 0.3 - 0.5 * m[0].score for s, m in spans.items()
    }
    synonyms, meanings = grounder.glosses.find(tokens)
    topic = mentions[0] if mentions and mentions[0].score > -1.5 else None
    wording = Wording(tokens, values, topic, store.glossary, lexicon, weights, synonyms)
    numbers = {(value.start, value.end): value for value in values}
    settings = grounder.settings
    share = _NARROWER if weights.large else 1
    widths = round(share * settings.beam), share * settings.slack
    scene = Scene(
        store, wording, weights, spans, numbers, meanings, today.isoformat(), *widths, ground
    )
    parses = parse(tokens, costs, values, lexicon, _PARSES // (1 + weights.large))
    chosen, flat = choose(scene, parses, settings.parses)
    first, asked = chosen[0], operators(chosen[0].request)
    readings: list[Reading] = []
    for rank, (request, parsed, note) in enumerate(
        (*chosen[:1][: settings.parses], flat, *chosen[1:])
    ):
        if rank > 1 and weights.large and _is_complete(scene, readings, asked):
            break
        readings += [
            Reading(
                query, support + note + omissions(scene, support, asked), terms, parsed, request
            )
            for query, support, terms in _candidates(scene, request)
        ]
    for feature in grounder.features:
        readings = [
            r._replace(support=r.support + scene.weigh(feature(scene, r))) for r in readings
        ]
    distinct: dict[Query, Reading] = {}
    for reading in best(readings, len(readings)):
        distinct.setdefault(reading.query, reading)
    return Analysis(
        tokens,
        mentions,
        first.parse,
        first.request,
        list(distinct.values()),
        scene,
        tuple(mended.values()),
    )


def _is_complete(scene: Scene, readings: list[Reading], asked: int) -> bool:
    """Whether the best reading so far leaves out no name, value or operator."""
    kinds = scene.wording.kinds
    needed = asked | sum(1 << at for at, kind in enumerate(kinds) if kind in _NEEDED)
    for (start, end), (mention, *_) in scene.mentions.items():
        needed |= ((1 << end) - (1 << start)) * (mention.score > 0)
    return any(not needed & reading.support.free() for reading in best(readings, 1))


def _spans(mentions: Sequence[Mention]) -> dict[Span, list[Mention]]:
    """The likeliest spans, each with its readings."""
    spans: dict[Span, list[Mention]] = {}
    for mention in mentions:
        alive = mention.score > min(0.0, mentions[0].score - _HOPELESS)
        if alive and (mention.span in spans or len(spans) < _SPANS):
            spans.setdefault(mention.span, []).append(mention)
    return spans


def _crosses(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _candidates(scene: Scene, request: Request) -> Iterator[Candidate]:
    if not request.columns:
        return
    grouped = request.key and any(column.mark(*AGGREGATES) for column in request.columns)
    ordered = request.order or any(mark.kind.endswith("scending") for mark in request.marks)
    several = len(request.columns) > 1
    if not request.polar and (several or grouped or ordered):
        yield from tables(scene, request)
    yield from differences(scene, request)
    if request.key and not (grouped or several or request.polar):
        (only,) = request.columns
        summed = only._replace(marks=(*only.marks, Mark("sum", request.key.marks[0].word)))
        for query, support, _ in tables(scene, request._replace(columns=(summed,))):
            yield Candidate(query, support + scene.note("table: an unasked sum"))
    if several and not grouped:
        yield from unions(scene, request)
    if not several:
        yield from answers(scene, request)
        return
    note = scene.note("table: first column only")
    column: Phrase = request.columns[0]
    for query, support, terms in answers(scene, request._replace(columns=(column,))):
        yield Candidate(query, support + note, terms)
