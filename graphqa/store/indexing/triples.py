"""A graph as integers: its sorted terms, and the subjects and objects of each property."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from graphqa.store.arrays import NOTHING, Integers
from graphqa.store.columns import Strings
from graphqa.store.index import Link
from graphqa.store.namespaces import RDF

Ids: TypeAlias = NDArray[np.int32]
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Triples:
    """Terms are numbered in the order of their spellings: literals, IRIs, then blank nodes."""

    spellings: Strings
    facts: Mapping[str, tuple[Ids, Ids]]
    """For each property's IRI, its distinct (subject, object) pairs in ascending order."""

    @property
    def size(self) -> int:
        return len(self.spellings)

    @cached_property
    def literals(self) -> int:
        return bisect_left(self.spellings, "<")

    def starting(self, prefix: str) -> range:
        """The terms whose spellings start with an ASCII prefix."""
        beyond = prefix[:-1] + chr(ord(prefix[-1]) + 1)
        return range(bisect_left(self.spellings, prefix), bisect_left(self.spellings, beyond))

    def iris(self) -> Mask:
        """Which terms are IRIs."""
        mask = np.zeros(self.size, np.bool_)
        for prefix, is_iri in (("<", True), ("<<(", False)):
            terms = self.starting(prefix)
            mask[terms.start : terms.stop] = is_iri
        return mask

    def term(self, iri: str) -> int:
        """The term that an IRI is, or -1."""
        term = bisect_left(self.spellings, f"<{iri}>")
        return term if term < self.size and self.spellings[term] == f"<{iri}>" else -1

    def iri(self, term: int) -> str:
        return self.spellings[term][1:-1]

    def of(self, *properties: str) -> tuple[Ids, Ids]:
        """The subjects and objects of each of some properties in turn."""
        found = [self.facts[iri] for iri in properties if iri in self.facts]
        return joined(pair[0] for pair in found), joined(pair[1] for pair in found)

    def along(self, link: Link) -> tuple[Ids, Ids]:
        """Where each fact of a link starts and ends."""
        subjects, objects = self.facts[link.iri]
        return (objects, subjects) if link.backwards else (subjects, objects)

    def between_iris(self, *properties: str) -> Iterator[tuple[str, str]]:
        """The facts of some properties that join two IRIs."""
        subjects, objects = map(self.spellings.take, self.of(*properties))
        for subject, target in zip(subjects, objects, strict=True):
            if subject[0] == target[0] == "<" and target[1] != "<":
                yield subject[1:-1], target[1:-1]

    def instances(self, category: str) -> Ids:
        """The terms that `rdf:type` puts in a class."""
        subjects, objects = self.of(RDF + "type")
        return subjects[np.flatnonzero(objects == self.term(category))]

    def mask(self, *groups: Integers) -> Mask:
        """Which terms are in any of the groups."""
        mask = np.zeros(self.size, np.bool_)
        for group in groups:
            mask[group] = True
        return mask


def joined(parts: Iterable[Ids]) -> Ids:
    """Arrays laid end to end, however few."""
    listed = list(parts)
    return listed[0] if len(listed) == 1 else np.concatenate([NOTHING, *listed])


def offsets(sizes: Integers | list[int]) -> NDArray[np.int64]:
    """Where each of some consecutive runs starts, and where the last one stops."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:], dtype=np.int64)
    return starts
