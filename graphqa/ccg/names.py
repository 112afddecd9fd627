"""Guess which spans of a text are names, for parsing with no graph to ask."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from graphqa.ccg.lexicon import Lexicon
from graphqa.ccg.parser import quotations
from graphqa.language.forms import known_forms
from graphqa.language.tokens import Token
from graphqa.language.values import Span, Value

_QUOTED = -3.0
_CAPITALISED = -1.5
_GUESS = 0.4
_UNKNOWN = -0.9
_PART_UNKNOWN = -0.1
_BARE_NOUN = 0.3
_UNCAPITALISED = 1.5
_LAST_RESORT = 2.5
_NUMBERED = 0.5
"""The further cost of taking a number into a name: "Apollo 13"."""
_LONGEST_GUESS = 3
_PARTICLES = frozenset(
    ("of", "the", "de", "da", "del", "van", "von", "la", "le", "-", "&", "'", "'s", ".")
)
"""What may stand in lower case between the capitalised words of one name."""


def guess_names(
    tokens: Sequence[Token], values: Sequence[Value], lexicon: Lexicon
) -> dict[Span, float]:
    """Likely names and their costs: quotations, capitalised words, and unknown or bare nouns."""
    valued = {at for value in values for at in range(value.start, value.end)}
    content = [
        token.word[0].isalnum() and at not in valued and not lexicon.is_closed(token.word)
        for at, token in enumerate(tokens)
    ]
    capitals = _capitals(tokens, content, lexicon)
    names = dict(_by_spelling(tokens, content, capitals, lexicon))
    for start, end in _runs(capitals):
        names[start, end] = _CAPITALISED * (end - start)
        if end < len(tokens) and tokens[end].word.isdigit():
            names[start, end + 1] = names[start, end] + _NUMBERED
    for start, end in _joined(tokens, _runs(capitals)):
        names[start, end] = _CAPITALISED * sum(capitals[start:end]) + 0.5
    for start, end in quotations(tokens):
        names[start, end] = _QUOTED + _CAPITALISED * (end - start)
    return names


def _capitals(tokens: Sequence[Token], content: list[bool], lexicon: Lexicon) -> list[bool]:
    """Which tokens have a capital that marks a name, and not emphasis or a sentence's start."""
    if not any(token.text.islower() for token in tokens):
        return [False] * len(tokens)
    capitals = []
    for at, token in enumerate(tokens):
        opens = at == 0 or tokens[at - 1].word in (".", "?", "!", ":")
        if len(token.text) > 1 and token.text.isupper():
            capitals.append(content[at] or token.word in ("us", "it") or "." in token.text)
        elif opens:
            plain = content[at] and token.word not in lexicon.entries
            plural = "plural" in known_forms(token.word) and not _is_title(tokens, at + 1)
            capitals.append(token.text[0].isupper() and plain and not plural)
        else:
            valued = not content[at] and not lexicon.is_closed(token.word)
            capitals.append(token.text[0].isupper() and token.text != "I" and not valued)
    return capitals


def _is_title(tokens: Sequence[Token], at: int) -> bool:
    return at < len(tokens) and tokens[at].text[0].isupper()


def _by_spelling(
    tokens: Sequence[Token], content: list[bool], capitals: list[bool], lexicon: Lexicon
) -> Iterator[tuple[Span, float]]:
    """Names in lower case: unknown words, nouns beside them, and singular nouns with no article."""
    known = [known_forms(token.word) for token in tokens]
    nominal = [
        content[at] and not capitals[at] and (not tags or "noun" in tags or "adjective" in tags)
        for at, tags in enumerate(known)
    ]
    cased = any(capitals[1:])
    for at in range(0 if cased else len(tokens) - 1):
        if content[at] and nominal[at + 1]:
            yield (at, at + 2), _LAST_RESORT
    for first, last in _runs(nominal):
        for start in range(first, last):
            for end in range(start + 1, min(start + _LONGEST_GUESS, last) + 1):
                unknown = sum(not tags for tags in known[start:end])
                others = end - start - unknown
                if unknown:
                    cost = _GUESS + _UNKNOWN * unknown + _PART_UNKNOWN * others
                    yield (start, end), _UNCAPITALISED if cased else cost
        if not cased and _is_bare(tokens, first, last, lexicon):
            yield (first, last), _BARE_NOUN - 0.4 * (last - first)
    for at, token in enumerate(tokens[1:], 1):
        if token.word == "us" and tokens[at - 1].word == "the":
            yield (at, at + 1), _CAPITALISED


def _is_bare(tokens: Sequence[Token], start: int, end: int, lexicon: Lexicon) -> bool:
    """Whether dictionary words follow no word that needs a noun: "who directed titanic"."""
    if not all(known_forms(token.word) for token in tokens[start:end]):
        return False
    before = lexicon.entries.get(tokens[start - 1].word, ()) if start else ()
    return not any(str(entry.category).endswith(("/N", "/A[b]", "[sup]")) for entry in before)


def _runs(flags: Sequence[bool]) -> list[Span]:
    groups = (list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag)
    return [(run[0], run[-1] + 1) for run in groups]


def _joined(tokens: Sequence[Token], runs: list[Span]) -> Iterator[Span]:
    """Capitalised runs with particles between them: "Lord of the Rings", "Jean-Luc"."""
    for n, (start, end) in enumerate(runs):
        for later, stop in runs[n + 1 :]:
            between = [token.word for token in tokens[end:later]]
            if len(between) > 2 or between == ["the"] or not _PARTICLES.issuperset(between):
                break
            yield start, stop
            end = stop
