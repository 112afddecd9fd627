"""The case for a grounding: its features, and the words of the question that it accounts for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, TypeVar

import numpy as np

from graphqa.grounding.mentions import Mention
from graphqa.grounding.weights import Evidence
from graphqa.language.encoder import Floats


class Support:
    """Features add up, but a word is explained only once: by whatever explains it best."""

    __slots__ = ("cover", "evidence", "importance", "mentions", "score", "total", "used")

    def __init__(
        self,
        importance: Floats,
        cover: Floats,
        score: float = 0.0,
        evidence: tuple[Evidence, ...] = (),
        used: int = 0,
        mentions: tuple[Mention, ...] = (),
    ) -> None:
        self.importance = importance
        self.cover = cover
        """How well each token is explained, from 0 to 1."""
        self.score = score
        self.evidence = evidence
        self.used = used
        """The tokens spent on names, values and operators, which nothing else may spend."""
        self.mentions = mentions
        self.total = score + float(cover.dot(importance))

    def __add__(self, other: Support) -> Support:
        return Support(
            self.importance,
            np.maximum(self.cover, other.cover),
            self.score + other.score,
            self.evidence + other.evidence,
            self.used | other.used,
            self.mentions + other.mentions,
        )

    def besides(self, other: Support) -> Support:
        """The sum, unless the two spend the same names: then only the other's words count."""
        if not self.used & other.used:
            return self + other
        return self + Support(self.importance, other.cover, used=other.used)

    def free(self) -> int:
        """The tokens that are still unexplained, as a bit set."""
        return sum([1 << at for at, share in enumerate(self.cover.tolist()) if share < 0.75])


class _Supported(Protocol):
    @property
    def support(self) -> Support: ...


Supported = TypeVar("Supported", bound=_Supported)


def best(found: Iterable[Supported], limit: int) -> list[Supported]:
    return sorted(found, key=lambda one: -one.support.total)[:limit]
