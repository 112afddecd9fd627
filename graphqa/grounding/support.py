"""The case for a grounding: its features, and the words of the question that it accounts for."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from typing import Protocol, TypeVar

import numpy as np

from graphqa.grounding.mentions import Mention
from graphqa.grounding.weights import Evidence
from graphqa.language.encoder import Floats


@cache
def no_words(length: int) -> Floats:
    """The cover of what explains nothing. A sum with it needs no arithmetic on arrays."""
    return np.zeros(length, np.float32)


class Support:
    """Features add up, but a word is explained only once: by whatever explains it best."""

    __slots__ = ("_free", "cover", "evidence", "importance", "mentions", "score", "total", "used")

    def __init__(
        self,
        importance: Floats,
        cover: Floats,
        score: float = 0.0,
        evidence: tuple[Evidence, ...] = (),
        used: int = 0,
        mentions: tuple[Mention, ...] = (),
        total: float | None = None,
    ) -> None:
        self.importance = importance
        self.cover = cover
        """How well each token is explained, from 0 to 1."""
        self.score = score
        self.evidence = evidence
        self.used = used
        """The tokens spent on names, values and operators, which nothing else may spend."""
        self.mentions = mentions
        self._free = -1
        self.total = score + float(cover.dot(importance)) if total is None else total

    def __add__(self, other: Support) -> Support:
        wordless = other.cover is no_words(len(self.cover))
        return Support(
            self.importance,
            self.cover if wordless else np.maximum(self.cover, other.cover),
            self.score + other.score,
            self.evidence + other.evidence,
            self.used | other.used,
            self.mentions + other.mentions,
            self.total + other.score if wordless else None,
        )

    def besides(self, other: Support) -> Support:
        """The sum, unless the two spend the same names: then only the other's words count."""
        if not self.used & other.used:
            return self + other
        return self + Support(self.importance, other.cover, used=other.used)

    def notes(self, *names: str) -> bool:
        """Whether any of these features is present."""
        return any(name in part.names for part in self.evidence for name in names)

    def free(self) -> int:
        """The tokens that are still unexplained, as a bit set."""
        if self._free < 0:
            self._free = sum(
                [1 << at for at, part in enumerate(self.cover.tolist()) if part < 0.75]
            )
        return self._free


class _Supported(Protocol):
    @property
    def support(self) -> Support: ...


Supported = TypeVar("Supported", bound=_Supported)


def best(found: Iterable[Supported], limit: int, slack: float = math.inf) -> list[Supported]:
    """Up to `limit` of those that are within `slack` of the best, best first."""
    kept = sorted(found, key=lambda one: -one.support.total)[:limit]
    while kept and kept[-1].support.total < kept[0].support.total - slack:
        kept.pop()
    return kept
