"""The portable features of a path. Each is computed for all the paths of a set at once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from graphqa.grounding.weights import PRIORS
from graphqa.language.encoder import Floats
from graphqa.store.interface import Kind

LAST, FIRST, TARGET, SOURCE, MIDDLE = range(5)
"""The elements of a path: its steps, and the classes at its ends and in its middle."""
Column: TypeAlias = NDArray[Any] | float


@dataclass(slots=True)
class Shape:
    """What paths are like, whatever link they are to ground. A single step has no `FIRST`."""

    lengths: NDArray[Any]
    counts: NDArray[Any]
    facts: NDArray[Any]
    backwards: NDArray[Any]
    naming: NDArray[Any]
    returns: NDArray[Any]
    usual: NDArray[Any]
    """The facts of a path through a mediator, as a share of the most that its first step has."""
    contrary: Floats
    identifying: NDArray[Any]
    through_things: NDArray[Any]
    labels: Floats
    """The question's cosine with the label of each element."""
    glosses: Floats
    gloss: Floats
    """That of the better step."""
    best_gloss: Floats
    """The best that any path out of the same set has."""


@dataclass(slots=True)
class Fit:
    """How much of the label of each element is accounted for by each group of words."""

    spent: Floats
    """By the words that something else has explained."""
    head: Floats
    tail: Floats
    verb: Floats
    local: Floats
    free: Floats
    """By the words that nothing has explained yet, wherever they are."""
    meant: Floats
    """How near the whole of either label is to one of the link's words."""
    leads: Floats
    role: int
    best: Floats
    """The best that either step gets from any of those."""
    worded: bool
    """Whether the link has a content word of its own."""
    headed: Floats | float
    """Whether the last label ends in the noun."""
    scaled: Floats | None
    """For a quantity that only an adjective names, such as "warm", how like that its label is."""


def _repeats(fit: Fit) -> Column:
    excess: Floats = (fit.spent[:TARGET] - fit.free[:TARGET]).max(axis=0)
    return np.maximum(excess, 0)


def _direction(fit: Fit) -> Column:
    if not fit.role:
        return 0.0
    return fit.role * (fit.leads[LAST] * fit.verb[LAST] + fit.leads[FIRST] * fit.verb[FIRST])  # type: ignore[no-any-return]


def _unlike(fit: Fit) -> Column:
    return 0.0 if fit.scaled is None else np.clip(1.5 - 2.5 * fit.scaled, 0, 1)


