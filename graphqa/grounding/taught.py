"""Groundings that a vocabulary dictates: its things, its sets and its paths."""

from graphqa.graphs.phrases import Link, Phrase
from graphqa.graphs.query import Among, IsA, Node, Path, reverse
from graphqa.grounding.lookups import Match
from graphqa.grounding.mentions import Mention
from graphqa.grounding.partials import Partial, listed
from graphqa.grounding.routes import Route, exits
from graphqa.grounding.scene import Scene
from graphqa.grounding.weights import PRIORS, Evidence
from graphqa.grounding.wording import mask_of
from graphqa.store.interface import Terms
from graphqa.store.shapes import listable

PRIORS.update({"a defined word": 2.5, "a taught path": 3.0})


def taught_sets(scene: Scene, words: int) -> list[Partial]:
    """The things and sets whose names or definitions hold some of these tokens."""
    found = []
    for mask, node in scene.meanings:
        if not (mask & words and listable(node)):
            continue
        support = scene.note("a defined word", spends=mask)
        if len(node) == 1 and isinstance(node[0], Among):
            span = (mask & -mask).bit_length() - 1, mask.bit_length()
            name = " ".join(scene.wording.lemmas[slice(*span)])
            mention = Mention(span, node[0].terms, name, Match.EXACT, False, 0, Evidence((), ()))
            support = scene.cite(mention) + scene.note("a defined word")
        found.append(listed(scene, node, support))
    return found


def could_meet(scene: Scene, like: Terms, definition: Node) -> bool:
    """Whether a definition is about such things. What makes a city major says nothing of rivers."""
    first = definition[0]
    return not isinstance(first, IsA) or first.category in scene.shares(like)


def taught_routes(scene: Scene, phrase: Phrase, link: Link, child: Partial) -> list[Route]:
    """The paths from a link's child that a paraphrase gives for the link or for the phrase's noun.

    A path runs from a verb's subject or a noun's owner, unless only the other way can be walked.
    """
    verb, noun = mask_of(link.words), mask_of([*phrase.nouns, *phrase.adjectives])
    routes = []
    for mask, path in scene.wording.paraphrases:
        if not mask & (verb | noun) or mask & child.support.used:
            continue
        ways: list[Path] = [path, reverse(path)]
        if mask & verb and link.near == "arg1":
            ways.reverse()
        starts = exits(scene, child.like).starts
        support = scene.note("a taught path", spends=mask)
        routes += [Route(way, support, 1.0) for way in ways if way[0] in starts][:1]
    return routes
