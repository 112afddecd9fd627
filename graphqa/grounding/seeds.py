"""The sets that a phrase's grounding can start from."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from graphqa.graphs.phrases import RANKS, Link, Phrase
from graphqa.graphs.query import Among, AnyOf, IsA, Node, Not, Path, Related, reverse
from graphqa.grounding.categories import categories, members
from graphqa.grounding.clues import Clue, asks, attribute_clue, head_words
from graphqa.grounding.comparisons import tests_of
from graphqa.grounding.moves import Move, best_moves, moves_from
from graphqa.grounding.partials import Partial, is_literal, is_vacuous, listed, reach
from graphqa.grounding.routes import Route, exits, routes_of
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support, best
from graphqa.grounding.taught import taught_sets
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of
from graphqa.store.interface import Kind

_READINGS = 4
_CHILDREN = 4
_SMALL_SCHEMA = 200
PRIORS.update(
    {
        "range of things": -0.5,
        "the same relation twice": 3.0,
        "the number that a mediator holds": 0.3,
        "leads back to a name": -1.5,
        "a relation with its twins": 0.8,
        "whatever has the property": -0.5,
        'contraction of "name"': 1.5,
        "contraction": -0.6,
        "contraction of an identity": 0.5,
        "contraction of a light noun": 0.6,
        "and: all of them": 0.3,
        "and: any of them, after a verb": -1.0,
        "and: none has all": -1.0,
        "choices of different sorts": -1.0,
    }
)


def named(scene: Scene, phrase: Phrase) -> list[Partial]:
    """A name's readings. A value such as a code also stands for the things that hold it."""
    assert phrase.name is not None
    found = taught_sets(scene, mask_of([phrase.name]))
    for mention in scene.mentions.get(phrase.name[:2], ())[:_READINGS]:
        partial = listed(scene, (Among(mention.terms),), scene.cite(mention))
        found.append(partial)
        if is_literal(scene, partial):
            nouns = mask_of(phrase.nouns)
            routes = exits(scene, partial.like)
            for route in routes.best(
                Clue("holder", nouns, nouns, alone=True), partial.support, 2, routes.first < 0
            ):
                holder = reach(scene, partial, route.path, partial.support + route.support, None)
                found.append(holder._replace(hop=None))
    return found


def united(scene: Scene, phrase: Phrase) -> list[Partial]:
    """The union of a phrase's choices, which should all be of one sort."""
    found = []
    readings = [scene.ground(choice)[:3] for choice in phrase.choices]
    for first, *others in islice(product(*readings), 27):
        if any(scene.kind(other.like) != scene.kind(first.like) for other in others):
            continue
        support = sum((other.support for other in others), first.support)
        if any(_sort(scene, other) != _sort(scene, first) for other in others):
            support += scene.note("choices of different sorts")
        support += scene.note(spends=0 if phrase.mark("and") else scene.wording.disjunctions)
        nodes = tuple([part.node for part in (first, *others)])
        node: Node = (AnyOf(nodes),)
        if all(len(one) == 1 and isinstance(one[0], Among) for one in nodes):
            node = (Among(tuple(scene.terms(node).tolist())),)
        found.append(
            listed(scene, node, support)._replace(parts=nodes if phrase.mark("and") else ())
        )
    return best(found, _CHILDREN)


def children(scene: Scene, link: Link, limit: int = _CHILDREN) -> list[Partial]:
    return best(scene.ground(link.child)[:limit], limit, scene.slack)


