"""Ground a word that has no argument: "official", "discontinued", "out of service"."""

from collections.abc import Iterator

from graphqa.graphs.phrases import Link
from graphqa.graphs.query import Among, Compare, Measure, Node, Related
from graphqa.grounding.clues import attribute_clue
from graphqa.grounding.partials import Option, Site, as_conditions
from graphqa.grounding.routes import WEAKEST_MATCH, exits
from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.taught import could_meet
from graphqa.grounding.weights import PRIORS
from graphqa.grounding.wording import mask_of
from graphqa.store.interface import Kind

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}
_DENIALS = {"out of": "out", "off": "off"}
"""Prepositions that deny a property, unless its label has the same word: "sold out"."""
_HAS = "has such a property"
PRIORS.update({"is flagged": 1.2, "has the opposite flag unset": 0.5, _HAS: -0.6})


def flagged(scene: Scene, site: Site, link: Link, before: Support) -> Iterator[Option]:
    """A defined word, a yes/no property, an amount that is not zero, or any property."""
    head = [*link.child.nouns, *link.child.adjectives]
    mask = mask_of([*head, *link.words])
    for meaning in scene.meanings:
        if meaning.mask & mask & ~before.used and could_meet(scene, site.like, meaning.node):
            note = scene.note("a defined word", spends=meaning.mask)
            yield Option(as_conditions(meaning.node), note)
    if not mask & scene.wording.content & before.free() or site.entry >= 0:
        return
    routes, labels = exits(scene, site.like), scene.store.steps.labels
    for step in routes.last[
        (routes.first < 0) & (scene.wording.bearings(routes.last).contrary > 0)
    ].tolist():
        if scene.wording.opposing(step) & mask and (no := _values(scene, step, False)):
            spent = mask & ~before.used
            yield Option(
                (Related((step,), no),), scene.note("has the opposite flag unset", spends=spent)
            )
    for path, support, match in routes.best(
        attribute_clue("property", head, link.words), before, 2
    ):
        if match < WEAKEST_MATCH or scene.wording.opposing(path[-1]) & mask:
            continue
        said = labels[path[-1]].split()
        denied = any(_DENIALS.get(word.lemma, said[0]) not in said for word in link.words if said)
        if values := _values(scene, path[-1], not denied):
            yield Option((Related(path, values),), support + scene.note("is flagged"))
        elif _may_be_zero(scene, path[-1]):
            some = Compare(Measure(attribute=path), "<=" if denied else ">", 0.0)
            yield Option((some,), support + scene.note("is flagged" if denied else _HAS))
        elif not denied:
            yield Option((Related(path),), support + scene.note(_HAS))


def _may_be_zero(scene: Scene, step: int) -> bool:
    """Whether a property is an amount that some things have none of, as with "units in stock"."""
    if scene.store.steps.kinds[step] != Kind.NUMBER.value:
        return False
    none = Compare(Measure(attribute=(step,)), "=", 0.0)
    return bool(len(scene.terms((Related((step,)), none))))


def _values(scene: Scene, step: int, truth: bool) -> Node:
    """The values that mean yes, or no, if the step leads to nothing but a yes and a no."""
    if scene.store.steps.kinds[step] < Kind.TEXT:
        return ()
    values = scene.range_of(step)
    if len(values) > 4:
        return ()
    truths = [_TRUTHS.get(str(cell).lower()) for cell in scene.store.cells(values.tolist())]
    wanted = tuple([t for t, found in zip(values.tolist(), truths, strict=True) if found is truth])
    return (Among(wanted),) if wanted and None not in truths else ()
