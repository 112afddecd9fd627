"""Find every number and date in a text, passing over the digits of codes such as AB-1043."""

import datetime
import re
from collections.abc import Sequence

from graphqa.language import dates, numbers
from graphqa.language.numbers import Words
from graphqa.language.tokens import Token
from graphqa.language.values import Value

_OPENERS = numbers.OPENERS | dates.OPENERS
_JOINERS = ("-", "–", "/", ":", ".")
_AMOUNT = r"[0-9][0-9.,]*(?:k|m|bn|s|st|nd|rd|th)?"
_PHRASE = re.compile(
    rf"(?:(?:top|bottom|under|over|pre|post|mid|early|late)-)?{_AMOUNT}"
    rf"(?:[-–](?!0){_AMOUNT})?(?:[-/][a-z]{{3,}})*"
)
"""Joined words that are not a code: top-5, 10-20, 5-year-old, 20/hour."""


def find_values(tokens: Sequence[Token], today: datetime.date) -> list[Value]:
    """The numbers and dates among the tokens, in order, each as long as it can be.

    >>> from graphqa.language.tokens import tokenize
    >>> tokens = tokenize("orders of AB-1043 over $1.5k")
    >>> [(value.number, value.unit) for value in find_values(tokens, datetime.date.today())]
    [(1500.0, 'USD')]
    """
    words = Words(tokens)
    values = []
    resume = 0
    for at, token in enumerate(tokens):
        if at < resume or not (token.word in _OPENERS or token.word[:1].isdigit()):
            continue
        readings = (dates.read_date(words, at, today), numbers.read_number(words, at))
        found = [value for value in readings if value and not _splits_code(words, value)]
        if found:
            values.append(max(found, key=lambda value: value.end))
            resume = values[-1].end
    return values


def is_value_word(word: str) -> bool:
    """Whether a word can be part of a number or a date, though no dictionary may list it."""
    return word in _OPENERS or word in numbers.SCALES


def _splits_code(words: Words, value: Value) -> bool:
    """Whether the value's digits are only part of a run of joined words that is a code."""
    start, end = value.start, value.end
    while words[start][:1].isalnum() and _joins(words, start - 1):
        start -= 2
    while _joins(words, end):
        end += 2
    if (start, end) == (value.start, value.end):
        return False
    run = words.typed(start, end).lstrip("$€£¥₹-")
    if value.period and value.number is None:  # 19th-century, but not INV-2024-05
        return start < value.start and not _PHRASE.fullmatch(run.lower())
    has_digits = any(character.isdigit() for character in run)
    return has_digits and not _PHRASE.fullmatch(run[:1].lower() + run[1:])


def _joins(words: Words, at: int) -> bool:
    """Whether this is a mark with a word hard against it on each side."""
    return (
        words[at] in _JOINERS
        and words.glued(at)
        and words.glued(at + 1)
        and words[at - 1][:1].isalnum()
        and words[at + 1][:1].isalnum()
    )
