"""All that is kept of a corpus. Each part has a bound, so memory does not follow its size."""

from __future__ import annotations

import hashlib
import heapq
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from graphqa.graphs.query import Path
from graphqa.learning.sentences.clauses import Clause, Part
from graphqa.learning.wordings import Predicate

MOST_PREDICATES = 100_000
MOST_PATHS = 64
MOST_PAIRS = 256


def digest(*parts: object) -> int:
    """A hash that is the same in every process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=7).digest())


class Statement(NamedTuple):
    """An edge of a clause whose ends are related in the graph."""

    predicate: Predicate
    clause: Clause
    ends: tuple[int, int]
    """The places of the near and the far argument among the clause's parts."""
    terms: tuple[tuple[int, ...], ...]
    """What each part may name. A value names nothing."""
    paths: tuple[Path, ...]


@dataclass(slots=True)
class Usage:
    """How one predicate has been used."""

    total: int = 0
    paths: dict[Path, float] = field(default_factory=dict)
    """Each use shares one count among the paths that join its arguments, if any do."""
    pairs: set[int] = field(default_factory=set)
    """The least hashes of its argument pairs: a sample that agrees with any other predicate's.
    The last bit says which way round the pair is."""

    def add(self, other: Usage) -> None:
        self.total += other.total
        for path, share in other.paths.items():
            self.paths[path] = self.paths.get(path, 0.0) + share
        self.pairs |= other.pairs
        if len(self.paths) > 2 * MOST_PATHS:
            self.paths = dict(heapq.nlargest(MOST_PATHS, self.paths.items(), lambda item: item[1]))
        if len(self.pairs) > MOST_PAIRS:
            self.pairs = set(heapq.nsmallest(MOST_PAIRS, self.pairs))


@dataclass(slots=True)
class Tally:
    fates: Counter[str] = field(default_factory=Counter)
    """How many sentences were usable, and why the others were not."""
    usages: dict[Predicate, Usage] = field(default_factory=dict)
    statements: dict[int, Statement] = field(default_factory=dict)
    """A random sample: those with the least hashes."""

    def add(self, other: Tally, sample: int) -> None:
        """Take in another tally, and keep `sample` statements."""
        self.fates += other.fates
        for predicate, usage in other.usages.items():
            self.usages.setdefault(predicate, Usage()).add(usage)
        if len(self.usages) > MOST_PREDICATES:
            commonest = sorted(self.usages.items(), key=lambda item: -item[1].total)
            self.usages = dict(commonest[: MOST_PREDICATES * 3 // 4])
        self.statements |= other.statements
        for key in sorted(self.statements)[sample:]:
            del self.statements[key]

    def to_json(self) -> dict[str, Any]:
        usages = [
            (p, u.total, list(u.paths.items()), list(u.pairs)) for p, u in self.usages.items()
        ]
        return {"fates": self.fates, "usages": usages, "statements": list(self.statements.items())}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Tally:
        usages = {
            Predicate(*predicate): Usage(total, dict(paths), set(pairs))
            for predicate, total, paths, pairs in _frozen(data["usages"])
        }
        statements = {
            key: Statement(
                Predicate(*predicate), Clause(word, said, tuple([Part(*p) for p in parts])), *rest
            )
            for key, (predicate, (word, said, parts, _), *rest) in _frozen(data["statements"])
        }
        return cls(Counter(data["fates"]), usages, statements)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
