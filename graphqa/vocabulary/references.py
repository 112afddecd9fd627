"""What a vocabulary's IRIs and labels refer to in one graph."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property

from graphqa.errors import InputError
from graphqa.graphs.query import Step, Term
from graphqa.language.tokens import name_words
from graphqa.store.interface import Classes, Entity, Steps, Store
from graphqa.store.local import term_of
from graphqa.store.names import Source
from graphqa.vocabulary.syntax import Syntax, near_misses, shown, text_of

_NAMESAKES = 64


class Schema:
    """Finds classes and properties by IRI, by label, or by the last part of their IRI."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def classes(self, reference: Syntax) -> list[int]:
        return self._classes.get(_key(reference), [])

    def steps(self, reference: Syntax) -> list[Step]:
        return self._steps.get(_key(reference), [])

    def things(self, reference: Syntax) -> list[Term]:
        """The terms with that IRI, or with just that name or text."""
        if reference.data == "iri":
            term = term_of(self.store, text_of(reference))
            return [] if term is None else [term]
        entries = self.store.names.exactly(" ".join(name_words(text_of(reference))), _NAMESAKES)
        whole = [entry for entry in entries if entry.source < Source.SHORT] or entries
        return sorted({entry.term for entry in whole})

    def check_used(self, reference: Syntax) -> None:
        """Refuse a property that holds names or types, if the graph has never heard of it."""
        if not (self.steps(reference) or self.things(reference)):
            raise self.missing(reference, "property")

    def missing(self, reference: Syntax, *sorts: str) -> InputError:
        """The error for a reference that is no "class", "property" or "thing" of the graph."""
        text = text_of(reference)
        store = self.store
        tables: dict[str, Classes | Steps] = {"class": store.classes, "property": store.steps}
        chosen = [table for sort, table in tables.items() if sort in sorts]
        if reference.data == "iri":
            iris = {key for table in chosen for key in table.keys if key[0] != "^"}
            advice = _near_iris(text, iris)
        else:
            known = [label for table in chosen for label in table.labels]
            names = self._near_names(text) if "thing" in sorts else ()
            advice = near_misses(text.lower(), [*known, *names])
        wanted = " or ".join(filter(None, [", ".join(sorts[:-1]), sorts[-1]]))
        return InputError(
            f"{shown(text)} is not a {wanted} in this graph."
            + (advice or " To see what it has, run graphqa info.")
        )

    def ambiguous(self, reference: Syntax, iris: Sequence[str]) -> InputError:
        listed = ", ".join(f"<{iri}>" for iri in iris[:4]) + ", ..." * (len(iris) > 4)
        return InputError(f"{shown(text_of(reference))} could be any of {listed}. Give its IRI.")

    def iris(self, terms: Sequence[Term]) -> list[str]:
        return [cell.iri for cell in self.store.cells(terms) if isinstance(cell, Entity)]

    def _near_names(self, text: str) -> Iterator[str]:
        names = self.store.names
        words = [(names.corrections(word) or [word])[0] for word in name_words(text)[:8]]
        for part in (words, *([word] for word in words)) if words else ():
            yield from (entry.name for entry in names.holding(part, 20))

    @cached_property
    def _classes(self) -> dict[str, list[int]]:
        classes = self.store.classes
        return _lookup(
            list(zip(range(len(classes.keys)), classes.keys, classes.labels, strict=True))
        )

    @cached_property
    def _steps(self) -> dict[str, list[int]]:
        steps = self.store.steps
        named = enumerate(zip(steps.keys, steps.labels, strict=True))
        return _lookup([(step, key, label) for step, (key, label) in named if key[0] != "^"])


def _lookup(elements: Sequence[tuple[int, str, str]]) -> dict[str, list[int]]:
    """Elements by IRI and by label, and by the end of their IRI where that is nothing's label."""
    by_label: dict[str, list[int]] = {}
    by_ending: dict[str, list[int]] = {}
    for number, iri, label in elements:
        by_label.setdefault(f"<{iri}>", []).append(number)
        by_label.setdefault(_folded(label), []).append(number)
        by_ending.setdefault(_folded(_ending(iri)), []).append(number)
    return by_ending | by_label


def _key(reference: Syntax) -> str:
    text = text_of(reference)
    return f"<{text}>" if reference.data == "iri" else _folded(text)


def _folded(label: str) -> str:
    """The same for "birthplace", "birthPlace" and "Birth place"."""
    return "".join(name_words(label))


def _ending(iri: str) -> str:
    return re.split("[/#:]", iri)[-1]


def _near_iris(iri: str, known: set[str]) -> str:
    """IRIs of one namespace all look alike, so only their endings are compared."""
    close = set(get_close_matches(_ending(iri), {_ending(other) for other in known}, 2, 0.7))
    found = sorted(other for other in known if _ending(other) in close)[:3]
    return f" Did you mean {' or '.join(f'<{other}>' for other in found)}?" if found else ""
