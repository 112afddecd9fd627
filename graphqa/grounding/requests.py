"""Choose the ungrounded graphs that are worth grounding, and weigh what a grounding leaves out."""

from collections.abc import Iterable
from typing import NamedTuple

from graphqa.ccg.logic import Word
from graphqa.ccg.parser import Parse
from graphqa.graphs.phrases import AGGREGATES, RANKS, Phrase, Request, flatten, request_of
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.grounding.lookups import Match
from graphqa.grounding.mentions import likelihood
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support, best
from graphqa.grounding.weights import PRIORS

_FLAT_SPANS = 5
_OPERATORS = frozenset([*AGGREGATES, *RANKS, "only", "difference", "ratio", "current", "former"])
PRIORS.update(
    {
        "parse: dearer than the best": -0.5,
        "parse: flat": -1.0,
        "parse: a statement": -2.5,
        "parse: splits a name": -2.5,
        "parse: a question word is no target": -3.0,
        "parse: a target with no noun": -0.3,
        "parse: an inner count": -0.5,
        "parse: a key with nothing to group": -0.8,
        "leaves out a likely name": -1.5,
        "leaves out an operator": -1.5,
    }
)


class Analysed(NamedTuple):
    """A parse, and what it asks for."""

    request: Request
    parse: Parse
    support: Support


def choose(scene: Scene, parses: Iterable[Parse], limit: int) -> tuple[list[Analysed], Analysed]:
    """The best different requests, at least one, and the flat one."""
    requests: dict[Request, Parse] = {}
    for parsed in parses:
        requests.setdefault(request_of(ungrounded_graph(parsed.formula)), parsed)
    least = min(parsed.cost for parsed in requests.values())
    found = [Analysed(r, p, _support(scene, r, p.cost - least)) for r, p in requests.items()]
    found = best(found, max(limit, 1), scene.slack / 2)
    first = found[0]
    if not (first.request.polar or first.request.key):
        headed = (one for one in found if one.request.columns and one.request.columns[0].nouns)
        first = next((one for one in headed if not one.request.polar), first)
    names = [Word(*span, "") for span in list(scene.mentions)[:_FLAT_SPANS]]
    return found, Analysed(flatten(first.request, names), first.parse, scene.note("parse: flat"))


def operators(request: Request) -> int:
    """The first token of each word that asks for a count, a rank, a comparison or the like."""
    phrases = [phrase for column in request.columns for phrase in column.walk()]
    keys = (
        [request.key] if request.key and any(c.mark(*AGGREGATES) for c in request.columns) else []
    )
    compared = [mark.word for key in keys for mark in key.marks if mark.kind == "each"]
    compared += [
        w for phrase in phrases for link in phrase.links if link.operator for w in link.words
    ]
    for marks in (request.marks, *(phrase.marks for phrase in phrases)):
        compared += {mark.kind: mark.word for mark in marks if mark.kind in _OPERATORS}.values()
    return sum({1 << word.start for word in compared})


def omissions(scene: Scene, support: Support, asked: int) -> Support:
    """The names, and those of the `asked` operators, that a candidate makes no use of."""
    used = support.used
    unmet = asked & ~used and asked & support.free()

    def find() -> Support:
        taken, left = used, 0.0
        for span, mentions in scene.mentions.items():
            mask = (1 << span[1]) - (1 << span[0])
            if not mask & taken:
                taken |= mask
                left += likelihood(mentions[0])
        features = {
            "leaves out a likely name": left,
            "uses no name": float(not used and left > 0),
            "leaves out an operator": float(unmet.bit_count()),
        }
        return scene.weigh(features)

    return scene.once(("left", used, unmet), find)


def _splits(scene: Scene, phrase: Phrase) -> bool:
    """Whether "the Missouri River", which is a name, is read as some river of Missouri."""
    names = [link.child.name for link in phrase.links if link.far == "mod" and link.child.name]
    spans = [(name.start, noun.end) for name in names for noun in phrase.nouns[:1]]
    return any(m.match is Match.EXACT for span in spans for m in scene.mentions.get(span, ()))


def _support(scene: Scene, request: Request, cost: float) -> Support:
    """The grammar's own preference, the shape of the request, and where prepositions attach."""
    features = {"parse: dearer than the best": cost, "parse: columns": len(request.columns)}
    for column in request.columns[:1]:
        wording, polar = scene.wording, request.polar
        totalled = any(other.mark(*AGGREGATES) for other in request.columns)
        features |= {
            "parse: a target with no noun": not column.nouns and not polar,
            "parse: an inner count": any(link.child.mark("count") for link in column.links),
            "parse: splits a name": any(_splits(scene, phrase) for phrase in column.walk()),
            "parse: a statement": polar and wording.kinds[0] != "",
            "parse: a question word is no target": polar and wording.lemmas[0][:2] == "wh",
            "parse: a key with nothing to group": bool(request.key) and not totalled,
        }
        for link in (link for phrase in column.walk() for link in phrase.links):
            if any(word.lemma == link.far for word in link.words):
                features[f"parse: {link.far} on a {'verb' if link.words[1:] else 'noun'}"] = 1.0
    return scene.weigh(features)
