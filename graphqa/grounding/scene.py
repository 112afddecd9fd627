"""Everything that the search knows about one question, and what it has looked up so far."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from graphqa.ccg.logic import Word
from graphqa.errors import TooLargeError
from graphqa.graphs.phrases import Phrase
from graphqa.graphs.query import Node, Related
from graphqa.grounding.mentions import Mention
from graphqa.grounding.support import Support, no_words
from graphqa.grounding.weights import Cues, Evidence, Weights
from graphqa.grounding.wording import Wording
from graphqa.language.values import Span, Value
from graphqa.store.arrays import NOTHING
from graphqa.store.interface import Kind, Known, Store, Terms

if TYPE_CHECKING:
    from graphqa.grounding.partials import Partial

Found = TypeVar("Found")
_KINDS = list(Kind)
_SHARED = 1024
MOST_WORK = 20_000
"""Sets, paths and scores worked out for one question. An ordinary one needs a few hundred."""


class Meaning(NamedTuple):
    """Tokens that a vocabulary or a model defines, and the conditions that they stand for."""

    mask: int
    node: Node


@dataclass(slots=True)
class Scene:
    store: Store
    wording: Wording
    weights: Weights
    mentions: Mapping[Span, Sequence[Mention]]
    values: Mapping[Span, Value]
    meanings: Sequence[Meaning]
    today: str
    beam: int
    slack: float
    grounder: Callable[[Scene, Phrase], list[Partial]]
    known: Known = field(default_factory=dict)
    memory: dict[Hashable, Any] = field(default_factory=dict)
    kinds: dict[int, Kind] = field(default_factory=dict)
    leader: float = -math.inf
    """The best total so far of any grounding of a whole question."""

    @property
    def exhausted(self) -> bool:
        """Whether the search has used up its budget, so that it adds no more conditions."""
        return len(self.memory) + len(self.known) > MOST_WORK

    def ground(self, phrase: Phrase) -> list[Partial]:
        """The groundings of a phrase, best first. Parses that share a phrase share the work."""
        return self.once(phrase, lambda: self.grounder(self, phrase))

    def once(self, key: Hashable, find: Callable[[], Found]) -> Found:
        found: Found | None = self.memory.get(key)
        if found is None:
            found = self.memory[key] = find()
        return found

    def terms(self, node: Node) -> Terms:
        found = self.known.get(node)
        if found is not None:
            return found
        try:
            (found,) = self.store.select([node], self.known)
        except TooLargeError:
            return NOTHING  # It is not among the known, so it is refused if it wins after all.
        if len(found) <= _SHARED:  # What is worked out about a set is kept by its identity.
            found = self.known[node] = self.memory.setdefault(found.tobytes(), found)
        return found

    def range_of(self, step: int) -> Terms:
        """All that a step leads to, from anywhere."""
        return self.terms((Related((step ^ 1,)),))

    def kind(self, terms: Terms) -> Kind:
        """What sort of terms these are, judged by the middle one."""
        if not len(terms):
            return Kind.THING
        middle = len(terms) // 2
        term = terms.item(middle)
        if term not in self.kinds:
            self.kinds[term] = _KINDS[self.store.kinds(terms[middle : middle + 1]).item()]
        return self.kinds[term]

    def shares(self, terms: Terms) -> dict[int, float]:
        """The share of the terms in each class."""
        if not len(terms):
            return {}
        key = "shares", id(terms)
        return self.once(key, lambda: (self.store.memberships([terms])[0], terms))[0]

    def value(self, word: Word) -> Value:
        return self.values[word.start, word.end]

    def note(self, *names: str, spends: int = 0) -> Support:
        """Features that are simply present, and the tokens that they use up."""
        key = names, spends
        found: Support | None = self.memory.get(key)
        if found is None:
            found = self.memory[key] = self.weigh(dict.fromkeys(names, 1.0), spends=spends)
        return found

    def weigh(
        self,
        features: Mapping[str, float],
        lexical: tuple[tuple[Cues, int], ...] = (),
        spends: int = 0,
    ) -> Support:
        """Features with values, and cues paired with elements of the schema."""
        names, values = tuple(features), tuple(features.values())
        score = self.weights.score(names, values)
        for cues, element in lexical:
            score += self.wording.pairing(cues, element)
        evidence = (Evidence(names, values, lexical),)
        wording = self.wording
        if not spends:
            cover = no_words(len(wording.kinds))
            return Support(wording.importance, cover, score, evidence, total=score)
        used = spends & ~(wording.negations | wording.disjunctions)  # Any number may share those.
        return Support(wording.importance, wording.tokens(spends), score, evidence, used)

    def cite(self, mention: Mention) -> Support:
        mask = (1 << mention.span[1]) - (1 << mention.span[0])
        cover = self.wording.tokens(mask)
        evidence = (mention.evidence,)
        return Support(self.wording.importance, cover, mention.score, evidence, mask, (mention,))
