"""A partly grounded phrase, and the places in it where a condition can be added."""

from __future__ import annotations

from typing import NamedTuple

from graphqa.graphs.phrases import Link
from graphqa.graphs.query import Among, AnyOf, Best, Node, Not, Path, Related, reverse
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.weights import PRIORS
from graphqa.store.interface import Kind, Terms

PRIORS.update(
    {
        "a condition leaves nothing": -1.0,
        "a condition changes nothing": -0.2,
        "condition on the mediator": 0.0,
        "condition on the owner": -0.4,
        "a negation on the mediator": -1.0,
    }
)


class Hop(NamedTuple):
    """How a set was reached: along `path` from `base`, through mediators that satisfy `via`."""

    base: Partial
    path: Path
    via: Node = ()


class Partial(NamedTuple):
    """The terms that a phrase may stand for. With a `hop`, the node's first condition is that."""

    node: Node
    terms: Terms
    like: Terms
    """Terms of the same sort, from before any condition. They stand in where `terms` is empty."""
    support: Support
    hop: Hop | None = None
    parts: tuple[Node, ...] = ()
    """The two sides of "Peru and Chile", of which the node is the union."""
    origin: Link | None = None
    """The link that the set grew from, which must not constrain it a second time."""

    def add(self, support: Support) -> Partial:
        return Partial(self.node, self.terms, self.like, self.support + support, *self[4:])

    def owner(self) -> tuple[Node, Path]:
        """The things that hold these values and the way to them, so that each counts once."""
        if not self.hop or len(self.node) > 1:
            return self.node, ()
        base, path, via = self.hop
        if len(path) == 2:
            return (Related((path[0] ^ 1,), base.node), *via), path[1:]
        return base.node, path

    def owners(self, scene: Scene) -> Terms:
        """Terms like those that `owner` describes."""
        if not self.hop or len(self.node) > 1:
            return self.like
        base, path, _ = self.hop
        return _mediators(scene, base, path) if len(path) == 2 else base.like


class Site(NamedTuple):
    """The end of a partial, its mediators, or the things that it was reached from."""

    name: str
    like: Terms
    entry: int = -1
    """For the values of a property, its step. Other properties with equal values are no concern."""
    owners: Node = ()
    """The things whose values these are."""


class Option(NamedTuple):
    """Conditions that would ground a link at some site."""

    conditions: Node
    support: Support


def listed(scene: Scene, node: Node, support: Support) -> Partial:
    terms = scene.terms(node)
    return Partial(node, terms, terms, support)


def reach(
    scene: Scene, base: Partial, path: Path, support: Support, origin: Link | None
) -> Partial:
    """Follow a path from `base`. `support` is the whole case for the result."""
    node = (Related(reverse(path), base.node),)
    terms = scene.terms(node)
    like = terms if len(terms) else scene.range_of(path[-1])
    return Partial(node, terms, like, support, Hop(base, path), (), origin)


def end_of(scene: Scene, partial: Partial) -> Site:
    if not (partial.hop and is_literal(scene, partial)):
        return Site("end", partial.like)
    owners, path = partial._replace(node=partial.node[:1]).owner()
    return Site("end", partial.like, path[-1], owners)


def is_category(scene: Scene, step: int) -> bool:
    """Whether a property's values are shared enough to group things by, unlike names and codes."""
    steps = scene.store.steps
    return not steps.naming[step] and len(scene.range_of(step)) < int(steps.facts[step])


def sites(scene: Scene, partial: Partial) -> list[Site]:
    found = [end_of(scene, partial)]
    if partial.hop:
        base, path, _ = partial.hop
        if len(path) == 2:
            found.append(Site("mediator", _mediators(scene, base, path)))
        if not base.support.mentions or (len(base.like) > 1 and is_literal(scene, partial)):
            found.append(Site("owner", base.like))
    return found


def narrow(scene: Scene, partial: Partial, site: Site, option: Option) -> Partial:
    """Add an option's conditions at a site."""
    hop, conditions, notes = partial.hop, option.conditions, []
    if hop is None or site.name == "end":
        node = partial.node + conditions
    else:
        notes.append(f"condition on the {site.name}")
        base, path, via = hop
        if isinstance(conditions[0], Not) and not base.support.mentions:
            notes.append(f"a negation on the {site.name}")
        if site.name == "owner":
            wider = base.node + conditions
            hop = Hop(base._replace(node=wider, terms=scene.terms(wider)), path, via)
        elif isinstance(conditions[-1], Best):
            among = Related((path[0] ^ 1,), base.node), Related(path[1:])
            hop = Hop(base, path, (*among, *via, *conditions))
        else:
            hop = Hop(base, path, via + conditions)
        node = (Related(reverse(path), hop.base.node, hop.via), *partial.node[1:])
    terms = scene.terms(node)
    if len(terms) == len(partial.terms):
        notes.append("a condition changes nothing")
        idle = len(terms) and not option.support.used and isinstance(conditions[0], Related)
        if idle and not isinstance(node[0], Among):  # Of a name, it may be all that is asked.
            node, hop = partial.node, partial.hop
    elif not len(terms):
        notes.append("a condition leaves nothing")
    support = partial.support + option.support
    support = support + scene.note(*notes) if notes else support
    return Partial(node, terms, partial.like, support, hop, (), partial.origin)


def as_conditions(node: Node) -> Node:
    """A node in a form that can follow other conditions without ranking among them."""
    return (AnyOf((node,)),) if any(isinstance(part, Best) for part in node) else node


def is_literal(scene: Scene, partial: Partial) -> bool:
    return scene.kind(partial.like) >= Kind.TEXT


def is_vacuous(scene: Scene, partial: Partial) -> bool:
    """Whether these are values of a property that would lead to other things only by accident."""
    if not (partial.hop and is_literal(scene, partial)):
        return False
    described = len(partial.terms) < len(scene.range_of(partial.hop.path[-1]))
    worded = scene.kind(partial.like) is Kind.TEXT
    return not (described and worded and is_category(scene, partial.hop.path[-1]))


def _mediators(scene: Scene, base: Partial, path: Path) -> Terms:
    found = scene.terms((Related((path[0] ^ 1,), base.node),))
    return found if len(found) else scene.range_of(path[0])
