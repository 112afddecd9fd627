"""What a model has read in sentences: what wordings stand for, and what they entail."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Predicate(NamedTuple):
    """An ungrounded edge, typed by its ends: "born in" a place is not "born in" a date."""

    word: str
    """A verb's lemma, or a noun's after "="."""
    near: str
    """The role at the start of the edge: "arg1", "arg2" or a preposition."""
    far: str
    near_type: str
    far_type: str

    @property
    def lemma(self) -> str:
        return self.word.removeprefix("=")

    def reversed(self) -> Predicate:
        return Predicate(self.word, self.far, self.near, self.far_type, self.near_type)

    def __str__(self) -> str:
        ends = f"{self.near}: {self.near_type}, {self.far}: {self.far_type}"
        return f"{self.lemma}({ends})"


class Alignment(NamedTuple):
    """A relation that a predicate stands for, as a path from its near end to its far end."""

    predicate: Predicate
    steps: tuple[str, ...]
    """The keys of the steps."""
    label: str
    support: float
    """The statements behind it. One that fits several relations is shared among them."""
    probability: float
    inherited_from: str = ""
    """The predicate that entails this one, if the relation was inherited."""


class Entailment(NamedTuple):
    """Whatever pair the premise holds of, the conclusion holds of too."""

    premise: Predicate
    conclusion: Predicate
    strength: float
    shared: int
    """The argument pairs seen with both, or 0 if this follows by transitivity alone."""


@dataclass(frozen=True, slots=True)
class Wordings:
    alignments: tuple[Alignment, ...] = ()
    entailments: tuple[Entailment, ...] = ()

    def updated(self, newer: Wordings) -> Wordings:
        """Both, with the newer word on any predicate or entailment that they share."""
        aligned = {one.predicate for one in newer.alignments}
        kept = [one for one in self.alignments if one.predicate not in aligned]
        entailments = {one[:2]: one for one in (*self.entailments, *newer.entailments)}
        return Wordings((*kept, *newer.alignments), tuple(entailments.values()))

    def about(self, lemmas: Container[str]) -> Wordings:
        """Only what concerns these words."""

        def has(*predicates: Predicate) -> bool:
            return any(one.lemma in lemmas for one in predicates)

        return Wordings(
            tuple([one for one in self.alignments if has(one.predicate)]),
            tuple([one for one in self.entailments if has(one.premise, one.conclusion)]),
        )

    def records(self) -> dict[str, list[dict[str, Any]]]:
        """As JSON with every field named, for other programs."""
        return {name: list(map(_record, rows)) for name, rows in self.to_json().items()}

    def to_json(self) -> dict[str, Any]:
        return {"alignments": self.alignments, "entailments": self.entailments}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Wordings:
        alignments = [
            Alignment(Predicate(*predicate), tuple(steps), *rest)
            for predicate, steps, *rest in data.get("alignments", ())
        ]
        entailments = [
            Entailment(Predicate(*premise), Predicate(*conclusion), *rest)
            for premise, conclusion, *rest in data.get("entailments", ())
        ]
        return cls(tuple(alignments), tuple(entailments))


def _record(row: Alignment | Entailment) -> dict[str, Any]:
    return {k: v._asdict() if isinstance(v, Predicate) else v for k, v in row._asdict().items()}
