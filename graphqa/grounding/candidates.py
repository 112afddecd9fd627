"""From a question's text to its ranked candidate queries."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphqa.ccg.lexicon import Lexicon, english
from graphqa.ccg.logic import Word
from graphqa.ccg.parser import Parse, parse, quotations
from graphqa.graphs.phrases import AGGREGATES, Phrase, Request, flatten, request_of
from graphqa.graphs.query import Query
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.grounding.answers import Candidate, answers
from graphqa.grounding.glosses import Glosses
from graphqa.grounding.mentions import Mention, find_mentions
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

_SPANS = 8
_FLAT_SPANS = 5
_HOPELESS = 4.5
"""How far behind the best mention a span may be, unless it scores above zero by itself."""
PRIORS.update(
    {
        "parse: dearer than the best": -0.5,
        "parse: flat": -1.0,
        "parse: a statement": -2.0,
        "parse: a question word is no target": -3.0,
        "parse: a target with no noun": -0.3,
        "parse: an inner count": -0.5,
        "leaves out a likely name": -1.0,
        "table: first column only": -1.0,
    }
)


@dataclass(frozen=True, slots=True)
class Settings:
    """How widely to search."""

    beam: int = 18
    """How many paths to the answer are followed. Inner phrases get a third as many."""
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


class Reading(NamedTuple):
    """A candidate, with the parse that it came from."""

    query: Query
    support: Support
    terms: Terms | None
    parse: Parse
    request: Request


class Analysis(NamedTuple):
    """All that was made of one question. The readings are distinct queries, best first."""

    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    parse: Parse
    request: Request
    readings: list[Reading]
    scene: Scene


def analyse(
    grounder: Grounder, text: str, today: datetime.date, given: Sequence[Mention] = ()
) -> Analysis:
    """Search for the queries that a question may mean. `given` mentions displace all others there."""
    store, weights, lexicon = grounder.store, grounder.weights, grounder.lexicon
    tokens = tokenize(text)
    values = find_values(tokens, today)
    mentions = find_mentions(tokens, values, store, lexicon, weights)
    mentions = [*given, *(m for m in mentions if not any(_crosses(m.span, g.span) for g in given))]
    spans = _spans(mentions)
    costs = dict.fromkeys(quotations(tokens), -1.0) | {
        s: 0.3 - 0.5 * m[0].score for s, m in spans.items()
    }
    requests: dict[Request, Parse] = {}
    for parsed in parse(tokens, costs, values, lexicon):
        requests.setdefault(request_of(ungrounded_graph(parsed.formula)), parsed)
        if len(requests) >= grounder.settings.parses:
            break
    first, cheapest = next(iter(requests.items()))
    synonyms, meanings = grounder.glosses.find(tokens)
    topic = mentions[0].span if mentions and mentions[0].score > -1.5 else None
    wording = Wording(tokens, values, topic, store.glossary, lexicon, weights, synonyms)
    numbers = {(value.start, value.end): value for value in values}
    beam = grounder.settings.beam
    scene = Scene(
        store, wording, weights, spans, numbers, meanings, today.isoformat(), beam, ground
    )
    names = [Word(*span, "") for span in list(spans)[:_FLAT_SPANS]]
    work = [
        (request, parsed, _parse_support(scene, request, parsed.cost - cheapest.cost))
        for request, parsed in list(requests.items())[: grounder.settings.parses]
    ]
    headed = next((r for r in requests if r.columns and r.columns[0].nouns and not r.polar), first)
    work.append(
        (
            flatten(first if first.polar or first.key else headed, names),
            cheapest,
            scene.note("parse: flat"),
        )
    )
    readings = [
        Reading(query, support + note + _names_left(scene, support.used), terms, parsed, request)
        for request, parsed, note in work
        for query, support, terms in _candidates(scene, request)
    ]
    distinct: dict[Query, Reading] = {}
    for reading in best(readings, len(readings)):
        distinct.setdefault(reading.query, reading)
    return Analysis(tokens, mentions, cheapest, first, list(distinct.values()), scene)


def _parse_support(scene: Scene, request: Request, cost: float) -> Support:
    """The grammar's own preference, and where each preposition was attached."""
    features = {"parse: dearer than the best": cost}
    for column in request.columns[:1]:
        features["parse: a target with no noun"] = float(not column.nouns and not request.polar)
        features["parse: an inner count"] = float(any(k.child.mark("count") for k in column.links))
        features["parse: a statement"] = float(request.polar and scene.wording.kinds[0] != "")
        features["parse: a question word is no target"] = float(
            request.polar and scene.wording.lemmas[0] in ("who", "what", "which")
        )
    features["parse: columns"] = len(request.columns)
    for phrase in request.columns[0].walk() if request.columns else ():
        for link in phrase.links:
            if any(word.lemma == link.far for word in link.words):
                features[f"parse: {link.far} on a {'verb' if link.words[1:] else 'noun'}"] = 1.0
    return scene.weigh(features)


def _names_left(scene: Scene, used: int) -> Support:
    """How likely the names are that a candidate makes no use of."""

    def find() -> Support:
        taken, left = used, 0.0
        for span, mentions in scene.mentions.items():
            mask = (1 << span[1]) - (1 << span[0])
            if not mask & taken:
                taken |= mask
                left += min(max(mentions[0].score + 0.5, 0), 2) / 2
        return scene.weigh(
            {"leaves out a likely name": left, "uses no name": float(not used and left > 0)}
        )

    return scene.once(("left", used), find)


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
    if several and not grouped:
        yield from unions(scene, request)
    if not several:
        yield from answers(scene, request)
        return
    note = scene.note("table: first column only")
    column: Phrase = request.columns[0]
    for query, support, terms in answers(scene, request._replace(columns=(column,))):
        yield Candidate(query, support + note, terms)
