"""What sort of word each token is, which says how much it matters that a grounding explains it."""

from collections.abc import Sequence

from graphqa.ccg.lexicon import Lexicon
from graphqa.language.forms import known_forms, lemma, word_table
from graphqa.language.tokens import Token

NEGATIONS, _LIGHT, _UNITS = (
    frozenset(word_table("roles")[r]) for r in ("negation", "light", "unit")
)


def word_kind(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> str:
    """What sort of content word a token is, or "" if it is none."""
    token = tokens[at]
    if token.word in NEGATIONS:
        return "negation"
    if token.word == "or":
        return "disjunction"
    if not token.word[0].isalnum() or lexicon.is_closed(token.word):
        return ""
    if at and lemma(token.word) in _UNITS and _follows_a_number(tokens, at):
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


def _follows_a_number(tokens: Sequence[Token], at: int) -> bool:
    """Or stands where a unit does: "in miles", "per square km"."""
    before = tokens[at - 1].word
    return before[0].isdigit() or before in ("in", "per", "square", "million", "thousand")
