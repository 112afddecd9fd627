"""Words that a user or a model has defined, bound to one graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from graphqa.graphs.query import Compare, IsA, Measure, Node, Operator
from graphqa.grounding.scene import Meaning
from graphqa.language.forms import lemma
from graphqa.language.tokens import Token
from graphqa.store.interface import Store

Lemmas: TypeAlias = tuple[str, ...]


class Threshold(NamedTuple):
    """A learned meaning of an adjective: a major city has a population over some number."""

    word: str
    category: str
    step: str
    operator: Operator
    number: float


@dataclass(frozen=True, slots=True)
class Glosses:
    """Keys are sequences of lemmas."""

    synonyms: dict[Lemmas, list[int]] = field(default_factory=dict)
    """The steps and classes, as elements of the glossary, that some words name."""
    definitions: dict[Lemmas, list[Node]] = field(default_factory=dict)

    def with_thresholds(self, thresholds: Sequence[Threshold], store: Store) -> Glosses:
        """Add those of the thresholds whose class and property this graph has."""
        definitions = {words: list(nodes) for words, nodes in self.definitions.items()}
        steps, classes = (
            list(table.keys) if thresholds else [] for table in (store.steps, store.classes)
        )
        for word, category, step, operator, number in thresholds:
            if category in classes and step in steps:
                test = Compare(Measure(attribute=(steps.index(step),)), operator, number)
                definitions.setdefault((word,), []).append((IsA(classes.index(category)), test))
        return replace(self, definitions=definitions)

    def find(self, tokens: Sequence[Token]) -> tuple[dict[int, list[int]], list[Meaning]]:
        """The elements that each token names, and the defined words among the tokens."""
        lemmas = tuple([lemma(token.word) for token in tokens])
        named: dict[int, list[int]] = {}
        meanings = []
        for start in range(len(lemmas) if self.synonyms or self.definitions else 0):
            for end in range(start + 1, len(lemmas) + 1):
                words = lemmas[start:end]
                if words in self.synonyms:
                    for at in range(start, end):
                        named.setdefault(at, []).extend(self.synonyms[words])
                mask = (1 << end) - (1 << start)
                meanings += [Meaning(mask, node) for node in self.definitions.get(words, ())]
        return named, meanings
