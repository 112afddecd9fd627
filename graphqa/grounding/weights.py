"""The linear model as search uses it: named features, and cue × schema features as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from operator import mul
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from graphqa.language.encoder import DIMENSIONS, Floats
from graphqa.store.interface import Kind, Store

Cues: TypeAlias = tuple[str, ...]
Ints: TypeAlias = NDArray[np.int32]

PRIORS: dict[str, float] = {}
"""The weight that each named feature starts from. Modules add theirs as they define them."""
LOCAL = "~"
"""Begins the name of a feature, or of a lexical target, that means something for one graph only."""
LARGE = "large graph: "
"""Begins the name of what is added to a feature's weight where the schema is large. There, nearly
every word matches some label and some name, so that a match says less."""
LARGE_SCHEMA = 1000
_IDENTIFIERS = ("id", "identifier", "code", "number", "no", "key", "ref", "isbn", "zip", "phone")


class Evidence(NamedTuple):
    """The features that one decision of the search adds to a candidate."""

    names: tuple[str, ...]
    values: Sequence[float] | Floats
    lexical: tuple[tuple[Cues, int], ...] = ()
    """Cues from the question, each paired with an element of the schema."""
    projected: tuple[int, ...] = ()
    """Elements whose gloss is matched with the question through the learned projection."""


@dataclass(frozen=True, slots=True)
class Pairings:
    """The weight of each cue with each target, as a sparse matrix with a row for each cue."""

    cues: Sequence[str] = ()
    targets: Sequence[str] = ()
    starts: Ints = field(default_factory=lambda: np.zeros(1, np.int32))
    columns: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    weights: Floats = field(default_factory=lambda: np.zeros(0, np.float32))

    def plus(self, more: Mapping[tuple[str, str], float]) -> "Pairings":
        """These weights, with more added for some pairs of a cue and a target."""
        cues = {cue: at for at, cue in enumerate(self.cues)}
        targets = {target: at for at, target in enumerate(self.targets)}
        new = [
            cues.setdefault(cue, len(cues)) << 32 | targets.setdefault(target, len(targets))
            for cue, target in more
        ]
        old = np.arange(len(self.cues)).repeat(np.diff(self.starts)) << 32 | self.columns
        keys, places = np.unique(np.append(old, np.array(new, np.int64)), return_inverse=True)
        sums = np.bincount(places, np.append(self.weights, list(more.values())))
        starts = (keys >> 32).searchsorted(np.arange(len(cues) + 1)).astype(np.int32)
        columns = (keys & 0xFFFFFFFF).astype(np.int32)
        return Pairings(list(cues), list(targets), starts, columns, sums.astype(np.float32))


@dataclass(frozen=True, slots=True)
class Parameters:
    """All that ranking learns, by names that hold for any load of any graph."""

    named: Mapping[str, float] = field(default_factory=dict)
    pairings: Pairings = field(default_factory=Pairings)
    projection: Floats = field(default_factory=lambda: np.zeros((DIMENSIONS,) * 2, np.float32))


class Targets:
    """What a cue can be paired with: each step or class itself, and each word of its label."""

    def __init__(self, store: Store) -> None:
        words, lemmas = store.glossary.words, store.glossary.lemmas
        keys = [LOCAL + key for key in (*store.steps.keys, *store.classes.keys)]
        self.names = [*keys, "", *(side + word for word in lemmas for side in ("", "^"))]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.blank = len(keys)
        ends = words[np.arange(len(words)), np.maximum((words >= 0).sum(axis=1) - 1, 0)]
        self.heads: Ints = ends
        """The last word of each label, which in a compound says what sort of thing it is."""
        self.identifying = np.isin(ends, store.glossary.holders(_IDENTIFIERS))
        """Whether a label ends in a word like "id", or is also that of a link: no quantity."""
        kinds, labels = store.steps.kinds, store.steps.labels
        if len(kinds) <= LARGE_SCHEMA:
            forwards = np.flatnonzero((kinds < Kind.TEXT) & ~store.steps.backwards).tolist()
            links = {labels[step] for step in forwards}
            numbers = np.flatnonzero(kinds == Kind.NUMBER).tolist()
            self.identifying[[step for step in numbers if labels[step] in links]] = True
        classes = np.append(store.steps.targets, -1)
        self.arrivals: Ints = np.where(classes < 0, -1, classes + len(kinds)).astype(np.int32)
        """The element of the class that each step leads to, or the blank one."""
        backwards = np.zeros(len(words), np.int32)
        backwards[: len(store.steps.keys)] = store.steps.backwards
        of_words = np.where(words < 0, self.blank, len(words) + 2 * words + backwards[:, None])
        shared = np.array([self.numbers[name] for name in self.names], np.int32)
        self.of_element: Ints = shared[np.column_stack([np.arange(len(words)), of_words])]


class Weights:
    """Parameters, bound to one graph."""

    def __init__(self, parameters: Parameters, store: Store) -> None:
        self.named = PRIORS | dict(parameters.named)
        self.large = store.breadth > LARGE_SCHEMA
        if self.large:
            for name, weight in parameters.named.items():
                if name.startswith(LARGE):
                    plain = name.removeprefix(LARGE)
                    self.named[plain] = self.named.get(plain, 0.0) + weight
        self.projection = parameters.projection
        self.targets = targets = Targets(store)
        self.vector = lru_cache(maxsize=1024)(self._vector)
        pairings = parameters.pairings
        bound = np.array([targets.numbers.get(name, -1) for name in pairings.targets], np.intp)
        self._rows = {cue: row for row, cue in enumerate(pairings.cues)}
        self._starts: list[int] = pairings.starts.tolist()
        self._columns, self._weights = bound[pairings.columns], pairings.weights

    def score(self, names: Sequence[str], values: Sequence[float]) -> float:
        score: float = sum(map(mul, map(self.named.get, names, repeat(0.0)), values))
        return score

    def for_cues(self, cues: Cues) -> Floats:
        """The summed weight of these cues with each target. The last place is for unknown ones."""
        total = np.zeros(len(self.targets.names) + 1, np.float32)
        rows = [row for row in map(self._rows.get, cues) if row is not None]
        if parts := [slice(self._starts[row], self._starts[row + 1]) for row in rows]:
            columns = np.concatenate([self._columns[part] for part in parts])
            np.add.at(total, columns, np.concatenate([self._weights[part] for part in parts]))
        return total

    def has_learned(self, word: str) -> bool:
        """Whether the word was met in training on this very graph."""
        return bool(self.for_cues((word, f"={word}"))[: self.targets.blank].any())

    def _vector(self, names: tuple[str, ...]) -> Floats:
        return np.array([self.named.get(name, 0.0) for name in names], np.float32)
