"""The logical form of a derivation, and telling when two derivations have the same one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from graphqa.ccg.categories import Combinator
from graphqa.ccg.chart import Derivation, Item
from graphqa.ccg.lexicon import Entry
from graphqa.ccg.logic import Formula, Scope, Word, join, scoped_atoms

_MOST_VARIABLES = 256
_NO_WORD = Word(0, 0, "")


def logical_form(fragments: Iterable[Derivation]) -> Formula | None:
    """The conjunction of the fragments' meanings, or None if it is too large.

    Each "and" or "or" between noun phrases copies what is said of them, so a run of them grows
    exponentially.
    """
    new = _variables().__next__
    try:
        return join("and", [_meaning(fragment, new) for fragment in fragments])
    except (OverflowError, RecursionError):
        return None


def fingerprint(formula: Formula) -> Hashable:
    """The same for forms that differ only in order, in variables, or in which way a copula runs.

    Each variable is known by the words that describe it, and then by what it is related to. A noun
    is known by its place, so "movies" is one word whether or not it is read as a plural.
    """
    atoms: list[tuple[Any, Scope]] = list(scoped_atoms(formula))
    merged = _identities(atoms)
    facts: dict[int, list[Hashable]] = defaultdict(list)
    relations = []
    for (predicate, parts), scope in atoms:
        node, second = merged.get(parts[0], parts[0]), parts[1]
        if predicate == "arg":
            role = second if isinstance(second, str) else second.lemma
            relations.append((node, role, parts[2], scope))
        elif not isinstance(second, int):
            facts[node].append((predicate, second.start if predicate == "type" else second, scope))
        elif scope or node != merged.get(second, second):
            relations.append((node, (predicate, *parts[2:]), second, scope))
    described = {node: frozenset(found) for node, found in facts.items()}
    for node, label, other, scope in relations:
        facts[node].append((label, described.get(merged.get(other, other)), scope))
    for node, label, _, _ in relations:
        if label == "arg1" and len(facts[node]) == 1:
            del facts[node]  # A copula's event, of which nothing more is said.
    return frozenset(map(frozenset, facts.values()))


def _identities(atoms: list[tuple[Any, Scope]]) -> dict[int, int]:
    """One variable for all that are simply equated. "x is y and z" equates nothing."""
    pairs = [atom.arguments for atom, scope in atoms if atom.predicate == "same" and not scope]
    subjects = [subject for subject, _ in pairs]
    merged: dict[int, int] = {}
    for subject, other in pairs:
        if subjects.count(subject) == 1:
            kept, gone = merged.get(subject, subject), merged.get(other, other)
            merged = {v: kept if to == gone else to for v, to in merged.items()} | {gone: kept}
    return merged


def _variables() -> Iterator[int]:
    yield from range(_MOST_VARIABLES)
    raise OverflowError


def _meaning(derivation: Derivation, new: Callable[[], int]) -> Any:
    _, _, step, children = derivation
    if isinstance(step, Item):
        return step.entry.term((step.word, new))
    left = _meaning(children[0], new)
    if isinstance(step, Entry):
        return step.term((_NO_WORD, new))(left)
    right = _meaning(children[1], new)
    if step is Combinator.FORWARD:
        return left(right)
    if step is Combinator.BACKWARD:
        return right(left)
    outer, inner = (left, right) if step is Combinator.COMPOSE else (right, left)
    return lambda gap: outer(inner(gap))
