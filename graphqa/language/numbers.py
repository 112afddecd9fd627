"""Read a number as people type it: 1,500, 1.5 million, 600k, -5, 20%, $5, twenty-five, 21st."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from graphqa.language.tokens import Token
from graphqa.language.values import Value


def _counting(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * at for at, word in enumerate(words.split())}


_TENS = _counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_CARDINALS = _TENS | _counting(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    0,
)
_ORDINALS = _counting(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
)
_ORDINALS |= {word[:-1] + "ieth": tens for word, tens in _TENS.items()} | {"hundredth": 100}
_TIMES = _counting("once twice thrice", 1)
SCALES = {"dozen": 12, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "mn": 10**6, "mln": 10**6, "bn": 10**9, "tn": 10**12}
_SUFFIXES = SCALES | _SHORT_SCALES | {"": 1, "m": 10**6, "b": 10**9}
_MEASURE = re.compile(r"[kcm]m2?|[km]?g|lbs?|ft|mi|ml|[kmgt]b|kwh?|[km]ph|hrs?|mins?|yrs?")
_SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_DOLLARS = {"us": "USD", "a": "AUD", "au": "AUD", "c": "CAD", "ca": "CAD", "nz": "NZD"}
_CODES = {code: code.upper() for code in ("usd", "eur", "gbp", "jpy", "chf", "cad", "aud", "inr")}
_UNITS = {tuple(word.split()): unit for word, unit in (_SYMBOLS | _CODES).items()} | {
    ("%",): "%",
    ("percent",): "%",
    ("per", "cent"): "%",
    ("dollar",): "USD",
    ("dollars",): "USD",
    ("us", "dollars"): "USD",
    ("euro",): "EUR",
    ("euros",): "EUR",
    ("pounds", "sterling"): "GBP",  # plain pounds may be a weight
    ("yen",): "JPY",
    ("rupees",): "INR",
}
_MINUS = ("-", "−", "–")
_SIGNS = (*_MINUS, "minus", "negative")
_BEFORE_PRONOUN = ("which", "what", "the", "this", "that", "each", "every", "any", "no")
_NUMERAL = re.compile(r"([0-9][0-9.,]{0,30})([a-z]*2?)")
_PLAIN = re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?|\d{1,3}(\.\d{3})+,\d\d?")
_NTH = re.compile(r"([1-9][0-9]{0,8})(st|nd|rd|th)")

OPENERS = frozenset(
    [*_CARDINALS, *_ORDINALS, *_TIMES, *_SYMBOLS, *_CODES, *_DOLLARS, *_SIGNS, ".", "half"]
)
"""The words, other than numerals, that can begin a number."""


class Words:
    """A text's words by position. Beyond either end there are empty words."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens

    def __getitem__(self, at: int) -> str:
        return self.tokens[at].word if 0 <= at < len(self.tokens) else ""

    def glued(self, at: int) -> bool:
        """Whether no space parts this word from the one before it."""
        return 0 < at < len(self.tokens) and self.tokens[at - 1].end == self.tokens[at].start

    def past(self, at: int, *optional: str) -> int:
        """The position after any of the optional words, taken in their order."""
        for word in optional:
            at += self[at] == word
        return at

    def typed(self, start: int, end: int) -> str:
        """The words as they were typed, for a message."""
        pieces = ("" if self.glued(at) else " " for at in range(start, end))
        return "".join(
            space + token.text for space, token in zip(pieces, self.tokens[start:end], strict=True)
        ).strip()


class _Amount(NamedTuple):
    size: Decimal
    end: int
    scale: int = 1
    """The multiplier that the amount ends with, as in "5 million"."""
    doubt: str = ""


def read_number(words: Words, start: int) -> Value | None:
    """The longest number that begins at `start`. "First" is left to the grammar."""
    word = words[start]
    if word in _TIMES:
        return Value(start, start + 1, float(_TIMES[word]))
    if ordinal := read_ordinal(words, start):
        return None if word == "first" else ordinal
    signed = _is_sign(words, start)
    unit, at = _currency_before(words, start + signed)
    if unit and not signed and _is_sign(words, at):
        signed, at = True, at + 1
    amount = _amount(words, at, money=bool(unit))
    if amount is None or (amount.end == start + 1 and _is_pronoun(words, start)):
        return None
    unit_after, end = _unit_after(words, amount.end)
    size = amount.size * _shared_scale(words, start, amount)
    number = float(-size if signed else size)
    return Value(start, end, number, unit=unit_after or unit, doubt=amount.doubt)


def read_ordinal(words: Words, start: int) -> Value | None:
    """A place in an order: "first", "twenty-first" or "21st"."""
    word = words[start]
    place, end = _ORDINALS.get(word), start + 1
    if found := _NTH.fullmatch(word):
        place = int(found[1])
    elif word in _TENS and _ORDINALS.get(words[at := words.past(end, "-")], 10) < 10:
        place, end = _TENS[word] + _ORDINALS[words[at]], at + 1
    return Value(start, end, float(place), ordinal=True) if place else None


def _is_pronoun(words: Words, at: int) -> bool:
    return words[at] == "one" and words[at - 1] in _BEFORE_PRONOUN


