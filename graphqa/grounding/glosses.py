"""Words that a user or a model has defined, bound to one graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from graphqa.graphs.query import Compare, IsA, Measure, Node, Operator, Path
from graphqa.grounding.scene import Meaning
from graphqa.grounding.wording import Synonyms
from graphqa.language.forms import known_forms, lemma
from graphqa.language.tokens import Token
from graphqa.store.interface import Store

Lemmas: TypeAlias = tuple[str, ...]


def lemmas_of(tokens: Sequence[Token]) -> Lemmas:
    """A phrase's key. "Biggest" stays as it is: the biggest city is not just any big city."""
    return tuple([t.word if _is_graded(t.word) else lemma(lemma(t.word)) for t in tokens])


def _is_graded(word: str) -> bool:
    return not known_forms(word).keys().isdisjoint(("comparative", "superlative"))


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
    """The sets that some words stand for. Another name for a thing is a set of one."""
    paraphrases: dict[Lemmas, list[Path]] = field(default_factory=dict)
    """Paths from a verb's subject, or from a noun's owner."""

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

    def find(self, tokens: Sequence[Token]) -> tuple[Synonyms, list[Meaning]]:
        """What the tokens name, and the defined words among them. The longer phrase wins."""
        tables = self.synonyms, self.definitions, self.paraphrases
        lemmas = lemmas_of(tokens) if any(tables) else ()
        spans = [
            (start, end)
            for start in range(len(lemmas))
            for end in range(start + 1, len(lemmas) + 1)
            if any(lemmas[start:end] in table for table in tables)
        ]
        plain = ((at, (lemma(word),)) for at, word in enumerate(lemmas) if _is_graded(word))
        named = {at: list(self.synonyms[words]) for at, words in plain if words in self.synonyms}
        paths: list[tuple[int, Path]] = []
        meanings: list[Meaning] = []
        for start, end in spans:
            if any(s <= start and end <= e and e - s > end - start for s, e in spans):
                continue
            words, mask = lemmas[start:end], (1 << end) - (1 << start)
            for at in range(start, end) if words in self.synonyms else ():
                named.setdefault(at, []).extend(self.synonyms[words])
            paths += [(mask, path) for path in self.paraphrases.get(words, ())]
            meanings += [Meaning(mask, node) for node in self.definitions.get(words, ())]
        return Synonyms(named, paths), meanings
