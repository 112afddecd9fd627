"""The signs by which a reading's confidence is judged. None of them names a graph's relations."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphqa.ccg.categories import ROOT, head
from graphqa.ccg.parser import leaves
from graphqa.graphs.query import Ask
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.lookups import Match
from graphqa.grounding.requests import operators
from graphqa.grounding.route_features import NAMES
from graphqa.grounding.scene import Scene
from graphqa.grounding.weights import LARGE
from graphqa.grounding.wording import mask_of
from graphqa.learning.doubts import qualities

_RIVALS = 12
_TABLES = 5
"""How many readings that are no plain lists may be run, to see whether their answers agree."""
_CONTENT = ("name", "noun", "noun or verb", "verb", "adjective", "superlative")
_REPEATS = ("answer: only repeats a name", "answer: only what has the name")
_MISFITS = [f"answer: a thing for {wanted}" for wanted in ("when", "much", "degree")]
_UNLIKE_SORTS = ("is the same as another sort", "yes or no: of another sort")
_TEMPERATURE = 0.8
_TAUGHT = 0.8
"""The weight at which a word that was learned for a step is as good as its label."""
(
    _MATCH,
    _UNWORDED,
    _NO_FACTS,
    _BEHIND,
    _CONTRARY,
    _FAR,
    _GLOSS,
    _LABEL,
    _MEANT,
    _DETOUR,
    _AGAINST,
    _UNLIKE,
) = (
    NAMES.index(f"path: {name}")
    for name in (
        "a label matches",
        "no label matches the verb",
        "has no facts here",
        "gloss behind the best",
        "label says the opposite",
        "further steps",
        "either gloss like the question",
        "label like the question",
        "label means the link",
        "through a named thing",
        "runs against a verb that is its label",
        "unlike the scale",
    )
)


@dataclass(frozen=True, slots=True)
class Case:
    """One reading among its rivals."""

    analysis: Analysis
    reading: Reading
    share: float
    """Of the ranker's belief, on readings with the same answers."""
    lead: float
    empty: bool
    paths: list[list[float]]
    gaps: dict[str, list[float]]
    """How far each word is from being explained, by kind of word."""

    def gap(self, *kinds: str) -> float:
        return max([gap for kind in kinds for gap in self.gaps.get(kind, ())], default=0.0)

    def noted(self, *names: str) -> bool:
        return self.reading.support.notes(*names)

    def path(self, feature: int, pick: Callable[..., float], default: float = 0.0) -> float:
        return float(pick([path[feature] for path in self.paths], default=default))


def _all_gaps(case: Case) -> float:
    slight = ("light word", "unit", "adverb")
    return sum(gap**2 for kind, gaps in case.gaps.items() if kind not in slight for gap in gaps)


def _score_for_a_word(case: Case) -> float:
    words = 1 + case.analysis.scene.wording.content.bit_count()
    return min(max(case.reading.support.total / words, -1), 4)


def _strangest(case: Case) -> float:
    """How unlike every label the least familiar of the unexplained words is."""
    wording = case.analysis.scene.wording
    free = wording.content & case.reading.support.free()
    return max(
        [1 - wording.familiarity(at) for at in range(len(wording.kinds)) if free >> at & 1],
        default=0,
    )


def _quality(case: Case) -> float:
    cover = case.reading.support.cover
    return max(
        [1 - cover[word.start] for word in qualities(case.analysis, case.reading)], default=0
    )


def _weakest(case: Case, *uses: str) -> float:
    """How well the worst of the paths that serve these uses matches the question's words."""
    names = [f"{use} {NAMES[0]}" for use in uses]
    parts = case.reading.support.evidence
    return min([p.values[_MATCH] for p in parts if p.names and p.names[0] in names], default=1)


def _head(case: Case) -> float:
    heads = [noun for column in case.reading.request.columns[:1] for noun in column.nouns[-1:]]
    return float(case.reading.support.cover[heads[0].start]) if heads else 0.5


