"""Rewrite a node for reading: one step at a time, and without what goes without saying."""

from collections.abc import Iterator, Sequence

from graphqa.graphs.query import (
    AnyOf,
    Best,
    Compare,
    Condition,
    Function,
    IsA,
    Measure,
    Node,
    Path,
    Related,
)
from graphqa.store.interface import Known, Store


def unfolded(related: Related) -> Related:
    """The first step of a path, leading to a node that holds the rest."""
    if len(related.path) < 2:
        return related
    return Related(related.path[:1], (Related(related.path[1:], related.other), *related.via))


def essentials(node: Node, implied: Sequence[Path] = ()) -> Node:
    """The conditions less repeats, and less any bare "has this property" that others imply.

    `implied` holds paths that the context already requires of the node's terms.
    """
    conditions = list(dict.fromkeys(_flattened(node)))
    needed = [*implied, *(path for part in conditions for path in _required(part))]
    return tuple(
        part
        for part in conditions
        if not ((bare := _bare_path(part)) and any(path[: len(bare)] == bare for path in needed))
    )


def without_owners(store: Store, node: Node, known: Known) -> Node:
    """Drop "capital of a state" beside "capital of Ohio", where only states have capitals."""
    match node:
        case (Related((step,), (IsA() as owner,), ()), *rest) if any(
            path[:1] == (step,) for part in rest for path in _required(part)
        ):
            holders = (Related((step ^ 1,)),)
            every, typed = store.select([holders, (*holders, owner)], known)
            if len(every) == len(typed):
                return tuple(rest)
    return node


def path_of(measure: Measure) -> Path:
    """The path that a row must have to have a value of the measure."""
    if measure.link is None or measure.function is Function.COUNT:
        return ()
    return measure.link + measure.attribute


def _flattened(node: Node) -> Iterator[Condition]:
    for at, part in enumerate(node):
        inner = None
        if isinstance(part, Related) and not part.path:
            inner = part.other
        elif isinstance(part, AnyOf) and len(part.nodes) == 1:
            inner = part.nodes[0]
        if inner is None:
            yield part
        elif at and any(isinstance(below, Best) for below in inner):
            yield AnyOf((inner,))
        else:
            yield from _flattened(inner)


def _bare_path(part: Condition) -> Path:
    return part.path if isinstance(part, Related) and not (part.other or part.via) else ()


def _required(part: Condition) -> Iterator[Path]:
    if isinstance(part, Compare | Best):
        yield path_of(part.measure)
    elif isinstance(part, Related):
        yield part.path[:-1] if _bare_path(part) else part.path
