"""Giving each thing its names, from whatever the graph uses. What is left is a mediator."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from graphqa.store.arrays import contains, distinct, firsts, pack, unpack
from graphqa.store.conventions import Conventions
from graphqa.store.indexing.iri_names import names_from_iris
from graphqa.store.indexing.labels import Labels
from graphqa.store.indexing.literals import Literals
from graphqa.store.indexing.membership import Membership
from graphqa.store.indexing.name_columns import Choice, choose_columns
from graphqa.store.indexing.relations import Relation
from graphqa.store.indexing.triples import Ids, Mask, Triples, joined
from graphqa.store.interface import Kind
from graphqa.store.names import Source

LONGEST_VALUE = 200
"""Characters. Longer text is prose, which a question does not quote whole."""


class Naming:
    """The names of a graph's things, taken from the best source that each thing has.

    In order: the conventions' properties, a name column of the thing's class, its first and last
    name, an alias, and its IRI.
    """

    def __init__(
        self,
        triples: Triples,
        relations: Sequence[Relation],
        literals: Literals,
        membership: Membership,
        schema: Mask,
        labels: Labels,
        conventions: Conventions,
    ) -> None:
        self._triples = triples
        self._literals = literals
        self.displayed: list[str] = [""] * triples.size
        """Each thing's name, a code for a mediator that has one, and otherwise nothing."""
        self.named: Mask = triples.mask()
        self.properties: set[str] = set()
        """Those that hold a name or a part of one."""
        self._aliases: list[tuple[Ids, Ids]] = []
        self._titles: list[tuple[int, str]] = []
        self._named_by: defaultdict[str, list[Ids]] = defaultdict(list)
        self._stated = sorted({link.iri for relation in relations for link in relation.links()})
        self._blank = np.array([not text.strip() for text in literals.texts] + [True])

        names = _with_subproperties(conventions.names, relations)
        aliases = _with_subproperties(conventions.aliases, relations)
        names = [iri for iri in names if iri in conventions.names or iri not in aliases]
        notes = {*names, *aliases, *conventions.comments}
        self._spelling = {*names, *aliases, *conventions.given_names, *conventions.family_names}
        self.properties.update(names)
        self._name(*triples.of(*names))
        others = [iri for iri in self._stated if iri not in notes]
        unnamed = ~self.named & ~schema
        choices = list(
            choose_columns(triples, others, literals, unnamed, membership, labels, conventions)
        )
        for choice in choices:
            self._name_by_columns(choice)
        for iri, named in self._named_by.items():  # a title names a book, but not its editor
            if 2 * sum(map(len, named)) >= len(triples.facts[iri][0]):
                self.properties.add(iri)
        self._name(*triples.of(*aliases))
        for iri in (*conventions.given_names, *conventions.family_names):
            self.properties.add(iri)
            self._name(*triples.of(iri))

        facts = [triples.facts[iri] for iri in self._stated if iri not in notes]
        subjects = triples.mask(*(pair[0] for pair in facts))
        self._in_facts = subjects | triples.mask(*(pair[1] for pair in facts))
        self._listed = self._in_facts | ~schema
        present = self._in_facts | triples.mask(*membership.stated.values())
        self._name_by_iris(present & triples.iris(), subjects)
        for code in (choice.code for choice in choices if choice.code):
            for term, value in zip(code.subjects.tolist(), code.values.tolist(), strict=True):
                self.displayed[term] = self.displayed[term] or literals.texts[value]

    def entries(self) -> Iterator[tuple[int, str, Source]]:
        """Every spelling by which a question may mention a term."""
        texts, displayed = self._literals.texts, self.displayed
        for term in np.flatnonzero(self.named & self._listed).tolist():
            yield term, displayed[term], Source.NAME
        keys = pack(joined(pair[0] for pair in self._aliases), joined(p[1] for p in self._aliases))
        terms, values = unpack(distinct(keys))
        listed = self._listed[terms]
        for term, value in zip(terms[listed].tolist(), values[listed].tolist(), strict=True):
            if texts[value] != displayed[term]:
                yield term, texts[value], Source.ALIAS
        for term, title in self._titles:
            yield term, title, Source.ALIAS
        is_value = self._triples.mask()
        for iri in set(self._stated) - self._spelling:
            subjects, values = self._triples.facts[iri]
            naming = contains(distinct(joined(self._named_by.get(iri, ()))), subjects)
            is_value[values[self._listed[subjects] & ~naming]] = True
        is_value = is_value[: len(texts)] & (self._literals.kinds == Kind.TEXT) & ~self._blank[:-1]
        for term in np.flatnonzero(is_value).tolist():
            if len(texts[term]) < LONGEST_VALUE:
                yield term, texts[term], Source.VALUE

    def _show(self, term: int, name: str) -> None:
        self.displayed[term] = name
        self.named[term] = True

    def _best(self, terms: Ids, values: Ids) -> dict[int, str]:
        """Note each value as a name of its term, and give the best of each term that has none yet.

        That is the first in English, else the first with no language, else the first.
        """
        usable = ~self._blank.take(values, mode="clip")
        terms, values = terms[usable], values[usable]
        self._aliases.append((terms, values))
        terms, values = terms[~self.named[terms]], values[~self.named[terms]]
        order = np.lexsort((self._literals.languages[values], terms))
        order = order[firsts(terms[order])]
        texts = map(self._literals.texts.__getitem__, values[order].tolist())
        return dict(zip(terms[order].tolist(), texts, strict=True))

    def _name(self, terms: Ids, values: Ids) -> None:
        for term, name in self._best(terms, values).items():
            self._show(term, name)

    def _name_by_iris(self, wanted: Mask, subjects: Mask) -> None:
        terms = np.flatnonzero(wanted).astype(np.int32)
        for term, name in names_from_iris(self._triples, terms, subjects, self.named):
            if not self.named[term]:
                self._show(term, name)
            elif name.lower() != self.displayed[term].lower():
                self._titles.append((term, name))

    def _name_by_columns(self, choice: Choice) -> None:
        for column in choice.names:
            self._name(column.subjects, column.values)
        parts = [column for column in (choice.given, choice.family) if column]
        for column in (*choice.names, *parts):
            self._named_by[column.iri].append(column.subjects)
        found = [self._best(column.subjects, column.values) for column in parts]
        for term in set().union(*found):
            self._show(term, " ".join(part[term] for part in found if term in part))


def _with_subproperties(properties: Sequence[str], relations: Sequence[Relation]) -> list[str]:
    """Some properties, and then those that the schema says are kinds of them."""
    narrower = [
        link.iri
        for relation in relations
        if any(link.iri in properties for link in relation.readings)
        for link in relation.links()
    ]
    return list(dict.fromkeys([*properties, *narrower]))