def _operators_left(case: Case) -> float:
    return bool(operators(case.analysis.request) & case.reading.support.free())


SIGNS: list[tuple[str, float, Callable[[Case], float]]] = [
    ("any", 0.0, lambda c: 1),
    ("odds among the readings", 0.8, lambda c: math.log((c.share + 0.02) / (1.02 - c.share))),
    ("lead over a different answer", 0.0, lambda c: min(max(c.lead, -3), 3)),
    ("score for a word", 0.3, _score_for_a_word),
    ("unexplained name", -2.0, lambda c: c.gap("name")),
    ("unexplained noun", -2.0, lambda c: c.gap("noun") ** 2),
    ("unexplained noun or verb", -1.0, lambda c: c.gap("noun or verb") ** 2),
    ("unexplained verb", -0.5, lambda c: c.gap("verb") ** 2),
    ("unexplained adjective", -1.0, lambda c: c.gap("adjective", "superlative") ** 2),
    ("unexplained value or negation", -2.0, lambda c: c.gap("value", "negation", "disjunction")),
    ("unexplained words", -0.3, lambda c: min(_all_gaps(c), 3)),
    ("worst gap", -1.0, lambda c: c.gap(*_CONTENT)),
    ("a word under half explained", -0.5, lambda c: c.gap(*_CONTENT) > 0.5),
    ("every word explained", 0.5, lambda c: c.gap(*_CONTENT) < 0.2),
    ("a word like no label", -1.0, _strangest),
    ("a loose label and a gap", -1.0, lambda c: (1 - c.path(_MATCH, min, 1.0)) * c.gap(*_CONTENT)),
    ("operator left out", -1.0, _operators_left),
    ("weakest label", 0.5, lambda c: c.path(_MATCH, min, 1.0)),
    ("a verb that no label matches", -0.3, lambda c: c.path(_UNWORDED, max)),
    ("a path with no facts", 0.0, lambda c: c.path(_NO_FACTS, max)),
    ("a gloss behind the best", 0.5, lambda c: c.path(_BEHIND, min)),
    ("a label that says the opposite", -1.0, lambda c: c.path(_CONTRARY, max)),
    ("a long path", -0.2, lambda c: c.path(_FAR, max)),
    ("through a named thing", 0.0, lambda c: c.path(_DETOUR, max)),
    ("against the verb", -1.0, lambda c: c.path(_AGAINST, max)),
    ("unlike the scale", -2.0, lambda c: c.path(_UNLIKE, max)),
    ("an unexplained quality", -1.0, lambda c: _quality(c) ** 2),
    ("a quality under half explained", -1.0, lambda c: _quality(c) > 0.55),
    ("weakest label of a quantity", 0.0, lambda c: _weakest(c, "measure")),
    ("weakest label of a condition", 0.0, lambda c: _weakest(c, "join", "flat join")),
    ("a number that may be a year", 0.0, lambda c: c.noted("compares a number with a year")),
    ("best gloss", 0.0, lambda c: 2 * c.path(_GLOSS, max, 0.5)),
    ("best label", 0.0, lambda c: 2 * c.path(_LABEL, max, 0.5)),
    (
        "a gap, and a gloss like the question",
        0.0,
        lambda c: 2 * c.path(_GLOSS, max) * c.gap(*_CONTENT),
    ),
    ("a label that means its link", 0.0, lambda c: c.path(_MEANT, max)),
    ("the noun asked for is explained", 0.0, _head),
    ("answers with no names", 0.0, lambda c: c.noted("answer: has no name")),
    ("repeats a name", 0.0, lambda c: c.noted(*_REPEATS)),
    ("a thing for a date or an amount", -2.0, lambda c: c.noted(*_MISFITS)),
    ("a condition changes nothing", 0.0, lambda c: c.noted("a condition changes nothing")),
    ("things of unlike sorts", -1.0, lambda c: c.noted(*_UNLIKE_SORTS)),
    ("the flat graph", 0.0, lambda c: c.noted("parse: flat")),
    ("a count", 0.0, lambda c: c.noted("answer: counts things")),
    ("paths", -0.1, lambda c: min(len(c.paths), 5)),
    ("weakest name", 0.2, lambda c: min([1.5, *(m.score for m in c.reading.support.mentions)])),
    (
        "part of a name",
        -0.2,
        lambda c: any(m.match is Match.PARTIAL for m in c.reading.support.mentions),
    ),
    ("no answers", 0.0, lambda c: c.empty),
    ("yes or no", 0.0, lambda c: isinstance(c.reading.query, Ask)),
    ("several columns", 0.0, lambda c: len(getattr(c.reading.query, "columns", ())) > 1),
    ("words skipped by the parser", -0.5, lambda c: bool(c.reading.parse.skipped)),
    ("length", 0.0, lambda c: math.log(len(c.analysis.tokens) / 8 + 0.1)),
]
PRIORS = {name: prior for name, prior, _ in SIGNS} | {LARGE + name: 0.0 for name, _, _ in SIGNS}


