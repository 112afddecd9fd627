"""The little English that it takes to say a query: number, clauses and the grammar of labels."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from graphqa.language.forms import known_forms

_PREPOSITIONS = frozenset(
    "of in on at to by for from with near into as under over after before within".split()  # noqa: SIM905
)
_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women"}
_UNCOUNTED = frozenset(["equipment", "staff", "data", "music", "software", "people", "series"])
_FORMS = {"be": ("is", "are"), "have": ("has", "have"), "do": ("does", "do")}
_HEAD_END = re.compile(rf" (?:{'|'.join(sorted(_PREPOSITIONS))}) | \(|$")


class Form(Enum):
    """How a property's label fits into a sentence."""

    NOUN = auto()
    """X has capital Y."""
    VERB = auto()
    """X borders Y."""
    STATE = auto()
    """X is located in Y."""
    GAP = auto()
    """Of a clause only: the thing described is its missing object, as in "that Y borders"."""


class Label(NamedTuple):
    form: Form
    words: str


@lru_cache(maxsize=4096)
def read_label(label: str, nominal: bool = False) -> Label:
    """A label's form, and its words without an auxiliary. `nominal` reads "offers" as a noun.

    >>> [read_label(text).form.name for text in ("has site", "borders", "is part of")]
    ['NOUN', 'VERB', 'STATE']
    """
    first, *rest = label.split() or ["property"]
    if rest and first in ("is", "was", "are", "has"):
        return Label(Form.NOUN if first == "has" else Form.STATE, " ".join(rest))
    readings = known_forms(first)
    prepositional = bool(rest) and rest[0] in _PREPOSITIONS
    if "present" in readings:
        verbal = prepositional and rest[0] != "of" if rest else not (nominal or "noun" in readings)
        if verbal or "plural" not in readings:
            return Label(Form.VERB, " ".join([readings["present"], *rest]))
    if (rest and rest[-1] in _PREPOSITIONS) or (not rest and first in ("in", "near", "within")):
        return Label(Form.STATE, label)
    if "noun" not in readings and "participle" in readings and prepositional and len(rest) == 2:
        return Label(Form.STATE, f"{first} {rest[0]}")
    if "noun" not in readings and "gerund" in readings and not rest:
        return Label(Form.VERB, readings["gerund"])
    return Label(Form.NOUN, label or first)


class Clause(NamedTuple):
    """Something said of a thing: a verb's lemma and what follows it."""

    verb: str
    rest: str
    form: Form = Form.VERB
    """NOUN if `rest` is a noun phrase after "be", which cannot stand alone as a modifier."""
    negated: bool = False
    open: bool = False
    """Whether it ends in a description that a following clause would seem to belong to."""

    def predicate(self, plural: bool) -> str:
        """As a main verb phrase: "borders Texas"."""
        if self.form is Form.GAP:
            whole = self._replace(rest=f"among those that {self.rest}", form=Form.VERB)
            return whole.predicate(plural)
        if not self.negated:
            return f"{conjugate(self.verb, plural)} {self.rest}"
        if self.verb == "be":
            return f"{conjugate('be', plural)} not {self.rest}"
        return f"{conjugate('do', plural)} not {self.verb} {self.rest}"

    def modifier(self, plural: bool) -> str:
        """As it follows a noun: "that border Texas", "with area over 5"."""
        if self.form is Form.GAP:
            return f"{'other than those ' * self.negated}that {self.rest}"
        if self.verb == "have":
            return f"{'without' if self.negated else 'with'} {self.rest}"
        if self.verb == "be" and self.form is Form.STATE:
            return f"{'not ' * self.negated}{self.rest}"
        return f"that {self.predicate(plural)}"


def enclosed(clauses: Sequence[Clause], texts: Sequence[str]) -> list[str]:
    """Brackets keep a clause's own clauses apart from those that follow it."""
    return [
        f"({text})" if clause.open and at < len(texts) - 1 else text
        for at, (clause, text) in enumerate(zip(clauses, texts, strict=True))
    ]


def modifiers(clauses: Sequence[Clause], plural: bool) -> list[str]:
    """Clauses after one noun. Only "in Texas" and its like can be followed without an "and"."""
    texts = enclosed(clauses, [clause.modifier(plural) for clause in clauses])
    joined = texts[:1]
    for at, text in enumerate(texts[1:]):
        if texts[at].startswith("with "):
            text = re.sub("^without (any )?", "no ", text.removeprefix("with "))
        elif texts[at].startswith("that ") and text.startswith("with"):
            text = f"that {clauses[at + 1].predicate(plural)}"
        joined.append(text if clauses[at].form is Form.STATE else f"and {text}")
    return joined


def conjugate(verb: str, plural: bool) -> str:
    """The present tense of a verb, which may be followed by more words."""
    first, space, rest = verb.partition(" ")
    forms = _FORMS.get(first) or (_with_s(first), first)
    return forms[plural] + space + rest


@lru_cache(maxsize=4096)
def pluralise(noun: str) -> str:
    """The plural of a noun phrase.

    >>> [pluralise(noun) for noun in ("city", "place of birth", "pets", "person")]
    ['cities', 'places of birth', 'pets', 'people']
    """
    end = next(_HEAD_END.finditer(noun)).start()
    before, space, head = noun[:end].rpartition(" ")
    readings = known_forms(head)
    if readings.get("plural", head) != head or head in _UNCOUNTED or not head.isalpha():
        return noun
    if readings and "noun" not in readings:
        return noun
    return before + space + (_PLURALS.get(head) or _with_s(head)) + noun[end:]


def singularise(noun: str) -> str:
    """The singular of a class's label, which is often a table's plural name."""
    before, space, head = noun.rpartition(" ")
    return before + space + known_forms(head).get("plural", head)


def indefinite(noun: str) -> str:
    return f"{'an' if re.match('[aeio]|hour|u(?!ni|s)', noun) else 'a'} {noun}"


def series(parts: Sequence[str], conjunction: str = "and") -> str:
    """A list in running text: "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def ordinal(number: int) -> str:
    teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("([sxz]|sh|(?<!.[^em]ar)ch)$", word) else "s")
