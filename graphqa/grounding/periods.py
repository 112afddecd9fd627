"""Conditions on things that last from one date to another: a term of office, a marriage."""

from graphqa.graphs.query import Compare, Measure, Node, Not, Scale
from graphqa.grounding.routes import exits
from graphqa.grounding.scene import Scene
from graphqa.language.values import Period
from graphqa.store.interface import Kind, Terms

_STARTS = frozenset(["from", "start", "started", "begin", "beginning", "since"])
_ENDS = frozenset(["to", "end", "ended", "until", "till"])


def during(scene: Scene, like: Terms, period: Period) -> Node:
    """Had begun before the period's end, and had not ended before its start."""
    start, end = _bounds(scene, like)
    if not start:
        return ()
    begun = Compare(start, "<", period.end)
    return (begun, Not((Compare(end, "<", period.start),))) if end else (begun,)


def tensed(scene: Scene, like: Terms, current: bool) -> Node:
    """Has not ended yet, or has."""
    _, end = _bounds(scene, like)
    if not end:
        return ()
    ended = Compare(end, "<", scene.today)
    return (Not((ended,)),) if current else (ended,)


def _bounds(scene: Scene, like: Terms) -> tuple[Measure | None, Measure | None]:
    routes = exits(scene, like)
    steps = routes.last[routes.leading_to(Kind.DATE) & (routes.first < 0)].tolist()
    labels = scene.store.steps.labels
    start, end = (
        next(
            (
                Measure(attribute=(s,), scale=Scale.DATE)
                for s in steps
                if words & {*labels[s].split()}
            ),
            None,
        )
        for words in (_STARTS, _ENDS)
    )
    return start, end
