"""Giving each thing its names, from whatever the graph uses. What is left is a mediator."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from graphqa.store.arrays import contains, distinct, firsts, pack, spans, unpack
from graphqa.store.conventions import Conventions
from graphqa.store.indexing.inverted_names import upright_names
from graphqa.store.indexing.iri_names import codes_from_iris, names_from_iris
from graphqa.store.indexing.labels import Labels
from graphqa.store.indexing.literals import Literals
from graphqa.store.indexing.membership import Membership
from graphqa.store.indexing.name_columns import Choice, choose_columns
from graphqa.store.indexing.relations import Relation
from graphqa.store.indexing.roles import Roles
from graphqa.store.indexing.triples import Ids, Mask, Triples, joined
from graphqa.store.indexing.values import quotable
from graphqa.store.interface import Kind
from graphqa.store.names import Source
from graphqa.store.namespaces import RDF


class Naming:
    """The names of a graph's things, taken from the best source that each thing has.

    In order: the conventions' properties, a name column of the thing's class, its first and last
    name, an alias, its IRI, and last a stand-in such as a summary or a code.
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
        self._membership = membership
        self._labels = labels
        self.displayed: list[str] = [""] * triples.size
        """What each node is shown as, if anything."""
        self.properties: set[str] = set()
        """Those that hold a name or a part of one."""
        self._named = triples.mask()
        self._holders = triples.mask()
        self._aliases: list[tuple[Ids, Ids]] = []
        self._titles: list[tuple[int, str]] = []
        self._named_by: defaultdict[str, list[Ids]] = defaultdict(list)
        links = {link.iri for relation in relations for link in relation.links()}
        self._stated = sorted(links)
        self._blank = np.array([not text.strip() for text in literals.texts] + [True])

        names = _with_subproperties(conventions.names, relations)
        aliases = _with_subproperties(conventions.aliases, relations)
        names = [iri for iri in names if iri in conventions.names or iri not in aliases]
        parts = (*conventions.given_names, *conventions.family_names)
        self._spelling = {*names, *aliases, *parts}
        self.properties.update(names, parts)
        others = sorted(links - {*names, *aliases, *conventions.comments})

        self._name(*self._through_holders(names, names))
        unnamed = ~self._named & ~schema
        choices = list(
            choose_columns(triples, others, literals, unnamed, membership, labels, conventions)
        )
        self._name_by_columns(choices)
        for owner, holder in np.column_stack(_to_nodes(triples, names)).tolist():
            if self._named[holder] and not self._named[owner]:  # its first and last name
                self._show(owner, self.displayed[holder])
        self._name(*self._through_holders(aliases, names))
        self._name(*triples.of(*parts))

        in_facts = triples.mask(*(side for iri in others for side in triples.facts[iri]))
        in_facts[[term for term in [triples.term(RDF + "nil")] if term >= 0]] = False
        self._holders &= ~triples.mask(*(triples.facts[iri][1] for iri in others))
        self._listed = (in_facts | ~schema) & ~self._holders
        present = (in_facts | triples.mask(*membership.stated.values())) & triples.iris()
        roles = Roles(triples, others, membership, labels)
        hidden = self._name_by_iris(present, roles) | self._stand_in(present, choices, roles)
        self.things: Mask = (self._named | roles.pages) & ~(hidden | roles.values() | self._holders)
        """The nodes that are not mediators."""

    def entries(self) -> Iterator[tuple[int, str, Source]]:
        """Every spelling by which a question may mention a term."""
        triples, texts, displayed = self._triples, self._literals.texts, self.displayed
        for term in np.flatnonzero(self._named & self._listed).tolist():
            yield term, displayed[term], Source.NAME
        keys = pack(joined(pair[0] for pair in self._aliases), joined(p[1] for p in self._aliases))
        terms, values = unpack(distinct(keys))
        listed = self._listed[terms]
        for term, value in zip(terms[listed].tolist(), values[listed].tolist(), strict=True):
            if texts[value] != displayed[term]:
                yield term, texts[value], Source.ALIAS
        for term, title in self._titles:
            yield term, title, Source.ALIAS
        found = {}
        for iri in set(self._stated) - self._spelling:
            subjects, values = triples.facts[iri]
            naming = contains(distinct(joined(self._named_by.get(iri, ()))), subjects)
            found[iri] = values[self._listed[subjects] & ~naming]
        for term, text in quotable(triples, found, self._literals, self._labels):
            yield term, text, Source.VALUE
        upright = upright_names(triples, self._stated, self._membership, self._labels, self._text)
        for term, name in upright.items():
            yield term, name, Source.VALUE if term < len(texts) else Source.ALIAS

    def _text(self, term: int) -> str:
        return self._literals.texts[term] if term < len(self._literals) else self.displayed[term]

    def _show(self, term: int, name: str) -> None:
        self.displayed[term] = name
        self._named[term] = True

    def _best(self, terms: Ids, values: Ids) -> dict[int, str]:
        """Note each value as a name of its term, and give the best of each term that has none yet.

        That is the first in English, else the first with no language, else the first.
        """
        usable = ~self._blank.take(values, mode="clip")
        terms, values = terms[usable], values[usable]
        self._aliases.append((terms, values))
        terms, values = terms[~self._named[terms]], values[~self._named[terms]]
        order = np.lexsort((self._literals.languages[values], terms))
        order = order[firsts(terms[order])]
        texts = map(self._literals.texts.__getitem__, values[order].tolist())
        return dict(zip(terms[order].tolist(), texts, strict=True))

    def _name(self, terms: Ids, values: Ids) -> None:
        for term, name in self._best(terms, values).items():
            self._show(term, name)

    def _through_holders(self, properties: Sequence[str], names: Sequence[str]) -> tuple[Ids, Ids]:
        """The facts of some properties, and the names of the nodes that they lead to (SKOS-XL)."""
        terms, values = self._triples.of(*properties)
        owners, holders = _to_nodes(self._triples, properties)
        if not len(holders):
            return terms, values
        self._holders[holders] = True
        named, texts = unpack(np.sort(pack(*self._triples.of(*names))))
        starts = named.searchsorted(holders)
        sizes = named.searchsorted(holders, "right") - starts
        return joined([terms, owners.repeat(sizes)]), joined([values, texts[spans(starts, sizes)]])

    def _name_by_columns(self, choices: Sequence[Choice]) -> None:
        for choice in choices:
            for column in choice.names:
                self._name(column.subjects, column.values)
            parts = [column for column in (choice.given, choice.family) if column]
            for column in (*choice.names, *parts):
                self._named_by[column.iri].append(column.subjects)
            found = [self._best(column.subjects, column.values) for column in parts]
            for term in set().union(*found):
                self._show(term, " ".join(part[term] for part in found if term in part))
        for iri, named in self._named_by.items():  # a title names a book, but not its editor
            if 2 * sum(map(len, named)) >= len(self._triples.facts[iri][0]):
                self.properties.add(iri)

    def _name_by_iris(self, present: Mask, roles: Roles) -> Mask:
        """Name what has a wordy IRI, and say which of those are mediators all the same."""
        terms = np.flatnonzero(present).astype(np.int32)
        unnamed = ~self._named
        for term, name in names_from_iris(self._triples, terms, roles, self._named):
            if not self._named[term]:
                self._show(term, name)
            elif name.lower() != self.displayed[term].lower():
                self._titles.append((term, name))
        derived = roles.derived(unnamed & self._named, self.displayed)
        for term in np.flatnonzero(derived).tolist():
            if self.displayed[term].lower() in self._labels.vocabulary:  # the "address" of anyone
                self.displayed[term], self._named[term] = "", False
        return derived

    def _stand_in(self, present: Mask, choices: Sequence[Choice], roles: Roles) -> Mask:
        """Show what is left by a code or the like, and say which of those are still mediators."""
        literals, unnamed = self._literals, ~self._named
        worded = self._triples.mask()
        for column in (column for choice in choices for column in choice.stand_ins):
            for term, value in zip(column.subjects.tolist(), column.values.tolist(), strict=True):
                if not self.displayed[term]:
                    self.displayed[term] = literals.texts[value]
                    worded[term] = literals.kinds[value] == Kind.TEXT
        for term, code in codes_from_iris(self._triples, present & unnamed & ~roles.pages):
            if not worded[term]:
                self._show(term, code)
        mediators = roles.dependent(worded | (unnamed & self._named))
        self._named |= worded & ~mediators
        return mediators


def _to_nodes(triples: Triples, properties: Sequence[str]) -> tuple[Ids, Ids]:
    """The facts of some properties that lead to nodes rather than to literals."""
    subjects, objects = triples.of(*properties)
    nodes = objects >= triples.literals
    return subjects[nodes], objects[nodes]


def _with_subproperties(properties: Sequence[str], relations: Sequence[Relation]) -> list[str]:
    """Some properties, and then those that the schema says are kinds of them."""
    narrower = [
        link.iri
        for relation in relations
        if any(link.iri in properties for link in relation.readings)
        for link in relation.links()
    ]
    return list(dict.fromkeys([*properties, *narrower]))
