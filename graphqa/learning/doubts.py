"""Reasons to decline whatever the confidence, and what to suggest instead."""

from collections.abc import Iterator

from graphqa.ccg.logic import Word
from graphqa.graphs.phrases import Phrase, Request
from graphqa.graphs.query import Among
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.lookups import Match
from graphqa.grounding.requests import operators
from graphqa.grounding.routes import exits
from graphqa.grounding.scene import Scene
from graphqa.language.forms import known_forms, word_table
from graphqa.learning.amounts import amount_doubts
from graphqa.learning.pitfalls import pitfalls
from graphqa.store.conventions import DEFAULT
from graphqa.store.interface import Entity, Kind

_UNEXPLAINED = 0.3
_NO_COUNTERPART = 0.4
_NO_QUALITY = 0.5
_SURE_NAME = 0.5
_SAID = 0.9
_IDLE, _PLACES = (frozenset(word_table("roles")[role]) for role in ("idle", "place"))
_LOOSE = ("still", "now", "currently", "contain", "contains", "include", "includes")
"""Operators that need not be. Facts with no dates hold now, and a dish may contain a thing."""
_LISTED = 8


def doubt(analysis: Analysis, reading: Reading) -> str:
    """Why the reading answers another question than the one asked, or "" if none is known."""
    return next(_doubts(analysis, reading), "")


def unexplained(analysis: Analysis, reading: Reading, *kinds: str, under: float) -> list[Word]:
    """The runs of words of these kinds that the reading makes little of."""
    wording, runs = analysis.scene.wording, list[Word]()
    for at, cover in enumerate(reading.support.cover.tolist()):
        if wording.kinds[at] in kinds and cover < under:
            hyphen = int(wording.lemmas[at - 1] == "-")
            start = runs.pop().start if runs and runs[-1].end + hyphen == at else at
            runs.append(Word(start, at + 1, wording.text(Word(start, at + 1, ""))))
    return runs


def suggestion(analysis: Analysis) -> str:
    """What the graph does know: about the thing that the question names, or else at all."""
    scene, store = analysis.scene, analysis.scene.store
    for mention in analysis.mentions[:1]:
        (thing,) = store.cells(mention.terms[:1])
        if mention.score > -_SURE_NAME and isinstance(thing, Entity) and thing.label:
            routes, steps = exits(scene, scene.terms((Among(mention.terms[:1]),))), store.steps
            found = routes.starts[routes.counts > 0].tolist()
            found = [s for s in found if not (steps.naming[s] or steps.keys[s] in DEFAULT.aliases)]
            found.sort(key=lambda step: (bool(steps.backwards[step]), -int(steps.facts[step])))
            if found:
                return f"About {thing.label} it knows: {_list([steps.labels[s] for s in found])}."
    order = (-store.classes.sizes).argsort(kind="stable")[: 2 * _LISTED].tolist()
    known = _list([store.classes.labels[category] for category in order])
    return f"It knows about: {known}." if known else "To see what it holds, run graphqa info."


def _doubts(analysis: Analysis, reading: Reading) -> Iterator[str]:
    scene, wording = analysis.scene, analysis.scene.wording
    if scene.exhausted:
        yield "the question has too many readings to search them all. Split it into simpler ones."
    yield from (value.doubt for value in scene.values.values() if value.doubt)
    yield from pitfalls(analysis, reading)
    for run in filter(None, [mention.cut for mention in reading.support.mentions]):
        yield f'nothing in this graph is called "{wording.text(Word(*run, ""))}". Check the name.'
    for word in unexplained(analysis, reading, "negation", "disjunction", under=1):
        yield f'it is not clear what "{word.lemma}" applies to. Say it in other words.'
    for word in unexplained(analysis, reading, "value", under=_UNEXPLAINED):
        if not _is_filler(scene, word):
            yield f'no fact here can be held against "{word.lemma}". {suggestion(analysis)}'
    for word in unexplained(analysis, reading, "name", under=_UNEXPLAINED):
        if word.lemma.istitle() or word.lemma.isupper() or not scene.weights.large:
            named = any(s < word.end and word.start < e for s, e in scene.mentions)
            cause = "links the rest of the question to" if named else "matches"
            yield f'nothing in this graph {cause} "{word.lemma}". {suggestion(analysis)}'
    if _answers_who_with_no_one(analysis, reading):
        yield f"the question asks who, and the graph names no one for it. {suggestion(analysis)}"
    if wanted := _missing_value(analysis, reading):
        yield f"the question asks for {wanted}, and the graph gives none. {suggestion(analysis)}"
    for word in _stray_nouns(analysis, reading):
        yield f'nothing in this graph matches "{wording.text(word)}" here. {suggestion(analysis)}'
    for mention in reading.support.mentions:
        start, text = mention.span[0], wording.text(Word(*mention.span, ""))
        sort = start and wording.lemmas[start - 1] in ("what", "which") and text.islower()
        if sort and mention.match is Match.PARTIAL and not scene.weights.large:
            yield f'nothing in this graph is a "{text}". {suggestion(analysis)}'
    for word in qualities(analysis, reading) if not scene.weights.large else ():
        before_a_noun = wording.kinds[word.end : word.end + 1] not in ([], [""])
        if before_a_noun and reading.support.cover[word.start] < _NO_QUALITY:
            text = wording.text(word)
            yield f'nothing in this graph says what is "{text}". {suggestion(analysis)}'
    for (start, end), (mention, *_) in scene.mentions.items():
        unused = reading.support.cover[start:end].max() < _UNEXPLAINED
        if unused and mention.match is not Match.PARTIAL and mention.score > _SURE_NAME:
            text, hint = wording.text(Word(start, end, "")), suggestion(analysis)
            yield f'nothing in this graph links the rest of the question to "{text}". {hint}'
    left = operators(analysis.request) & operators(reading.request) & reading.support.free()
    for at in [at for at in range(len(analysis.tokens)) if left >> at & 1][:1]:
        if reading.support.cover[at] < _NO_COUNTERPART and analysis.tokens[at].word not in _LOOSE:
            text = analysis.tokens[at].text
            yield f'no fact here can be held against "{text}". {suggestion(analysis)}'
    yield from amount_doubts(analysis, reading)