def _is_sign(words: Words, at: int) -> bool:
    """Whether this is the minus of "below -5", rather than of "1-5" or "7 minus 5"."""
    if words[at] not in _SIGNS or words[at - 1][:1].isdigit():
        return False
    if words[at] not in _MINUS:
        return True
    return words.glued(at + 1) and (not words.glued(at) or words[at - 1] in "(<>=$€£")


def _currency_before(words: Words, at: int) -> tuple[str, int]:
    if words[at] in _DOLLARS and words[at + 1] == "$" and words.glued(at + 1):
        return _DOLLARS[words[at]], at + 2
    unit = _SYMBOLS.get(words[at]) or _CODES.get(words[at], "")
    return unit, at + bool(unit)


def _unit_after(words: Words, at: int) -> tuple[str, int]:
    if words[at] in _SYMBOLS and words.glued(at + 1) and words[at + 1][:1].isdigit():
        return "", at  # the symbol belongs to the next number
    for name in ((words[at], words[at + 1]), (words[at],)):
        if name in _UNITS:
            return _UNITS[name], at + len(name)
    return "", at


def _shared_scale(words: Words, start: int, low: _Amount) -> int:
    """The million that "between 5 and 10 million" leaves off its first number."""
    link = words[low.end]
    if low.scale > 1 or not (
        link in ("to", *_MINUS) or (link == "and" and words[start - 1] == "between")
    ):
        return 1
    unit, at = _currency_before(words, low.end + 1)
    high = _amount(words, at, money=bool(unit) or not words[start][:1].isalnum())
    return high.scale if high and low.size * high.scale < high.size else 1


def _amount(words: Words, at: int, money: bool) -> _Amount | None:
    if words[at] == "." and words.glued(at + 1) and not words.glued(at):
        return _numeral(words, at + 1, "0." + words[at + 1], money)
    if words[at][:1].isdigit():
        return _numeral(words, at, words[at], money)
    if words[at] == "half" and words[scale := words.past(at + 1, "a")] in SCALES:
        return _Amount(Decimal(SCALES[words[scale]]) / 2, scale + 1, SCALES[words[scale]])
    return _spelled(words, at)


def _numeral(words: Words, at: int, text: str, money: bool) -> _Amount | None:
    found = _NUMERAL.fullmatch(text)
    if found is None:
        return None
    digits, suffix = found.groups()
    doubt = ""
    if _PLAIN.fullmatch(digits):
        size = Decimal(digits.replace(",", ""))
        if re.fullmatch(r"[1-9]\d{0,2}\.000", digits):
            whole = digits.partition(".")[0]
            doubt = f'"{digits}" may be {whole} or {whole},000. Write one of those.'
    elif _DECIMAL_COMMA.fullmatch(digits):
        size = Decimal(digits.replace(".", "").replace(",", "."))
        doubt = (
            f'"{digits}" may be one number or two. Write {size}, or put a space after the comma.'
        )
    else:
        return None
    if suffix not in _SUFFIXES:
        return _Amount(size, at + 1, doubt=doubt) if _MEASURE.fullmatch(suffix) else None
    scale, end = _SUFFIXES[suffix], at + 1
    if words.tokens[at].text.endswith("m") and not money and not _unit_after(words, end)[0]:
        if size >= 1000:  # "8000m": nobody counts millions in thousands
            return _Amount(size, end, doubt=doubt)
        doubt = (
            f'"{text}" may be millions or metres. Write "{digits} million" or "{digits} metres".'
        )
    if not suffix:
        if words[end] == "hundred":
            size, end = size * 100, end + 1
        if named := (_SUFFIXES if money else SCALES | _SHORT_SCALES).get(words[end] or " "):
            scale, end = named, end + 1
    return _Amount(size * scale, end, scale, doubt)


def _spelled(words: Words, at: int) -> _Amount | None:
    """Groups of up to three digits with ever smaller scales: "two million, five thousand"."""
    amount: _Amount | None = None
    while group := _group(words, at):
        size, end = group
        if (words[end], words[end + 1], words[end + 2]) == ("and", "a", "half"):
            size, end = size + Decimal("0.5"), end + 3
        scale = SCALES.get(words[end], 1)
        if amount and size * scale >= amount.scale:  # "two thousand and five thousand"
            break
        total = size * scale + (amount.size if amount else 0)
        amount = _Amount(total, end + (scale > 1), scale)
        if scale < 1000:
            break
        at = words.past(amount.end, ",", "and")
    return amount


def _group(words: Words, at: int) -> tuple[Decimal, int] | None:
    article = words[at] == "a" and (words[at + 1] in SCALES or words[at + 1] == "hundred")
    found = (1, at + 1) if article else _below_hundred(words, at)
    if found is None:
        return None
    size, end = found
    if words[end] == "hundred":
        size, end = size * 100, end + 1
        rest = _below_hundred(words, words.past(end, "and"))
        if rest and words[rest[1]] != "hundred":  # "one hundred and two hundred"
            size, end = size + rest[0], rest[1]
    return Decimal(size), end


def _below_hundred(words: Words, at: int) -> tuple[int, int] | None:
    size = _CARDINALS.get(words[at])
    if size is None:
        return None
    last = words.past(at + 1, "-")
    if size >= 20 and 0 < _CARDINALS.get(words[last], 0) < 10:
        return size + _CARDINALS[words[last]], last + 1
    return size, at + 1
