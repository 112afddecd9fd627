"""A latent-variable averaged perceptron with a margin, over cached candidates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from graphqa.grounding.weights import LARGE, PRIORS, Ints, Pairings, Parameters
from graphqa.language.encoder import Floats
from graphqa.learning.examples import Example

_NEGLIGIBLE = 0.004
_SHARES = {1: np.array([[1]], np.float32), 2: np.array([[0.3], [1]], np.float32)}
"""What a large graph teaches goes mostly to the weights for large graphs."""


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int = 4
    shuffles: int = 3
    """Perceptrons trained in different orders, whose weights are averaged."""
    margin: float = 2.0
    """The lead that a right candidate must have over one with no right answer."""
    reach: float = 20.0
    """How far behind a right candidate may be and still be learned from. Most beyond are flukes."""
    named_rate: float = 0.05
    pairing_rate: float = 0.02
    projection_rate: float = 0.3
    seed: int = 0


class _Numbered(NamedTuple):
    example: Example
    names: Ints
    """A row of places for the features, and for a large graph a second row."""
    pairs: Ints


class _Space:
    """Gives every named feature and every pairing a place in one array each."""

    def __init__(self, examples: Sequence[Example], start: Parameters) -> None:
        self.names: dict[str, int] = {}
        self.cues = {cue: at for at, cue in enumerate(start.pairings.cues)}
        self.targets = {target: at for at, target in enumerate(start.pairings.targets)}
        rows = np.arange(len(self.cues)).repeat(np.diff(start.pairings.starts))
        keys = [rows << 32 | start.pairings.columns]
        for example in examples:
            cues, targets = _number(self.cues, example.cues), _number(self.targets, example.targets)
            keys.append(cues.astype(np.int64)[example.pairs[1]] << 32 | targets[example.pairs[2]])
        self.keys, places = np.unique(np.concatenate(keys), return_inverse=True)
        known, *pairs = np.split(places.astype(np.int32), np.cumsum([len(k) for k in keys[:-1]]))
        self.examples = [
            _Numbered(example, self._places(example), found)
            for example, found in zip(examples, pairs, strict=True)
        ]
        named = PRIORS | dict(start.named)
        pairings = np.zeros(len(self.keys), np.float32)
        pairings[known] = start.pairings.weights
        self.start = [
            np.array([named.get(n, 0) for n in self.names], np.float32),
            pairings,
            start.projection,
        ]

    def _places(self, example: Example) -> Ints:
        prefixes = ("", LARGE) if example.large else ("",)
        return np.array([_number(self.names, [p + n for n in example.names]) for p in prefixes])

    def pairings(self, weights: Floats) -> Pairings:
        kept = np.abs(weights) >= _NEGLIGIBLE
        rows, sizes = np.unique(self.keys[kept] >> 32, return_counts=True)
        used, columns = np.unique(self.keys[kept] & 0xFFFFFFFF, return_inverse=True)
        cues, targets = list(self.cues), list(self.targets)
        return Pairings(
            [cues[row] for row in rows],
            [targets[column] for column in used],
            np.concatenate([[0], sizes.cumsum()]).astype(np.int32),
            columns.astype(np.int32),
            weights[kept],
        )


def fit(
    examples: Sequence[Example],
    start: Parameters,
    schedule: Schedule,
    shares: Sequence[float] | None = None,
) -> Parameters:
    """Move from `start` towards the best-scoring of each question's best candidates.

    An example is seen, on average, its share of times in an epoch.
    """
    return next(fit_each(examples, start, schedule, [shares or [1.0] * len(examples)]))


def fit_each(
    examples: Sequence[Example],
    start: Parameters,
    schedule: Schedule,
    sharings: Iterable[Sequence[float]],
) -> Iterator[Parameters]:
    """As `fit`, for each list of shares. An example with no share leaves no trace."""
    space = _Space(examples, start)
    for shares in sharings:
        random, often = np.random.default_rng(schedule.seed), np.array(shares)
        sums = [np.zeros_like(weights) for weights in space.start]
        for _ in range(schedule.shuffles):
            repeats = (often + random.random((schedule.epochs, len(often)))).astype(int)
            order = [random.permutation(np.arange(len(often)).repeat(row)) for row in repeats]
            with threadpool_limits(1):  # The matrices are small, and threads only get in the way.
                means = _run(space, np.concatenate(order), schedule)
            for total, weights in zip(sums, means, strict=True):
                total += weights / schedule.shuffles
        moved = zip(space.names, sums[0].tolist(), space.start[0].tolist(), strict=True)
        named = dict(start.named) | {name: new for name, new, old in moved if abs(new - old) > 1e-5}
        yield Parameters(named, space.pairings(sums[1]), sums[2])


def _run(space: _Space, order: NDArray[np.int64], schedule: Schedule) -> list[Floats]:
    """The average of the weights over all steps: an update counts for the steps still to come."""
    named, pairings, projection = (weights.copy() for weights in space.start)
    means = [weights.copy() for weights in space.start]
    questions, glosses = [], []
    for step, at in enumerate(order.tolist()):
        example, names, pairs = space.examples[at]
        groups = np.bincount(example.pairs[0], pairings[pairs], example.groups.shape[1])
        scores = example.values @ named[names].sum(axis=0) + example.groups @ groups.astype(
            np.float32
        )
        scores += example.projected @ (example.glosses @ (example.question @ projection))
        losses = example.f1.max() - example.f1
        right = int((scores - schedule.reach * losses).argmax())
        rival = int((scores + schedule.margin * losses).argmax())
        if losses[rival] <= losses[right]:
            continue
        rest = 1 - step / len(order)
        change = schedule.named_rate * (example.values[right] - example.values[rival])
        change = change * _SHARES[len(names)]
        named[names] += change
        means[0][names] += rest * change
        change = (example.groups[right] - example.groups[rival])[example.pairs[0]]
        moved = change.nonzero()[0]
        np.add.at(pairings, pairs[moved], schedule.pairing_rate * change[moved])
        np.add.at(means[1], pairs[moved], rest * schedule.pairing_rate * change[moved])
        gloss = (example.projected[right] - example.projected[rival]) @ example.glosses
        if schedule.projection_rate and gloss.any():
            projection += np.outer(schedule.projection_rate * example.question, gloss)
            questions.append(rest * schedule.projection_rate * example.question)
            glosses.append(gloss)
    if questions:
        means[2] += np.array(questions).T @ np.array(glosses)
    return means


def _number(numbers: dict[str, int], names: list[str]) -> Ints:
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
