"""Ground a phrase's nouns as a class: to list its members, to confirm a set, or to filter one."""

import math
from typing import NamedTuple

import numpy as np

from graphqa.graphs.phrases import Phrase
from graphqa.graphs.query import Among, IsA, Related
from graphqa.grounding.partials import Partial, listed
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.weights import PRIORS, Evidence
from graphqa.grounding.wording import mask_of
from graphqa.store.arrays import without

_CONSIDERED = 12
_WEAKEST = 0.3
_SAMPLED = 64
_FEW_CLASSES = 500
PRIORS.update(
    {
        "class: any": -0.9,
        "class: label matches": 0.8,
        "class: explains the head noun": 0.6,
        "class: matches wholly": 0.2,
        "class: ends in the noun": 0.7,
        "class: listed": -0.1,
        "class: holds of all": 0.3,
        "class: filters": 0.0,
        "class: the rest may be too": -0.8,
        "class: the rest have none": 0.1,
        "class: filters out all": -1.6,
    }
)


class Category(NamedTuple):
    number: int
    support: Support
    match: float


def categories(scene: Scene, phrase: Phrase) -> list[Category]:
    """The classes that a phrase's nouns may name, best first."""
    if not phrase.nouns:
        return []
    return scene.once(("classes", phrase.nouns, phrase.adjectives), lambda: _find(scene, phrase))


def members(scene: Scene, category: Category) -> Partial:
    return listed(scene, (IsA(category.number),), category.support + scene.note("class: listed"))


def typed(scene: Scene, partial: Partial, phrase: Phrase) -> list[Partial]:
    """The partial, with any class that it is already in, and narrowed to those it is partly in."""
    options = categories(scene, phrase)
    if not options:
        return [partial]
    shares = scene.shares(partial.like)
    plain, narrowed = partial, list[Partial]()
    for rank, category in enumerate(options):
        share = shares.get(category.number, 0.0)
        if rank and not share:
            continue
        if share == 1 and len(partial.like) <= _SAMPLED:
            confirmed = partial.add(category.support + scene.note("class: holds of all"))
            plain = confirmed if confirmed.support.total > plain.support.total else plain
        elif len(narrowed) < 2 and (share or _could_be(scene, partial, category)):
            node = (*partial.node, IsA(category.number))
            terms = scene.terms(node)
            if len(terms) == len(partial.terms) > 0:
                node, note = partial.node, "class: holds of all"
            else:
                note = "class: filters" if share else "class: filters out all"
            support = partial.support + category.support + scene.note(note)
            if 0 < len(terms) < len(partial.terms):
                others = scene.shares(without(partial.terms, terms))
                if others.keys() <= scene.shares(terms).keys():
                    name = "class: the rest may be too" if others else "class: the rest have none"
                    lenient = partial.add(category.support + scene.note(name))
                    plain = max(plain, lenient, key=lambda version: version.support.total)
            like = terms if len(terms) else scene.terms(node[-1:])
            narrowed.append(partial._replace(node=node, terms=terms, like=like, support=support))
    return [plain, *narrowed]


def _could_be(scene: Scene, partial: Partial, category: Category) -> bool:
    """Whether the class is named outright, and elsewhere the same path does lead to it."""
    if category.match < 0.9 or not partial.hop or isinstance(partial.node[0], Among):
        return False
    return bool(len(scene.terms((IsA(category.number), Related((partial.hop.path[-1] ^ 1,))))))


def _find(scene: Scene, phrase: Phrase) -> list[Category]:
    wording, classes = scene.wording, scene.store.classes
    offset = len(scene.store.steps.kinds)
    mask = mask_of([*phrase.nouns, *phrase.adjectives])
    elements = np.arange(offset, offset + len(classes.sizes), dtype=np.int32)
    cues = tuple([f"is {noun.lemma}" for noun in phrase.nouns])
    matches = wording.supported(elements, (mask,))[0]
    if len(elements) <= _FEW_CLASSES:
        matches = np.maximum(matches, wording.bearings(elements).meant[:, phrase.nouns[-1].start])
    learned = wording.lexical(cues, elements)
    ranks = matches + 0.3 * learned
    chosen = (ranks >= _WEAKEST).nonzero()[0]
    chosen = chosen[(-ranks[chosen]).argsort(kind="stable")[:_CONSIDERED]]
    bearing = wording.bearings(elements[chosen])
    covers = np.maximum(bearing.covered, bearing.meant) * wording.tokens(mask)
    heads = wording.headed(elements[chosen], phrase.nouns[-1].start).tolist()
    found = []
    for number, cover, head in zip(chosen.tolist(), covers, heads, strict=True):
        match = float(matches[number])
        features = {
            "class: any": 1.0,
            "class: label matches": match,
            "class: explains the head noun": float(cover[phrase.nouns[-1].start]),
            "class: matches wholly": float(match > 0.9),
            "class: ends in the noun": head,
            "class: only implied": float(not classes.asserted[number]),
            "class: size": math.log10(classes.sizes.item(number) + 1) / 4,
        }
        names, values = tuple(features), tuple(features.values())
        score = scene.weights.score(names, values) + float(learned[number])
        evidence = Evidence(names, values, ((cues, offset + number),))
        found.append(
            Category(number, Support(wording.importance, cover, score, (evidence,)), match)
        )
    return sorted(found, key=lambda category: -category.support.total)