def grown(scene: Scene, phrase: Phrase, links: list[Link], limit: int) -> list[Partial]:
    """The best sets that one path leads to from the child of some link, or that child itself."""
    found = []
    ways: list[Iterator[Move]] = []
    names = [child for link in links if link.child.name for child in children(scene, link)]
    floor = max([child.support.total for child in names], default=0) - 1.5 * scene.slack
    for link in links:
        starts = []
        for rank, child in enumerate(children(scene, link)):
            if link.far == "flat" and child.support.total < floor:
                break
            if link.child.mark("between"):
                twice = child.support + scene.note("the same relation twice")
                found += [reach(scene, child, child.hop.path, twice, link)] if child.hop else []
                continue
            if rank < 2 and (link.far != "flat" or phrase.nouns):
                found.append(_contracted(scene, phrase, link, child))
            if link.child.mark("shared") or not is_vacuous(scene, child):
                starts.append(child)
        ways += moves_from(scene, phrase, link, starts)
    for _, child, route, link in best_moves(scene, phrase, ways, limit):
        base = _concerned(scene, child, route.path)
        partial = reach(scene, base, route.path, child.support + route.support, link)
        if len(partial.terms) == 1 and any(
            partial.terms[0] in m.terms for m in child.support.mentions
        ):
            partial = partial.add(scene.note("leads back to a name"))
        if link.child.mark("shared") and child.hop:
            node = (*partial.node, Not(child.hop.base.node))
            partial = partial._replace(node=node, terms=scene.terms(node))
        if not child.parts or scene.kind(partial.like) > Kind.TEXT:
            found += [partial, *_with_twins(scene, partial)]
        else:
            if not says_both(phrase, link):
                found.append(partial.add(any_of_them(scene, link)))
            node = tuple([Related(reverse(route.path), part) for part in child.parts])
            terms = scene.terms(node)
            note = scene.note("and: all of them" if len(terms) else "and: none has all")
            found.append(Partial(node, terms, partial.like, partial.support + note, origin=link))
    return found


def _with_twins(scene: Scene, partial: Partial) -> list[Partial]:
    """Graphs that were merged may split one relation's facts over two vocabularies."""
    assert partial.hop is not None
    base, (step, *rest), _ = partial.hop
    if not scene.weights.large or rest or partial.node[1:] or not len(partial.terms):
        return []
    steps, routes = scene.store.steps, exits(scene, base.like)
    words = scene.store.glossary.words
    alike = (words[routes.last, 0] == words[step, 0]).nonzero()[0].tolist()
    held = [routes.last.item(at) for at in alike if routes.first[at] < 0 < routes.counts[at]]
    twins = [
        other
        for other in (held if held[1:] else ())
        if steps.kinds[other] == steps.kinds[step]
        if _local_name(steps.keys[other]) == _local_name(steps.keys[step])
    ]
    if len(twins) < 2:
        return []
    node = (AnyOf(tuple([(Related((twin ^ 1,), base.node),) for twin in twins])),)
    union = listed(scene, node, partial.support + scene.note("a relation with its twins"))
    return [union._replace(origin=partial.origin)] if len(union.terms) > len(partial.terms) else []


def _local_name(key: str) -> tuple[bool, str]:
    return key.startswith("^"), key.replace("#", "/").rpartition("/")[2]


def _concerned(scene: Scene, child: Partial, path: Path) -> Partial:
    """Of several namesakes, those that have the path. The rest would only clutter the query."""
    if (
        len(child.terms) < 2
        or len(child.support.mentions) != 1
        or child.node != (Among(child.support.mentions[0].terms),)
    ):
        return child
    terms = scene.terms((*child.node, Related(path)))
    return (
        child._replace(node=(Among(tuple(terms.tolist())),), terms=terms) if len(terms) else child
    )


def says_both(phrase: Phrase, link: Link) -> bool:
    return any(part.mark("both") for part in (phrase, *link.child.choices))


def any_of_them(scene: Scene, link: Link) -> Support:
    """For "and" read as a union, as in "the cities of Peru and Chile"."""
    return scene.note(
        "and: any of them" + (", after a verb" if link.far in ("arg1", "arg2") else "")
    )


def unanchored(scene: Scene, phrase: Phrase) -> list[Partial]:
    """What the nouns name by themselves: a class, the values of a property, or a defined set."""
    classes = categories(scene, phrase)[:2]
    found = [members(scene, category) for category in classes]
    named_outright = {category.number for category in classes if category.match > 0.9}
    own = mask_of([*phrase.nouns, *phrase.adjectives])
    found += taught_sets(scene, mask_of(phrase.nouns[-1:]) or own)
    table = scene.store.steps
    # In a large schema, some property shares the name of nearly every class.
    classed = scene.weights.large and scene.store.classes.asserted[list(named_outright)].any()
    if own:
        clue = attribute_clue("range", head_words(phrase), wanted=asks(phrase))
        for route in _properties(scene, clue, 3):
            (step,) = route.path
            weak = route.match < 0.35 and not (clue.asks and table.kinds[step] >= Kind.TEXT)
            if weak or table.targets[step] in named_outright:
                continue
            if classed and table.kinds[step] < Kind.TEXT:
                continue
            owners = _owners(scene, route.path[0])
            note = scene.note(
                "range of things" if table.kinds[step] < Kind.TEXT else "range of values"
            )
            found.append(reach(scene, owners, route.path, route.support + note, None))
    return found + _amounts(scene, found)


