"""A question being rewritten, with the places in it whose meaning is already settled."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from graphqa.answering.links import given_mention
from graphqa.grounding.mentions import Mention
from graphqa.language.tokens import tokenize

GROUP = "Those"
"""The name that several things go by, which gives the search no word to mistake."""


class Anchor(NamedTuple):
    """Characters `start` up to `end`, which stand for some terms."""

    start: int
    end: int
    terms: tuple[int, ...]
    whole: bool = False
    """Whether the question asks for a part of these, as "which of those" does."""


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    anchors: tuple[Anchor, ...] = ()

    def replaced(self, start: int, end: int, by: Draft) -> Draft:
        """With other words for some characters. Anchors there go, and those after them move."""
        growth = len(by.text) - (end - start)
        anchors = (
            *(anchor for anchor in self.anchors if anchor.end <= start),
            *(_moved(anchor, start) for anchor in by.anchors),
            *(_moved(anchor, growth) for anchor in self.anchors if anchor.start >= end),
        )
        return Draft(self.text[:start] + by.text + self.text[end:], anchors)

    def between(self, before: str, after: str = "") -> Draft:
        return Draft(before + after).replaced(len(before), len(before), self)

    def as_whole(self) -> Draft:
        return replace(self, anchors=tuple(a._replace(whole=True) for a in self.anchors))

    def groups(self) -> list[Anchor]:
        return [anchor for anchor in self.anchors if self.text[anchor.start : anchor.end] == GROUP]

    def shown(self) -> str:
        """The text for people, in which a group is known by its size."""
        draft = self
        for start, end, terms, _ in reversed(self.groups()):
            draft = draft.replaced(start, end, Draft(f"[those {len(terms):,}]"))
        return draft.text

    def mentions(self) -> list[Mention]:
        """The anchors, as the search takes them."""
        tokens = tokenize(self.text)
        found = []
        for start, end, terms, _ in self.anchors:
            inside = [at for at, token in enumerate(tokens) if start <= token.start < end]
            name = self.text[start:end].lower()
            found.append(given_mention((inside[0], inside[-1] + 1), terms, name))
        return found


def anchored(words: str, terms: tuple[int, ...]) -> Draft:
    """Words that, taken together, stand for the terms."""
    return Draft(words, (Anchor(0, len(words), terms),))


def _moved(anchor: Anchor, by: int) -> Anchor:
    return anchor._replace(start=anchor.start + by, end=anchor.end + by)