def _stray_nouns(analysis: Analysis, reading: Reading) -> Iterator[Word]:
    """Nouns that the reading makes nothing of, and that the model has not learned to pass over.

    The noun asked for may be a loose word for the right answers, and so may any in a large graph.
    Those are stray only if no label anywhere is like them.
    """
    scene, wording = analysis.scene, analysis.scene.wording
    request = _parsed(analysis, reading)
    heads = [
        noun for column in request.columns[:1] if not request.polar for noun in column.nouns[-1:]
    ]
    for noun in (n for column in request.columns for p in column.walk() for n in p.nouns):
        at = noun.start
        if wording.content >> at & 1 and reading.support.cover[at] < _NO_COUNTERPART:
            if noun in heads or scene.weights.large:
                stray = wording.familiarity(at) < _NO_COUNTERPART
            else:
                stray = not (noun.lemma in _IDLE or scene.weights.has_learned(wording.lemmas[at]))
            if stray:
                yield noun


def _answers_who_with_no_one(analysis: Analysis, reading: Reading) -> bool:
    """Numbers and dates are no one. Nor are places, unless their label is in the question."""
    scene, terms = analysis.scene, reading.terms
    if terms is None or not reading.request.columns[0].mark("who") or scene.weights.large:
        return False
    if scene.kind(terms) in (Kind.NUMBER, Kind.DATE):
        return True
    sorts = [scene.store.classes.labels[category] for category in scene.shares(terms)]
    places = any(sort.rpartition(" ")[2] in _PLACES for sort in sorts)
    words = [at for at in range(len(analysis.tokens)) if not reading.support.used >> at & 1]
    return places and reading.support.cover[words].max(initial=0) < _SAID


def _missing_value(analysis: Analysis, reading: Reading) -> str:
    """The sort of value that is asked for, if the answers are nothing like it."""
    scene, terms = analysis.scene, reading.terms
    if terms is None or not len(terms) or scene.weights.large:
        return ""
    kind, column = scene.kind(terms), reading.request.columns[0]
    if column.mark("when") and kind is Kind.BOOLEAN:
        return "a date"
    return "an amount" if column.mark("much") and kind in (Kind.THING, Kind.BOOLEAN) else ""


def qualities(analysis: Analysis, reading: Reading) -> list[Word]:
    """The words that restrict a noun all by themselves: "navigable", "retired", "who complained".

    Those that the model has learned for this graph are left out.
    """
    wording, weights = analysis.scene.wording, analysis.scene.weights
    found: list[Word] = []
    for phrase in (p for column in _parsed(analysis, reading).columns for p in column.walk()):
        found += phrase.adjectives
        for link in phrase.links:
            if link.child == Phrase() and link.words:
                passive = "participle" in known_forms(analysis.tokens[link.words[0].start].word)
                found += link.words[:1] if passive or link.near == "arg1" else ()
    return [
        word
        for word in found
        if wording.kinds[word.start] not in ("", "unit") and word.lemma not in _IDLE
        if not weights.has_learned(wording.lemmas[word.start])
    ]


def _parsed(analysis: Analysis, reading: Reading) -> Request:
    """The reading's own request, or for the flat one the best parse's."""
    return analysis.request if reading.support.notes("parse: flat") else reading.request


def _is_filler(scene: Scene, word: Word) -> bool:
    """Whether a number or date restricts nothing: "today", "which one"."""
    return word.lemma.lower() in ("today", "one", "once", "first", "a single")


def _list(labels: list[str]) -> str:
    distinct = list(dict.fromkeys(labels))
    return ", ".join(distinct[:_LISTED]) + " and more" * (len(distinct) > _LISTED)
