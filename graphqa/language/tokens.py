"""Split text into tokens, folded so that a question and a name in the graph spell alike."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from graphqa.errors import InputError

MOST_CHARACTERS = 1000
MOST_TOKENS = 64
SIGNS = frozenset("<>≤≥≠")
"""The marks that are no mere punctuation."""

_TOKEN = re.compile(
    r"""
      (?:[^\W\d_]\.){2,}(?!\w) | (?:[^\W\d_]\.)+[^\W\d_](?![\w.])   # U.S.A.
    | \d+(?:[.,]\d+)+[^\W_]*                                        # 1,500.25
    | \b(?:is|are|was|were|has|have|had|do|does|did)(?=nt\b)        # "dont" is "don't"
    | [^\W_]+?(?=n't\b) | n't\b | (?<=[^\W_])'(?:s|re|ve|d|ll|m)\b  # clitics
    | [^\W_]+(?:\+\+|\#(?!\w))?                                     # words, C++ and C#
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTES = str.maketrans("‘’`´“”„_", "''''\"\"\" ")
_QUOTATION = re.compile(r"(?<![^\s(=:])'(\S.*?)'(?![^\W_])")
"""Single quotation marks, which must not be taken for a possessive."""
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ABBREVIATION = re.compile(r"(?:[^\W\d]\.)+[^\W\d]?")


@dataclass(frozen=True, slots=True)
class Token:
    """A word, number, clitic or punctuation mark, and its place in the text."""

    text: str
    word: str
    """The text in lower case, without accents or the dots of an abbreviation."""
    start: int
    end: int


def tokenize(text: str) -> tuple[Token, ...]:
    """The tokens of a text.

    >>> [token.word for token in tokenize("Isn’t Zoë's car in the U.S.?")]
    ['is', "n't", 'zoe', "'s", 'car', 'in', 'the', 'us', '?']
    """
    plain = _QUOTATION.sub(r'"\1"', text.translate(_QUOTES))
    tokens: list[Token] = []
    for found in _TOKEN.finditer(plain):
        (start, end), word = found.span(), _fold(found[0])
        if word == "nt" and text[start - 1 : start].isalpha():
            word = "n't"
        tokens.append(Token(text[start:end], word, start, end))
    return tuple(tokens)


def check_length(text: str) -> None:
    """Refuse a question too long to parse promptly, since parsing takes cubic time."""
    if len(text) > MOST_CHARACTERS:
        size, most = f"{len(text):,} characters", MOST_CHARACTERS
    elif (count := len(_TOKEN.findall(text.translate(_QUOTES)))) > MOST_TOKENS:
        size, most = f"{count} words and punctuation marks", MOST_TOKENS
    else:
        return
    raise InputError(f"The question has {size}, and the most is {most:,}. Ask a shorter one.")


def name_words(text: str) -> list[str]:
    """The words by which a name is matched: its tokens, less punctuation and possessives."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()
    return [word for run in text.split() for word in _words_of(run)]


@lru_cache(maxsize=1 << 16)
def _words_of(run: str) -> tuple[str, ...]:
    words = map(_fold, _TOKEN.findall(unicodedata.normalize("NFC", run).translate(_QUOTES)))
    return tuple(filter(None, map(name_word, words)))


def name_word(word: str) -> str:
    """A token's word as it is matched in a name, or "" if it plays no part there."""
    if word == "&":
        return "and"
    return word if word[:1].isalnum() else ""


def _fold(text: str) -> str:
    word = text.casefold()
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word).translate(_LETTERS)
        word = "".join(c for c in letters if not unicodedata.combining(c)) or word
    return word.replace(".", "") if "." in word and _ABBREVIATION.fullmatch(word) else word
