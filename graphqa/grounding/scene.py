"""Everything that the search knows about one question, and what it has looked up so far."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from graphqa.ccg.logic import Word
from graphqa.graphs.phrases import Phrase
from graphqa.graphs.query import Node
from graphqa.grounding.mentions import Mention
from graphqa.grounding.support import Support
from graphqa.grounding.weights import Cues, Evidence, Weights
from graphqa.grounding.wording import Wording
from graphqa.language.values import Span, Value
from graphqa.store.interface import Kind, Known, Store, Terms

if TYPE_CHECKING:
    from graphqa.grounding.partials import Partial

Found = TypeVar("Found")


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
    grounder: Callable[[Scene, Phrase], list[Partial]]
    known: Known = field(default_factory=dict)
    memory: dict[Hashable, Any] = field(default_factory=dict)

    def ground(self, phrase: Phrase) -> list[Partial]:
        """The groundings of a phrase, best first. Parses that share a phrase share the work."""
        return self.once(phrase, lambda: self.grounder(self, phrase))

    def once(self, key: Hashable, find: Callable[[], Found]) -> Found:
        found: Found | None = self.memory.get(key)
        if found is None:
            found = self.memory[key] = find()
        return found

    def terms(self, node: Node) -> Terms:
        return self.store.select([node], self.known)[0]

    def kind(self, terms: Terms) -> Kind:
        """What sort of terms these are, judged by the middle one."""
        middle = len(terms) // 2
        return Kind(self.store.kinds(terms[middle : middle + 1])[0]) if len(terms) else Kind.THING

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
        score += sum([self.wording.pairing(cues, element) for cues, element in lexical])
        evidence = (Evidence(names, values, lexical),)
        wording = self.wording
        return Support(wording.importance, wording.tokens(spends), score, evidence, spends)

    def cite(self, mention: Mention) -> Support:
        mask = (1 << mention.span[1]) - (1 << mention.span[0])
        cover = self.wording.tokens(mask)
        evidence = (mention.evidence,)
        return Support(self.wording.importance, cover, mention.score, evidence, mask, (mention,))