def _amounts(scene: Scene, partials: list[Partial]) -> list[Partial]:
    """A price or a weight may be a mediator that holds the number, beside its currency or unit."""
    found = []
    for partial in partials[:3]:
        if scene.kind(partial.like) is not Kind.MEDIATOR:
            continue
        routes, steps = exits(scene, partial.like), scene.store.steps
        single = routes.first < 0
        numbers = routes.last[routes.leading_to(Kind.NUMBER) & single].tolist()
        holders = [step ^ 1 for step in routes.last[single].tolist() if steps.backwards[step]]
        if len(numbers) == 1 and len(holders) >= 1 and single.sum() <= len(holders) + 3:
            step = partial.hop.path[0] if partial.hop else holders[0]
            support = partial.support + scene.note("the number that a mediator holds")
            found.append(reach(scene, _owners(scene, step), (step, *numbers), support, None))
    return found


def subjects(scene: Scene, phrase: Phrase) -> list[Partial]:
    """For "who earns over 80,000": whatever has a property that a comparison may be about."""
    words = [*phrase.adjectives] if phrase.mark(*RANKS) else []
    for link in phrase.links:
        if link.operator or link.negated or tests_of(link) or link.child.mark(*RANKS):
            words += [*link.words, *link.child.nouns, *link.child.adjectives]
    if not words:
        return []
    routes = _properties(scene, attribute_clue("subject", words), 3)
    found = {(owners := _owners(scene, route.path[0])).node: owners for route in routes}
    return [owners.add(scene.note("whatever has the property")) for owners in found.values()]


def _properties(scene: Scene, clue: Clue, limit: int) -> list[Route]:
    """The steps of the whole schema that best fit a clue."""
    table = scene.store.steps
    steps = np.arange(len(table.kinds), dtype=np.int32)
    if len(steps) > _SMALL_SCHEMA:
        matches = scene.wording.supported(steps, (clue.head,))[0]
        steps = (matches > 0.6).nonzero()[0].astype(np.int32)
        steps = steps[np.lexsort((-table.facts[steps], -matches[steps]))[:16]]
    steps = steps[(table.facts[steps] > 0) & (table.kinds[steps ^ 1] < Kind.TEXT)]
    if not len(steps):
        return []
    routes = routes_of(scene, tuple([(step,) for step in steps.tolist()]))
    return routes.best(clue, scene.note(), limit)


def _owners(scene: Scene, step: int) -> Partial:
    """The things that have a property: as a class, if one holds them all."""
    owners = listed(scene, (Related((step,)),), scene.note())
    category = int(scene.store.steps.targets[step ^ 1])
    if category >= 0 and len(scene.terms((*owners.node, IsA(category)))) == len(owners.terms):
        return listed(scene, (IsA(category),), scene.note())
    return owners


def _contracted(scene: Scene, phrase: Phrase, link: Link, child: Partial) -> Partial:
    """For wording with one more hop than the facts: "the state of Texas", "the name of X"."""
    notes = ["contraction", f"contraction of {link.far or 'a link'}"]
    if link.far == "same":
        notes.append("contraction of an identity")
    if not mask_of(phrase.nouns) & scene.wording.content:
        notes.append("contraction of a light noun" if phrase.nouns else "contraction of no noun")
    notes += [f'contraction of "{noun.lemma}"' for noun in phrase.nouns[-1:]]
    light = mask_of(phrase.nouns) & ~scene.wording.content & ~child.support.used
    return child.add(scene.note(*notes, spends=light))._replace(origin=link)


def _sort(scene: Scene, partial: Partial) -> object:
    return min(scene.shares(partial.like), default=None)