SHAPE: list[tuple[str, float, Callable[[Shape], Any]]] = [
    ("any", -1.6, lambda s: 1.0),
    ("through a mediator", -0.4, lambda s: s.lengths > 1),
    ("further steps", -0.4, lambda s: np.maximum(s.lengths - 2, 0)),
    ("has no facts here", -0.9, lambda s: s.counts == 0),
    ("has one fact", 0.0, lambda s: s.counts == 1),
    ("facts here", 0.0, lambda s: np.log10(s.counts + 1) / 2),
    ("facts in the graph", 0.1, lambda s: np.log10(s.facts + 1) / 4),
    ("against its label", -0.1, lambda s: s.backwards),
    ("to an identifier", -0.3, lambda s: s.identifying),
    ("through a named thing", -0.3, lambda s: s.through_things),
    ("to a name", -0.2, lambda s: s.naming),
    ("out as it came in", -0.2, lambda s: s.returns),
    ("usual for its mediator", 0.3, lambda s: s.usual),
    ("label says the opposite", -1.5, lambda s: s.contrary),
    ("label like the question", 1.0, lambda s: s.labels[LAST]),
    ("gloss like the question", 1.0, lambda s: s.glosses[LAST]),
    ("first label like the question", 0.2, lambda s: s.labels[FIRST]),
    ("first gloss like the question", 0.0, lambda s: s.glosses[FIRST]),
    ("either gloss like the question", 1.0, lambda s: s.gloss),
    ("gloss behind the best", 0.5, lambda s: s.gloss - s.best_gloss),
    ("class like the question", 0.3, lambda s: s.labels[TARGET]),
    ("source class like the question", 0.3, lambda s: s.labels[SOURCE]),
]
FIT: list[tuple[str, float, Callable[[Fit], Any]]] = [
    ("label matches the noun", 0.3, lambda f: f.head[LAST]),
    ("label ends in the noun", 0.2, lambda f: f.headed),
    ("label only begins with the noun", -0.4, lambda f: (f.head[LAST] == 0.5) * (1 - f.headed)),
    ("label matches the verb", 0.3, lambda f: np.maximum(f.verb[LAST], f.verb[FIRST])),
    ("label matches the other noun", 0.1, lambda f: np.maximum(f.tail[LAST], f.tail[FIRST])),
    ("label matches the link", 0.4, lambda f: f.local[LAST]),
    ("first label matches the link", 0.1, lambda f: f.local[FIRST]),
    ("label matches unexplained words", 0.5, lambda f: f.free[LAST]),
    ("first label matches unexplained words", 0.1, lambda f: f.free[FIRST]),
    ("label means the link", 0.5, lambda f: f.meant),
    ("a label matches", 0.3, lambda f: f.best),
    ("a label matches wholly", 0.3, lambda f: f.best > 0.9),
    ("label repeats explained words", -2.5, _repeats),
    ("no label matches", -0.1, lambda f: f.best < 0.3),
    ("no label matches the verb", -0.2, lambda f: (f.best < 0.3) * f.worded),
    ("class matches the noun", 0.5, lambda f: f.head[TARGET]),
    ("class matches unexplained words", 0.1, lambda f: f.free[TARGET]),
    ("source class matches the other noun", 0.1, lambda f: f.tail[SOURCE]),
    ("source class matches unexplained words", 0.1, lambda f: f.free[SOURCE]),
    ("mediator matches the noun", -0.6, lambda f: f.head[MIDDLE]),
    ("source class matches the noun", -0.3, lambda f: f.head[SOURCE]),
    ("label matches words elsewhere", -0.5, lambda f: np.maximum(f.free[LAST] - f.local[LAST], 0)),
    ("mediator matches unexplained words", 0.2, lambda f: f.free[MIDDLE]),
    ("arrives at the noun's role", 0.4, lambda f: f.leads[LAST] * f.head[LAST]),
    ("leaves the other noun's role", 0.3, lambda f: -f.leads[LAST] * f.tail[LAST]),
    ("runs the way of the verb", 0.4, _direction),
    ("runs against a verb that is its label", -1.5, lambda f: _direction(f) < -0.8),
    ("unlike the scale", -2.5, _unlike),
]
NAMES = tuple(f"path: {name}" for name, _, _ in (*SHAPE, *FIT))
PRIORS.update(zip(NAMES, (prior for _, prior, _ in (*SHAPE, *FIT)), strict=True))
PRIORS.update(
    {
        "join path: any": 0.4,
        "flat join path: any": -0.6,
        "holder path: any": 0.3,
        "range path: any": -0.5,
        "measure path: any": 0.6,
        "property path: any": -0.6,
        "measure path: to an identifier": -1.5,
        "subject path: to an identifier": -1.5,
    }
)

_EXPECTED = {
    "who": (0.5, -0.5, 0, -3, -3, -3),
    "where": (0.5, 0, 0.2, -3, -3, -3),
    "when": (-1, -1, -0.5, 0.3, 1.5, -3),
    "much": (-1, 0, -0.5, 1.5, -1),
    "degree": (-1, 0, -0.5, 1.5, -0.5),
    "aggregate": (-1.5, -1.5, -1.5, 1, 0),
    "count": (0, 0, -0.2, 0, -1),
    "what": (0.2, -0.5, 0, 0, 0),
}
PRIORS.update(
    {
        f"{asks} leads to a {kind.name.lower()}": prior
        for asks, priors in _EXPECTED.items()
        for kind, prior in zip(Kind, priors, strict=False)
    }
)
