"""Put names in the place of the pronouns that point back to earlier turns."""

from collections.abc import Sequence

from graphqa.answering.drafts import Draft
from graphqa.answering.english import pluralise
from graphqa.answering.referents import Referent, gender_of, sort_of
from graphqa.ccg.lexicon import english
from graphqa.errors import GraphQAError
from graphqa.grounding.candidates import Analysis
from graphqa.language.forms import known_forms, lemma
from graphqa.language.tokens import Token
from graphqa.language.values import Span
from graphqa.store.interface import Store

_KINDS = {
    **dict.fromkeys(("he", "him", "his"), "male"),
    **dict.fromkeys(("she", "her"), "female"),
    **dict.fromkeys(("it", "its", "this", "that"), "thing"),
    **dict.fromkeys(("they", "them", "their", "those", "these"), "several"),
    "there": "place",
}
PRONOUNS = frozenset(_KINDS)
_POSSESSIVES = ("his", "her", "its", "their")
_DEMONSTRATIVES = ("this", "that", "those", "these")
_BE = ("is", "are", "was", "were", "be", "been", "'s", "n't")
_BINDERS = ("and", "with", "has", "have", "had", "that", "whose", "than", "by", "along")
"""After a noun, these begin a phrase whose pronouns mean that noun: "cities and their sizes"."""
_PLAIN_NAME = 0.5
"""The score above which a mention is a name, whatever its words."""
_ASKING = ("which", "what", "who", "many", "one")


class Unresolved(GraphQAError):
    """A pronoun that nothing before it agrees with."""


def resolve(draft: Draft, seen: Analysis, known: Sequence[Referent]) -> Draft:
    """Each pronoun becomes the first referent that agrees with it. `seen` is the text as typed."""
    store, tokens, names = seen.scene.store, seen.tokens, _names(seen)
    for at in reversed(range(len(tokens))):
        word = tokens[at].word
        if word not in _KINDS or not _points_back(tokens, at, names):
            continue
        noun = _noun_after(tokens, at) if word in _DEMONSTRATIVES else None
        found = _choose(store, word, noun, known)
        if found is not None:
            draft = _substituted(draft, tokens, at, found, noun)
        elif noun or word not in ("it", "this", "that", "there", "they"):
            words = " ".join(token.text for token in tokens[at : at + 1 + bool(noun)])
            raise Unresolved(f'nothing said so far fits "{words}". Name what you mean.')
    return draft


def _names(seen: Analysis) -> list[Span]:
    """Where a question names something: plainly, or by a word that no dictionary has."""
    spans = []
    for mention in seen.mentions:
        last = seen.tokens[mention.span[1] - 1].word
        strange = not (known_forms(last) or english().is_closed(last))
        if mention.score > _PLAIN_NAME or (strange and not mention.corrected):
            spans.append(mention.span)
    return spans


def _points_back(tokens: Sequence[Token], at: int, names: Sequence[Span]) -> bool:
    """Whether a word is a pronoun whose antecedent is not in this question."""
    words = [token.word for token in tokens]
    word, before = words[at], words[at - 1] if at else ""
    if any(start <= at < end for start, end in names) or (at and tokens[at].text.istitle()):
        return False
    if word == "there":
        return before not in _BE and not set(words[at + 1 : at + 2]) & set(_BE)
    if word in _DEMONSTRATIVES:
        relative = word == "that" and before and not english().is_closed(before)
        timely = _noun_after(tokens, at) in (
            "year",
            "month",
            "week",
            "quarter",
            "decade",
            "century",
        )
        return not (relative or timely or set(words[at + 1 : at + 2]) & {"who", "that", "of"})
    if word == "they" and ("there" in words or any(words[start - 1] == "in" for start, _ in names)):
        return False  # "What do they speak in Peru?"
    if word in ("it", "them") and before == "of":
        return True
    if any(end <= at for _, end in names) and word not in ("him", "it", "them"):
        return False
    if any(_KINDS.get(earlier) == _KINDS[word] for earlier in words[:at] if earlier != "that"):
        return word in ("him", "it", "them")
    nouns = [n for n in range(at) if _is_noun(words[n], plural=_KINDS[word] == "several")]
    return not (
        nouns and set(words[nouns[0] + 1 : at - (word not in _POSSESSIVES)]) & set(_BINDERS)
    )


def _is_noun(word: str, plural: bool | None) -> bool:
    """Whether a word can be a noun of that number, or with None of either."""
    parts = {True: {"plural"}, False: {"noun"}, None: {"noun", "plural"}}[plural]
    return not english().is_closed(word) and not parts.isdisjoint(known_forms(word))


def _noun_after(tokens: Sequence[Token], at: int) -> str | None:
    """The noun of "that film" or "those cities"."""
    word = tokens[at + 1].word if at + 1 < len(tokens) else ""
    return lemma(word) if _is_noun(word, plural=_KINDS[tokens[at].word] == "several") else None


def _choose(
    store: Store, word: str, noun: str | None, known: Sequence[Referent]
) -> Referent | None:
    kind = _KINDS[word]
    several = kind == "several"
    numbered = [one for one in known if (len(one.terms) > 1) == several or kind == "place"]
    if several:  # A list may turn out to hold one thing, and a company is "they" too.
        numbered += [one for one in known[:1] if one.answered or word in ("they", "their")]
    if noun:
        named = [one for one in numbered if any(noun in name.split() for name in one.nouns)]
        alike = (one for one in numbered if sort_of(one.nouns) in (sort_of([noun]), None))
        return named[0] if named else next(alike, None)
    return next((one for one in numbered if several or _agrees(store, kind, one)), None)


def _agrees(store: Store, kind: str, one: Referent) -> bool:
    if gender := gender_of(store, one):
        return gender == kind
    sort = sort_of(one.nouns)
    return sort is None or (sort == "person") == (kind in ("male", "female"))


def _substituted(
    draft: Draft, tokens: Sequence[Token], at: int, found: Referent, noun: str | None
) -> Draft:
    words = ["", "", "", *(token.word for token in tokens[:at])]
    word, name = tokens[at].word, found.draft()
    start, end = tokens[at].start, tokens[at + bool(noun)].end
    if word == "there":
        return draft.replaced(start, end, name.between("in "))
    if word in _POSSESSIVES and (word != "her" or _modifies(tokens, at)):
        return draft.replaced(start, end, name.between("", "'s"))
    if _KINDS[word] == "several" and words[-1] in ("of", "among"):
        head = noun or next(reversed(found.nouns), "one")
        if words[-2] in _ASKING:
            head = pluralise(head) if words[-2] != "one" else ""
        elif not (words[-2].endswith("est") or words[-3] in ("most", "least")):
            return draft.replaced(start, end, name)
        part = name.as_whole().between(f"{head} among ".lstrip())
        return draft.replaced(tokens[at - 1].start, end, part)
    return draft.replaced(start, end, name)


def _modifies(tokens: Sequence[Token], at: int) -> bool:
    """Whether "her" has a noun after it."""
    word = tokens[at + 1].word if at + 1 < len(tokens) else "?"
    return word[0].isalnum() and not (english().is_closed(word) and not known_forms(word))
