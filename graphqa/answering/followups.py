"""Complete a fragment such as "and Spain?" from the question before it."""

import datetime
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphqa.answering.drafts import GROUP, Draft, anchored
from graphqa.answering.links import span_text, used_mentions
from graphqa.answering.referents import referent
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.mentions import Mention
from graphqa.language.quantities import find_values
from graphqa.language.tokens import Token, name_word, name_words
from graphqa.language.values import Span
from graphqa.store.interface import Store

_LEAD_IN = re.compile(
    r"\s*(?:(?:and|now|ok|okay|so),?\s+)*(?:(?:what|how) about|same for|and)\s+", re.IGNORECASE
)
_DENIAL = re.compile(r"not\s+", re.IGNORECASE)
_OPENER = re.compile(
    r"who[ms]?e?|what|which|when|where|why|how|is|are|was|were|do|does|did|has|have|had"
    r"|list|show|give|count|his|her|its|their"
)
_PREPOSITION = re.compile(r"in|for|of|at|on|by|from|to|with")
_RELATING = re.compile(
    r"in|on|at|before|after|since|until|during|over|under|above|below|exactly|more|less|fewer"
    r"|greater|than|least|most"
)
"""Words that say how a value is to be compared."""
_NEGATION = re.compile(r"not|n't|never")
_PLAUSIBLE = -1.5
"""The least score of a mention that can be all of a fragment."""


class Before(NamedTuple):
    """The question that a fragment leans on, and how it was read."""

    draft: Draft
    analysis: Analysis
    reading: Reading
    negate: bool = False
    """Whether the new part is denied, as in "and not in 1997?"."""

    def swapped(self, span: Span, by: Draft) -> Draft:
        tokens, start = self.analysis.tokens, span[0]
        draft = self.draft.replaced(tokens[start].start, tokens[span[1] - 1].end, by)
        if not self.negate or any(_NEGATION.fullmatch(token.word) for token in tokens[:start]):
            return draft
        while start and (_is_filler(tokens[start - 1]) or _lead(tokens, start) < start):
            start -= 1
        return draft.replaced(tokens[start].start, tokens[start].start, Draft("not "))

    def extended(self, words: str) -> Draft:
        """With one more condition at its end."""
        end = len(self.draft.text.rstrip("?.! "))
        return self.draft.replaced(end, end, Draft(f" not {words}" if self.negate else f" {words}"))


def without_lead_in(text: str) -> str | None:
    """What follows "and" or "what about", if the text begins with such words."""
    found = _LEAD_IN.match(text)
    return text[found.end() :] if found and name_words(text[found.end() :]) else None


def without_denial(fragment: str) -> str:
    """What follows an opening "not", or else the whole fragment."""
    found = _DENIAL.match(fragment)
    rest = fragment[found.end() :] if found else ""
    return rest if name_words(rest) else fragment


def complete(fragment: str, seen: Analysis, before: Before, today: datetime.date) -> Draft:
    """The earlier question, with the fragment in the place of the part most like it.

    A fragment that is neither a name nor a value asks something new of the earlier topic.
    """
    tokens, store = seen.tokens, seen.scene.store
    first = tokens[0].word
    alone = Draft(f"not {fragment}" if before.negate else fragment)
    if _OPENER.fullmatch(first):
        return alone
    end = 1 + max(at for at, token in enumerate(tokens) if name_word(token.word))
    if draft := _with_value(fragment, tokens[:end], before, today):
        return draft
    words, start = span_text(fragment, tokens, (0, end)), 0
    while start + 1 < end and _is_filler(tokens[start]):
        start += 1
    olds = [m for m in used_mentions(before.reading) if m.name != GROUP.lower()]
    asks_property = store.glossary.has_word(tokens[start].word) or (
        first == "the" and tokens[start].text.islower()
    )
    least = 0.0 if asks_property else _PLAUSIBLE
    news = [m for m in seen.mentions if m.span[0] <= start and m.span[1] == end and m.score > least]
    if news and olds:
        pairs = [(_likeness(store, old, new), old, new) for new in news for old in olds]
        likeness, old, new = max(pairs, key=lambda pair: (pair[0] > 0, pair[2].score + pair[0]))
        if likeness or not _is_preposition(tokens[0]):
            name = span_text(fragment, tokens, new.span)
            outranked = new is not news[0] and not new.corrected
            return before.swapped(old.span, anchored(name, new.terms) if outranked else Draft(name))
    if _is_preposition(tokens[0]):
        return before.extended(words)
    if news:
        return before.extended(f"in {words}")
    if not olds or (asks_property and before.negate):
        return alone
    if asks_property:
        return referent(store, olds[0].terms).draft().between(f"{words} of ", "?")
    return before.swapped(olds[-1].span, Draft(words))


def _with_value(
    fragment: str, tokens: Sequence[Token], before: Before, today: datetime.date
) -> Draft | None:
    """For a fragment that is a number or a date, with or without words such as "more than"."""
    values = find_values(tokens, today)
    new = next((v for v in values if v.end == len(tokens) and not _lead(tokens, v.start)), None)
    if new is None:
        return None
    words, earlier = span_text(fragment, tokens, (0, new.end)), before.analysis.tokens
    olds = [old for old in find_values(earlier, today) if not old.ordinal or new.ordinal]
    alike = [old for old in olds if (old.period and new.period) or not (old.period or new.period)]
    if not alike:
        return before.extended(words if new.start or not new.period else f"in {words}")
    old = alike[-1]
    return before.swapped(
        (_lead(earlier, old.start) if new.start else old.start, old.end), Draft(words)
    )


def _lead(tokens: Sequence[Token], start: int) -> int:
    """Where the relating words before a value begin."""
    while start and _RELATING.fullmatch(tokens[start - 1].word):
        start -= 1
    return start


def _is_filler(token: Token) -> bool:
    return token.word == "the" or _is_preposition(token)


def _is_preposition(token: Token) -> bool:
    return _PREPOSITION.fullmatch(token.word) is not None


def _likeness(store: Store, one: Mention, other: Mention) -> float:
    """The share of their classes, or failing those of their relations, that two have in common."""
    sets = [np.array(mention.terms, np.int32) for mention in (one, other)]
    classes = [set(shares) for shares in store.memberships(sets)]
    ours, theirs = classes if all(classes) else [set(p.first.tolist()) for p in store.paths(sets)]
    return len(ours & theirs) / max(len(ours | theirs), 1)
