"""Mend typos in the words that are no names: those of the grammar, and those of the schema."""

from collections.abc import Sequence
from dataclasses import replace

from graphqa.ccg.lexicon import Lexicon
from graphqa.language.encoder import is_word
from graphqa.language.forms import known_forms, word_table
from graphqa.language.quantities import is_value_word
from graphqa.language.tokens import Token
from graphqa.store.interface import Store
from graphqa.store.names import edits

_SHORTEST = 3
_SHORTEST_FOR_SCHEMA = 5


def respelled(tokens: Sequence[Token], store: Store, lexicon: Lexicon) -> dict[int, Token]:
    """Tokens that nothing knows, by place, with the word that each is short for or an edit from."""
    found = {}
    for at, token in enumerate(tokens):
        word = token.word
        if not word.isalpha() or (at and not token.text.islower()):
            continue
        whole = word_table("shorthand").get(word)
        if not whole and (len(word) < _SHORTEST or known_forms(word) or is_value_word(word)):
            continue
        if word in lexicon.entries or lexicon.is_closed(word):
            continue
        if store.names.frequency(word) or store.glossary.has_word(word):
            continue
        if whole:
            found[at] = replace(token, word=whole[0])
            continue
        if is_word(word):
            continue
        near = sorted(edits(word))
        fixes = [other for other in near if other[:2] in ("wh", "ho") and lexicon.is_closed(other)]
        if len(word) >= _SHORTEST_FOR_SCHEMA:
            fixes += [other for other in near if lexicon.is_closed(other)]
            fixes += [o for o in near if known_forms(o) and store.glossary.has_word(o)]
        if fixes:
            found[at] = replace(token, word=max(fixes, key=len) if at else fixes[0])
    return found