def chances(analysis: Analysis) -> list[float]:
    """Each reading's share of the ranker's belief. They sum to one."""
    scores = np.array([reading.support.total for reading in analysis.readings]) / _TEMPERATURE
    weights = np.exp(scores - scores.max(initial=-np.inf))
    shares: list[float] = (weights / weights.sum()).tolist()
    return shares


def signs_of(analysis: Analysis, choice: int = 0) -> list[float]:
    """The value of each sign that `PRIORS` names, for a reading."""
    scene, readings = analysis.scene, analysis.readings
    reading, shares = readings[choice], chances(analysis)
    own = _answers(scene, reading)
    share, rival, tables = shares[choice], reading.support.total - 3, 0
    for at, other in enumerate(readings[:_RIVALS]):
        if at == choice or (shares[at] < 0.01 and other.support.total < rival):
            continue
        tables += other.terms is None
        comparable = (other.terms is None) == (reading.terms is None) and tables <= _TABLES
        if comparable and _answers(scene, other) == own:
            share += shares[at]
        else:
            rival = max(rival, other.support.total)
    gaps: dict[str, list[float]] = {}
    spoken = _spoken(analysis)
    for at, cover in enumerate(reading.support.cover.tolist()):
        if spoken >> at & 1 and (kind := scene.wording.kinds[at]):
            taught = _taught(scene, reading, scene.wording.lemmas[at]) if cover < 1 else 0
            gaps.setdefault(kind, []).append(1 - max(cover, taught))
    paths = [
        np.asarray(part.values).tolist() for part in reading.support.evidence if part.names is NAMES
    ]
    case = Case(analysis, reading, share, reading.support.total - rival, not own, paths, gaps)
    values = [float(sign(case)) for _, _, sign in SIGNS]
    return values + [value * scene.weights.large for value in values]


def _spoken(analysis: Analysis) -> int:
    """The tokens that the grammar alone does not account for, as it does for "I need"."""
    mask = analysis.scene.wording.negations | sum(1 << at for at in analysis.parse.skipped)
    for item in (item for fragment in analysis.parse.fragments for item in leaves(fragment)):
        if head(item.entry.category) != ROOT:
            mask |= mask_of([item.word])
    return mask


def _taught(scene: Scene, reading: Reading, word: str) -> float:
    """How surely, up to 1, the model has learned that a word means one of the reading's steps."""
    most = 0.0
    for cues, step in (pair for part in reading.support.evidence for pair in part.lexical):
        if own := tuple([c for c in cues if word in c and c.lstrip("=").partition("/")[0] == word]):
            most = max(most, scene.weights.for_cues(own)[scene.weights.targets.of_element[step, 0]])
    return min(most / _TAUGHT, 1)


def _answers(scene: Scene, reading: Reading) -> object:
    """Something that is equal for equal answers, and false for none."""
    if reading.terms is not None:
        return reading.terms.tobytes()
    query = reading.query
    return scene.once(("rows", query), lambda: frozenset(scene.store.run(query, scene.known).rows))
