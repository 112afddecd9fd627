"""What sort of word each token is, which says how much it matters that a grounding explains it."""

from collections.abc import Sequence

from graphqa.ccg.lexicon import Lexicon
from graphqa.language.forms import known_forms, lemma, word_table
from graphqa.language.tokens import SIGNS, Token
from graphqa.language.values import Value

NEGATIONS, _LIGHT, _UNITS = (
    frozenset(word_table("roles")[r]) for r in ("negation", "light", "unit")
)


def word_kinds(tokens: Sequence[Token], values: Sequence[Value], lexicon: Lexicon) -> list[str]:
    """What sort of content word each token is, or "" if it is none."""
    kinds = [_kind(tokens, at, lexicon) for at in range(len(tokens))]
    text = f" {' '.join([token.word for token in tokens])} "
    for filler in lexicon.skips:
        if (found := text.find(f" {filler} ")) >= 0:
            start, length = text.count(" ", 0, found), filler.count(" ") + 1
            kinds[start : start + length] = [""] * length
    for value in values:
        kinds[value.start : value.end] = ["value"] * (value.end - value.start)
    return kinds


def _kind(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> str:
    token = tokens[at]
    if token.word in SIGNS:
        return "value"
    if token.word in NEGATIONS:
        return "negation"
    if token.word == "or":
        return "disjunction"
    if not token.word[0].isalnum() or lexicon.is_closed(token.word):
        return ""
    if is_unit(tokens, at):
        return "unit"
    readings = known_forms(token.word)
    begins = at == 0 or (tokens[at - 1].word in "?!." and token.word in lexicon.entries)
    if not readings or (
        not begins and token.text.istitle() and any(t.text.islower() for t in tokens)
    ):
        return "name"
    opens = at == 0 or tokens[at - 1].word in (*"?.;,", "please", "you", "and")
    light = lemma(token.word) in _LIGHT or readings.get("participle") in _LIGHT
    if (opens and token.word in lexicon.entries) or light:
        return "light word"
    if "superlative" in readings:
        return "superlative"
    noun = "noun" in readings or "plural" in readings
    if not readings.keys().isdisjoint(("verb", "past", "present", "participle", "gerund")):
        return "noun or verb" if noun else "verb"
    return "noun" if noun else "adverb" if readings.keys() == {"adverb"} else "adjective"


def is_unit(tokens: Sequence[Token], at: int) -> bool:
    """Whether a unit's word follows a number, or stands as in "in miles" and "per square km"."""
    if not at or lemma(tokens[at].word) not in _UNITS:
        return False
    before = tokens[at - 1].word
    return before[0].isdigit() or before in ("in", "per", "square", "sq", "million", "thousand")
