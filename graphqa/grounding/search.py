"""Beam search for the groundings of a phrase, from its leaves up."""

import math
from collections.abc import Callable, Iterable

from graphqa.ccg.logic import Word
from graphqa.graphs.phrases import RANKS, Link, Phrase
from graphqa.graphs.query import Node
from graphqa.grounding import seeds
from graphqa.grounding.categories import categories, typed
from graphqa.grounding.comparisons import is_quantifier, ranked
from graphqa.grounding.conditions import options, own_gauges
from graphqa.grounding.flags import flagged
from graphqa.grounding.gauges import frequency
from graphqa.grounding.partials import Option, Partial, Site, narrow, sites
from graphqa.grounding.periods import tensed
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import best
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of

_BY = ("by", "in", "in terms of", "per")
_WORTHWHILE = 3.5
"""With the slack, the least that a name must bring to be tried as a condition in no parse."""
PRIORS.update({"is current": 0.5, "is former": 0.5, "a compound read as a link": -0.3})


def ground(scene: Scene, phrase: Phrase) -> list[Partial]:
    """The sets that a phrase may stand for, best first."""
    if phrase.value or (phrase.choices and phrase.choices[0].value):
        return []
    if phrase.name or phrase.choices:
        starts = seeds.named(scene, phrase) if phrase.name else seeds.united(scene, phrase)
        return _distinct(_refine(scene, phrase, _typed(scene, starts, phrase), 4))
    nouns = [noun for noun in phrase.nouns if scene.wording.kinds[noun.start] != "unit"]
    phrase = phrase._replace(nouns=tuple(nouns) or phrase.nouns)
    phrase = phrase._replace(links=(*phrase.links, *_hidden_names(scene, phrase)))
    width = scene.beam if phrase.mark("target") else scene.beam // 3 + 1
    links = [link for link in phrase.links if _generates(link)]
    starts = _typed(scene, seeds.grown(scene, phrase, links, width), phrase)
    if len(phrase.nouns) > 1:
        head = phrase._replace(nouns=phrase.nouns[-1:])
        link = Link(Phrase(nouns=phrase.nouns[:-1]), near="arg1", far="of")
        note = scene.note("a compound read as a link")
        loose = [start.add(note) for start in seeds.grown(scene, head, [link], 3)]
    else:
        loose = []
    found = _refine(scene, phrase, starts, width // 3 + 2)
    if scene.weights.large and _is_settled(scene, phrase, best(found, 3)):
        return _distinct(found)[: 2 * width]
    loose = best([*loose, *seeds.unanchored(scene, phrase)], 3, scene.slack)
    if not loose or not phrase.nouns:
        loose += seeds.subjects(scene, phrase)
    return _distinct([*found, *_refine(scene, phrase, loose, 3)])[: 2 * width]


def _is_settled(scene: Scene, phrase: Phrase, leaders: list[Partial]) -> bool:
    """Whether a sure name has led to the noun, so that no whole class need be searched."""
    stated = scene.store.classes.asserted
    if any(c.match > 0.9 and stated[c.number] for c in categories(scene, phrase)[:2]):
        return False
    return any(
        any(mention.score > 0 for mention in partial.support.mentions)
        and all(partial.support.cover[noun.start] > 0.5 for noun in phrase.nouns[-1:])
        and not any(
            m.span[0] <= n.start < m.span[1]
            for m in partial.support.mentions[:1]
            for n in phrase.nouns
        )
        for partial in leaders
    )


def _hidden_names(scene: Scene, phrase: Phrase) -> list[Link]:
    """Nouns and adjectives that are values in the graph too: "dogs", "female", "brother"."""
    own = 0 if phrase.mark("between") else mask_of([*phrase.nouns, *phrase.adjectives])
    taken = {link.child.name[:2] for link in phrase.links if link.child.name}
    words = [Word(*span, "") for span in scene.mentions if span not in taken]
    inside = [word for word in words if not mask_of([word]) & ~own]
    return [Link(Phrase(name=word), far="flat") for word in inside[:2]]


def _generates(link: Link) -> bool:
    return not (link.negated or link.either or link.operator or link.child.mark("only"))


def _typed(scene: Scene, partials: list[Partial], phrase: Phrase) -> list[Partial]:
    return [version for partial in partials for version in typed(scene, partial, phrase)]


def _refine(scene: Scene, phrase: Phrase, pool: list[Partial], width: int) -> list[Partial]:
    """Add each link, adjective and operator in turn. Any may be dropped, and goes unrewarded."""

    def extend(find: Callable[[Partial, Site], Iterable[Option]], skip: Link | None = None) -> None:
        name = mask_of([skip.child.name]) if skip and skip.child.name else 0
        others = [
            p for p in pool if skip is None or not (p.origin == skip or p.support.used & name)
        ]
        floor = max([p.support.total for p in pool], default=0) - scene.slack
        if skip and skip.child.name and not skip.negated:
            gain = max([child.support.total for child in scene.ground(skip.child)], default=0)
            if skip.far == "flat" and gain + scene.slack < _WORTHWHILE:
                return
            floor -= max(gain - 1.5, -1)
        elif skip:
            floor = -math.inf
        for partial in best(others, width, scene.slack):
            if partial.support.total > floor and not scene.exhausted:
                for site in sites(scene, partial):
                    pool.extend([narrow(scene, partial, site, o) for o in find(partial, site)])

    def linking(links: tuple[Link, ...]) -> Callable[[Partial, Site], list[Option]]:
        def find(partial: Partial, site: Site) -> list[Option]:
            before = partial.support
            key = "options", id(site.like), site[2:], phrase[2:5], links, before.used, before.free()
            return scene.once(key, lambda: options(scene, site, phrase, links, before))

        return find

    def describing(word: Word) -> Callable[[Partial, Site], list[Option]]:
        link = Link(Phrase(adjectives=(word,)))
        return lambda partial, site: scene.once(
            ("flags", id(site.like), word, partial.support.free()),
            lambda: list(flagged(scene, site, link, partial.support)),
        )

    groups = _grouped(phrase.links)
    late = [links for links in groups if links[0].child.mark(*RANKS)]
    for word in (*phrase.adjectives, *phrase.nouns[:-1]):
        extend(describing(word))
    for links in groups:
        if links not in late:
            extend(linking(links), links[0])
    if mark := phrase.mark("current", "former"):
        note = scene.note(f"is {mark.kind}", spends=mask_of([mark.word]))
        current = mark.kind == "current"
        extend(lambda _, site: [Option(c, note) for c in [tensed(scene, site.like, current)] if c])
    for links in late:
        extend(linking(links), links[0])
    if phrase.mark(*RANKS):
        extend(lambda partial, site: _ranks(scene, phrase, partial, site))
    elif mark := phrase.mark("quantity"):
        note = scene.note("as many as the question says", spends=mask_of([mark.word]))
        return [p.add(note) if len(p.terms) == scene.value(mark.word).number else p for p in pool]
    return pool


def _ranks(scene: Scene, phrase: Phrase, partial: Partial, site: Site) -> list[Option]:
    mark = phrase.mark(*RANKS)
    assert mark is not None
    if phrase.name and len(partial.like) == 1:
        return []  # One thing would come first on any scale.
    if (
        is_quantifier(mark.word)
        and phrase.nouns
        and not phrase.adjectives
        and not phrase.mark("target")
    ):
        return []  # "The most rivers" is a count for the phrase above to rank by.
    scales = [k.child.nouns for k in phrase.links if k.far in _BY and not k.child.links]
    link = Link(Phrase(nouns=sum(scales, ())), (mark.word,))
    gauges = own_gauges(scene, site, phrase, link, partial.support)
    if site.name == "end":
        gauges += frequency(scene, partial)
    return [ranked(scene, gauge, phrase, partial.support) for gauge in gauges]


def _grouped(links: tuple[Link, ...]) -> list[tuple[Link, ...]]:
    """Each link alone, but those joined by "or" together."""
    groups: dict[object, list[Link]] = {}
    for link in dict.fromkeys(links):
        groups.setdefault(link.either or link, []).append(link)
    return [tuple(group) for group in groups.values()]


def _distinct(partials: list[Partial]) -> list[Partial]:
    kept: dict[Node, Partial] = {}
    for partial in best(partials, len(partials)):
        kept.setdefault(partial.node, partial)
    return list(kept.values())
