"""The best paths by which a phrase can be reached from the groundings of its links."""

import heapq
from bisect import insort
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from graphqa.graphs.phrases import Link, Phrase
from graphqa.graphs.query import Path, reverse
from graphqa.grounding.categories import categories
from graphqa.grounding.clues import Clue, link_clue
from graphqa.grounding.partials import Partial, is_literal
from graphqa.grounding.routes import Route, exits_of_each
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.taught import taught_routes
from graphqa.grounding.weights import PRIORS

PRIORS.update({"a value two steps away": -1.5, "leaves what it is": -2.5})


class Move(NamedTuple):
    total: float
    child: Partial
    route: Route
    link: Link


def moves_from(
    scene: Scene, phrase: Phrase, link: Link, children: list[Partial]
) -> Iterator[Iterator[Move]]:
    """Streams of moves, each best first. Children that explain the same words share a stream."""
    alike: dict[Hashable, list[Partial]] = {}
    for child in children:
        support = child.support
        alike.setdefault((support.used, support.cover.tobytes()), []).append(child)
        for route in taught_routes(scene, phrase, link, child):
            yield iter([Move((support + route.support).total, child, route, link)])
    for group in alike.values():
        yield _stream(scene, link_clue("hop", phrase, link), link, group)


def _stream(scene: Scene, clue: Clue, link: Link, children: list[Partial]) -> Iterator[Move]:
    routes = exits_of_each(scene, [child.like for child in children])
    for total, origin, route in routes.onward(clue, [child.support for child in children]):
        yield Move(total, children[origin], route, link)


def best_moves(
    scene: Scene, phrase: Phrase, streams: Iterable[Iterator[Move]], limit: int
) -> list[Move]:
    """Up to `limit` that are near the best, once each has paid for what its stream cannot see."""
    moves: list[Move] = []

    def is_near(move: Move) -> bool:
        return not moves or move.total >= moves[0].total - 1.5 * scene.slack

    for move in heapq.merge(*streams, key=_behind):
        total, child, route, link = move
        if not is_near(move) or (len(moves) >= limit and total <= moves[limit - 1].total):
            break
        if _turns_back(scene, link, child, route.path):
            continue
        costs = [detour(scene, phrase, link, child, route)]
        if link.far == "mod" and route.path[1:] and is_literal(scene, child):
            costs.append(scene.note("a value two steps away"))
        for cost in filter(None, costs):
            total, route = total + cost.score, route._replace(support=route.support + cost)
        insort(moves, Move(total, child, route, link), key=_behind)
    return list(filter(is_near, moves[:limit]))


def _behind(move: Move) -> float:
    return -move.total


def detour(
    scene: Scene, phrase: Phrase, link: Link, child: Partial, route: Route
) -> Support | None:
    """The cost of a path where the noun only says what the name is: "the state of Texas"."""
    bare = len(phrase.nouns) == 1 and not phrase.adjectives and route.match < 0.9
    if bare and link.child.name and link.far in ("of", "mod"):
        shares = scene.shares(child.like)
        own = any(c.match > 0.9 and c.number in shares for c in categories(scene, phrase))
        if own and not scene.wording.is_plural(phrase.nouns[0]):
            return scene.note("leaves what it is")
    return None


def _turns_back(scene: Scene, link: Link, child: Partial, path: Path) -> bool:
    """Whether a path would only undo the one that reached the child."""
    if not child.hop or path != reverse(child.hop.path) or link.child.mark("shared"):
        return False
    return not child.support.mentions or is_literal(scene, child)
