"""Steps and classes as words of a sentence."""

from __future__ import annotations

from typing import NamedTuple

from graphqa.answering.english import Clause, Form, Label, conjugate, read_label, singularise
from graphqa.graphs.query import Node, Path, Related, Step
from graphqa.store.interface import Kind, Known, Store

_BOUNDS = {"from": "start", "since": "start", "to": "end", "until": "end"}


class Description(NamedTuple):
    text: str
    plural: bool = False
    open: bool = False
    """Whether it has clauses, so that one more would be taken for its own."""


def stated(store: Store, step: Step) -> tuple[str, bool]:
    """A step's label, and whether the step goes the way that the label reads."""
    return store.steps.labels[step], not store.steps.backwards[step]


def worded(store: Store, step: Step) -> tuple[Label, bool]:
    """As `stated`, with the label's grammar. "Films" is a verb only if it leads to no films."""
    label, forwards = stated(store, step)
    ahead = step if forwards else step ^ 1
    classed = store.steps.kinds[ahead] == Kind.THING and store.steps.targets[ahead] >= 0
    return read_label(label, not classed or singularise(label) in end_noun(store, ahead)), forwards


def class_noun(store: Store, category: int) -> str:
    return singularise(store.classes.labels[category])


def end_noun(store: Store, step: Step) -> str:
    """What to call the things that a step usually leads to."""
    category = int(store.steps.targets[step])
    if category >= 0:
        return class_noun(store, category)
    kind = store.steps.kinds[step]
    return "thing" if kind == Kind.THING else "record" if kind == Kind.MEDIATOR else "value"


def sort_noun(store: Store, node: Node, known: Known) -> str:
    """A noun that is true of all of a node's terms, though the node names no class."""
    first = node[0] if node else None
    if not isinstance(first, Related) or not first.path:
        return "thing"
    back = first.path[0] ^ 1
    if store.steps.kinds[back] != Kind.THING or not len(terms := store.select([node], known)[0]):
        return end_noun(store, back)
    common = [category for category, share in store.memberships([terms])[0].items() if share == 1]
    if store.steps.targets[back] in common:
        return end_noun(store, back)
    sizes = store.classes.sizes
    return class_noun(store, min(common, key=sizes.__getitem__)) if common else "thing"


def path_noun(store: Store, path: Path) -> str:
    """What a path leads to: "price", "street of the address"."""
    nouns = [_step_noun(store, step) for step in path]
    if len(nouns) == 2 and nouns[0] in nouns[1]:
        del nouns[0]
    return " of the ".join(nouns[::-1]) or "value"


def link_clause(store: Store, step: Step, other: Description) -> Clause:
    """Has this step to `other`."""
    (form, words), forwards = worded(store, step)
    if form is Form.NOUN and not forwards:
        return Clause("be", f"the {words} of {other.text}", Form.NOUN, open=other.open)
    if form is Form.NOUN:
        return Clause("have", _held(words, other), open=other.open)
    if forwards and form is Form.VERB:
        return Clause(words, other.text, open=other.open)
    if forwards:
        rest = f"{words.replace('located in', 'in')} {other.text}"
        return Clause("be", rest, Form.STATE, open=other.open)
    verb = conjugate(words if form is Form.VERB else f"be {words}", other.plural)
    subject = f"({other.text})" if other.open else other.text
    return Clause("be", f"{subject} {verb}", Form.GAP)


def _held(noun: str, other: Description) -> str:
    if other.text == "it":
        return f"it as {noun}"
    if other.text == "anything":
        return f"any {noun}"
    if not other.plural:
        return f"{noun} {other.text}"
    repeats = singularise(other.text.partition(" ")[0]) == singularise(noun)
    return other.text if repeats else f"{noun} among {other.text}"


def _step_noun(store: Store, step: Step) -> str:
    label, forwards = stated(store, step)
    if forwards:
        return _BOUNDS.get(label) or label.removeprefix("has ")
    clause = link_clause(store, step ^ 1, Description("it"))
    return f"{end_noun(store, step)} {clause.modifier(False)}"
