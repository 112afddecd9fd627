"""Telling things from the nodes that only hold a value or tie things together, names aside."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphqa.store.arrays import distinct, firsts, sample
from graphqa.store.indexing.labels import Labels, iri_words
from graphqa.store.indexing.membership import Membership
from graphqa.store.indexing.triples import Ids, Mask, Triples

_VALUES = (
    *("address", "amount", "coordinates", "price", "quantity"),
    *("price specification", "quantitative value", "quantity value"),
)
"""How the names of classes of values end."""
_WEB = frozenset(
    "also depiction homepage image link logo page photo picture thumbnail url website".split()  # noqa: SIM905
)
_FILLERS = frozenset(["at", "for", "has", "in", "of", "the", "to"])
_JUDGED = 12


class _Context(NamedTuple):
    role: set[str]
    """The words of a node's class and of the properties that lead to it."""
    neighbours: list[set[str]]


class Roles:
    """What the shape of a graph says of its nodes. Each is judged together with its peers.

    Peers share a class, or if they have none, a property that leads to them or from them.
    """

    def __init__(
        self, triples: Triples, properties: Sequence[str], membership: Membership, labels: Labels
    ) -> None:
        self._triples = triples
        self._properties = properties
        self._membership = membership
        self._labels = labels
        self.subjects: Mask = triples.mask()
        """The terms that have facts of their own."""
        self._incoming = np.zeros(triples.size, np.int32)
        self._links = np.zeros(triples.size, np.int32)
        self._peers = np.full(triples.size, -1, np.int32)
        for number, iri in enumerate(properties, len(membership.keys)):
            subjects, objects = triples.facts[iri]
            self.subjects[subjects] = True
            self._peers[subjects[self._peers[subjects] < 0]] = number
            nodes = objects >= triples.literals
            self._links[subjects[nodes]] += 1
            np.add.at(self._incoming, objects[nodes], 1)
            self._peers[objects[nodes]] = number
        typed = membership.homes >= 0
        self._peers[typed] = membership.homes[typed]
        linked, cited = triples.mask(), self.subjects | typed
        for iri in properties:
            objects = triples.facts[iri][1]
            is_link = _is_web_link(labels.label(iri)) and self.subjects[objects].mean() < 0.5
            (linked if is_link else cited)[objects] = True
        self.pages: Mask = linked & ~cited & triples.iris()
        """The IRIs that are only ever given as a web page or a picture."""

    def values(self) -> Mask:
        """The members of classes such as "postal address", where the value is in their facts."""
        membership = self._membership
        members = [
            terms
            for category, terms in membership.stated.items()
            if f" {self._labels.label(membership.keys[category])}".endswith(
                tuple(f" {ending}" for ending in _VALUES)
            )
        ]
        return self._triples.mask(*members) & self.subjects

    def dependent(self, among: Mask) -> Mask:
        """Those of some terms that belong to one owner, or to none and link two things."""
        terms = np.flatnonzero(among & self.subjects).astype(np.int32)
        incoming = self._incoming[terms]
        votes = (incoming == 1) | ((incoming == 0) & (self._links[terms] > 1))
        return self._elected(terms, terms, votes)

    def derived(self, among: Mask, names: Sequence[str]) -> Mask:
        """Those whose IRIs only say whose they are: `acme#address`, `ann_acme_membership`."""
        terms = np.flatnonzero(self.dependent(among)).astype(np.int32)
        ordered = terms[self._peers[terms].argsort(kind="stable")]
        runs = np.split(ordered, firsts(self._peers[ordered]).nonzero()[0][1:])
        judged = np.concatenate([sample(run, _JUDGED) for run in runs])
        context = self._context(self._triples.mask(judged), names)
        votes = [_is_made_of(context[term], self._triples.iri(term)) for term in judged.tolist()]
        return self._elected(terms, judged, np.array(votes, np.bool_))

    def _elected(self, terms: Ids, voters: Ids, votes: Mask) -> Mask:
        """The terms among whose peers most voters said yes."""
        size = len(self._membership.keys) + len(self._properties)
        margins = np.bincount(self._peers[voters], np.where(votes, 1, -1), minlength=size)
        return self._triples.mask(terms[margins[self._peers[terms]] > 0])

    def _context(self, judged: Mask, names: Sequence[str]) -> defaultdict[int, _Context]:
        triples, membership = self._triples, self._membership
        context: defaultdict[int, _Context] = defaultdict(lambda: _Context(set(), []))
        for term in np.flatnonzero(judged & (membership.homes >= 0)).tolist():
            context[term].role.update(iri_words(membership.keys[membership.homes[term]]).split())
        for iri in self._properties:
            subjects, objects = triples.facts[iri]
            for term in distinct(objects[judged[objects]]).tolist():
                context[term].role.update(iri_words(iri).split())
            for ours, theirs in ((subjects, objects), (objects, subjects)):
                near = judged[ours] & (theirs >= triples.literals)
                for term, other in zip(ours[near].tolist(), theirs[near].tolist(), strict=True):
                    words = f"{names[other].lower()} {iri_words(triples.iri(other))}".split()
                    context[term].neighbours.append(set(words))
        return context


def _is_web_link(label: str) -> bool:
    return label == "same as" or label.rpartition(" ")[2] in _WEB


def _is_made_of(context: _Context, iri: str) -> bool:
    """Whether an IRI's words are in its context, but unlike a sequel's not in one neighbour."""
    words = {word for word in iri_words(iri).split() if word not in _FILLERS and word.isalpha()}
    if not words or any(words <= neighbour for neighbour in context.neighbours):
        return False
    return all(
        word in context.role or (len(word) > 2 and any(r.startswith(word) for r in context.role))
        for word in words.difference(*context.neighbours)
    )
