"""What a phrase or a link says about the path that should ground it."""

from typing import NamedTuple

from graphqa.ccg.logic import Word
from graphqa.graphs.phrases import AGGREGATES, RANKS, Link, Phrase
from graphqa.grounding.weights import Cues
from graphqa.grounding.wording import mask_of

IDENTITY = "be/same"
"""The cue of a question such as "Who is Ann?"."""
_QUESTIONS = ("count", "much", "degree", "who", "where", "when", "how")
_SPOKEN = frozenset([*RANKS, *AGGREGATES, "who", "where", "when", "much", "current", "former"])


class Clue(NamedTuple):
    """The words, as bit sets, about the end of a path, its start and the relation between."""

    use: str
    head: int
    tail: int = 0
    verb: int = 0
    role: int = 0
    """1 if the path should arrive at the doer, and -1 if it should leave it."""
    asks: str = ""
    cues: Cues = ()
    loose: bool = False
    """Whether no parse says which words are about the path, so that any may be."""
    alone: bool = False
    """Whether the path may explain no word but these."""
    again: int = 0
    """Words that are shared by coordination, and so count though they are already explained."""


def head_words(phrase: Phrase) -> list[Word]:
    """A phrase's own words, among them those operators that a label may hold: "highest point"."""
    spoken = [mark.word for mark in phrase.marks if mark.kind in _SPOKEN]
    return [*phrase.nouns, *phrase.adjectives, *spoken]


def asks(phrase: Phrase) -> str:
    """The sort of answer that a phrase calls for, or "" if it is not the one asked about."""
    if phrase.mark(*AGGREGATES[1:]):
        return "aggregate"
    if mark := phrase.mark(*_QUESTIONS):
        return mark.kind
    if not phrase.mark("target"):
        return ""
    return "when" if phrase.nouns and phrase.nouns[-1].lemma in ("year", "date") else "what"


def link_clue(use: str, phrase: Phrase, link: Link) -> Clue:
    """For a path from the link's child up to the phrase."""
    head, tail = head_words(phrase), [*link.child.nouns, *link.child.adjectives]
    role = 1 if link.near == "arg1" else -1 if link.far == "arg1" or link.near == "done" else 0
    lemmas = [word.lemma for word in link.words]
    cues = [f"{lemma}/{link.near}" for lemma in lemmas] + [f"={word.lemma}" for word in head]
    cues += [IDENTITY] * (link.far == "same" and not phrase.nouns)
    use = f"flat {use}" if link.far == "flat" else use
    masks = mask_of(head), mask_of(tail), mask_of(link.words)
    wanted = asks(phrase) if use.endswith("hop") else ""
    shared = sum(other[1:4] == link[1:4] for other in phrase.links) > 1
    return Clue(use, *masks, role, wanted, tuple(cues), link.far == "flat", again=masks[2] * shared)


def attribute_clue(
    use: str, head: list[Word], verb: tuple[Word, ...] = (), wanted: str = ""
) -> Clue:
    """For a path from some things to what the words `head` call a property of theirs."""
    cues = tuple([f"={word.lemma}" for word in (*head, *verb)])
    return Clue(use, mask_of(head), 0, mask_of(verb), 0, wanted, cues)
