"""Learn what an adjective such as "major" means, from the answers that it keeps and drops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import floor, inf, log10
from typing import NamedTuple

import numpy as np

from graphqa.evaluation.questions import Question
from graphqa.evaluation.scoring import Gold
from graphqa.graphs.query import Operator
from graphqa.grounding.candidates import Analysis
from graphqa.grounding.glosses import Threshold
from graphqa.grounding.routes import exits
from graphqa.language.forms import known_forms
from graphqa.store.interface import Kind, Terms

_READINGS = 4
_LONGEST = 1000
_FEWEST_CUTS = 3
_AGREEMENT = 0.75


class Cut(NamedTuple):
    """One question's evidence that a word keeps things on one side of some number in a gap."""

    word: str
    category: str
    step: str
    operator: Operator
    low: float
    high: float


def cuts(analysis: Analysis, question: Question) -> list[Cut]:
    """The gaps that would part a question's answers from the rest of a list that holds them all."""
    wording, store = analysis.scene.wording, analysis.scene.store
    adjectives = [
        at
        for at, token in enumerate(analysis.tokens)
        if wording.content >> at & 1 and "adjective" in known_forms(token.word)
    ]
    gold, wanted = Gold(question), len(question.answers or ())
    for reading in analysis.readings[:_READINGS] if adjectives and wanted else ():
        terms = reading.terms
        words = [wording.lemmas[at] for at in adjectives if not reading.support.used >> at & 1]
        if terms is None or not words or not wanted < len(terms) <= _LONGEST:
            continue
        kept = np.array([gold.grade([cell]).hit for cell in store.cells(terms.tolist())])
        if kept.sum() == wanted:
            return [Cut(word, *gap) for gap in _gaps(analysis, terms, kept) for word in words]
    return []


def thresholds(found: Iterable[Cut]) -> tuple[Threshold, ...]:
    """For each word and class, the roundest number that enough questions agree on."""
    groups: dict[tuple[str, str, str, Operator], list[Cut]] = defaultdict(list)
    for cut in found:
        groups[cut[:4]].append(cut)
    chosen: dict[tuple[str, str], tuple[int, Threshold]] = {}
    for key, group in groups.items():
        counts = {c.low: sum(o.low <= c.low < o.high for o in group) for c in group}
        low = max(counts, key=counts.__getitem__)
        high = min(cut.high for cut in group if cut.low <= low < cut.high)
        enough = max(_FEWEST_CUTS, _AGREEMENT * len(group), chosen.get(key[:2], (0,))[0] + 1)
        if counts[low] >= enough:
            chosen[key[:2]] = counts[low], Threshold(*key, _roundest(low, high))
    return tuple(threshold for _, threshold in chosen.values())


def _gaps(
    analysis: Analysis, terms: Terms, kept: np.ndarray
) -> Iterator[tuple[str, str, Operator, float, float]]:
    scene, store = analysis.scene, analysis.scene.store
    shared = [category for category, share in scene.shares(terms).items() if share == 1]
    if not shared:
        return
    category = store.classes.keys[min(shared, key=lambda c: int(store.classes.sizes[c]))]
    routes = exits(scene, terms)
    for step in routes.last[routes.leading_to(Kind.NUMBER) & (routes.first < 0)].tolist():
        sides = store.follow([(terms[kept], (step,)), (terms[~kept], (step,))])
        inside, outside = (
            [float(cell) for cell in store.cells(side.tolist()) if isinstance(cell, int | float)]
            for side in sides
        )
        if inside and outside and max(outside) < min(inside, default=inf):
            yield category, store.steps.keys[step], ">", max(outside), min(inside)
        elif inside and outside and max(inside) < min(outside):
            yield category, store.steps.keys[step], "<=", max(inside), min(outside)


def _roundest(low: float, high: float) -> float:
    """The number with fewest digits from `low` up to before `high`."""
    for power in range(floor(log10(max(abs(low), abs(high)))), -9, -1):
        number = round(-(-low // 10.0**power) * 10.0**power, 9)
        if number < high:
            return float(number)
    return low
