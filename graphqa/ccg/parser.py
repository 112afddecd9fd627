"""From tokens to the best derivations and their logical forms. It never fails to give one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, islice
from typing import Any

from graphqa.ccg.categories import ROOT, Combinator
from graphqa.ccg.chart import Chart, Derivation, Item, Rules
from graphqa.ccg.lexicon import Entry, Lexicon
from graphqa.ccg.logic import Formula, Word, join
from graphqa.ccg.terms import Context
from graphqa.language.forms import forms, known_forms
from graphqa.language.tokens import Token
from graphqa.language.values import Span, Value

_LONGEST_PHRASE = 7
_SKIP_FUNCTION_WORD = 3.5
_SKIP_CONTENT_WORD = 6.0
_FRAGMENT = 3.0
_MOST_SKIPPED = 2
_WINDOW = 1.6
"""How much dearer than the best a derivation may be."""
_POOR = 7.0
"""The cost past which a derivation of every word may be worse than one that skips some."""
_NO_WORD = Word(0, 0, "")


@dataclass(frozen=True, slots=True)
class Parse:
    """One derivation that spans the text, or failing that several fragments."""

    fragments: tuple[Derivation, ...]
    formula: Formula
    cost: float
    skipped: tuple[int, ...]
    """The tokens passed over, other than punctuation and filler."""


def parse(
    tokens: Sequence[Token],
    names: Mapping[Span, float],
    values: Sequence[Value],
    lexicon: Lexicon,
    limit: int = 8,
) -> Iterator[Parse]:
    """Up to `limit` parses, best first. `names` gives the spans that may be names, with costs."""
    words = [token.word for token in tokens]
    items = lexical_items(tokens, names, values, lexicon)
    free = _free_skips(words, lexicon)
    rules = _rules(lexicon)
    chart = Chart(_spread(items, free, len(words)), len(words), rules)
    best = next(chart.derivations(0, len(words), ROOT), None)
    if best is None or best.cost > _POOR + 0.25 * len(words):
        for at, word in enumerate(words):
            cost = _SKIP_FUNCTION_WORD if lexicon.is_closed(word) else _SKIP_CONTENT_WORD
            free.setdefault((at, at + 1), cost)
        chart = Chart(_spread(items, free, len(words)), len(words), rules)
        best = next(chart.derivations(0, len(words), ROOT), None)
    harmless = {at for span in _free_skips(words, lexicon) for at in range(*span)}
    if best is None:
        yield _interpret(_fragments(chart, len(words)), len(words), harmless)
        return
    for derivation in islice(chart.derivations(0, len(words), ROOT), limit):
        if derivation.cost > best.cost + _WINDOW:
            break
        yield _interpret((derivation,), len(words), harmless)


def quotations(tokens: Sequence[Token]) -> list[Span]:
    """The spans between pairs of quotation marks."""
    spans, opened = [], None
    for at, token in enumerate(tokens):
        if token.word not in ('"', "'"):
            continue
        if opened is not None and token.word == tokens[opened].word:
            spans += [(opened + 1, at)] if at > opened + 1 else []
            opened = None
        elif opened is None and (at == 0 or tokens[at - 1].end < token.start):
            opened = at
    return spans


def lexical_items(
    tokens: Sequence[Token], names: Mapping[Span, float], values: Sequence[Value], lexicon: Lexicon
) -> list[Item]:
    """Every reading of every word, phrase, name and value."""
    words = [token.word for token in tokens]
    readings: list[tuple[str, Word, float]] = []
    for (start, end), cost in names.items():
        text = " ".join(token.text for token in tokens[start:end])
        readings.append(("<name>", Word(start, end, text), cost))
    valued: set[int] = set()
    for value in values:
        kind = "<ordinal>" if value.ordinal else "<number>" if value.period is None else "<date>"
        text = " ".join(words[value.start : value.end])
        readings.append((kind, Word(value.start, value.end, text), 0.0))
        valued.update(range(value.start, value.end))
    for start, end, phrase in _phrases(words):
        if phrase in lexicon.entries:
            readings.append((phrase, Word(start, end, _base(phrase)), 0.0))
    for at, word in enumerate(words):
        if word[0].isalnum() and not lexicon.is_closed(word):
            cost = lexicon.opens.get(word, 0.0) + (2.0 if at in valued else 0.0)
            readings += [
                (f"<{t}>", Word(at, at + 1, base), cost) for t, base in forms(word).items()
            ]
    return [
        Item(word.start, word.end, word, entry, cost + entry.cost)
        for key, word, cost in readings
        for entry in lexicon.entries.get(key, ())
    ]


def leaves(derivation: Derivation) -> list[Item]:
    """The lexical items of a derivation, in order."""
    if isinstance(derivation.step, Item):
        return [derivation.step]
    return [item for child in derivation.children for item in leaves(child)]


@cache
def _rules(lexicon: Lexicon) -> Rules:
    return Rules(lexicon.rules)


def _base(phrase: str) -> str:
    readings = known_forms(phrase)
    return readings.get("superlative") or readings.get("comparative") or phrase


def _phrases(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            yield start, end, " ".join(words[start:end])


def _free_skips(words: Sequence[str], lexicon: Lexicon) -> dict[Span, float]:
    skips = {(at, at + 1): 0.0 for at, word in enumerate(words) if not word[0].isalnum()}
    return skips | {(s, e): lexicon.skips[p] for s, e, p in _phrases(words) if p in lexicon.skips}


def _spread(items: list[Item], skips: Mapping[Span, float], length: int) -> list[Item]:
    """Let each item swallow the skips after it, and the first also those before it."""
    runs: list[dict[int, float]] = [{at: 0.0} for at in range(length + 1)]
    for (start, end), cost in sorted(skips.items(), reverse=True):
        for stop, rest in runs[end].items():
            if cost + rest < min(runs[start].get(stop, 1e9), _MOST_SKIPPED * _SKIP_CONTENT_WORD):
                runs[start][stop] = cost + rest
    spread = [
        Item(item.start, end, item.word, item.entry, item.cost + cost)
        for item in items
        for end, cost in runs[item.end].items()
    ]
    return spread + [
        item._replace(start=0, cost=item.cost + runs[0][item.start])
        for item in spread
        if item.start and item.start in runs[0]
    ]


def _fragments(chart: Chart, length: int) -> tuple[Derivation, ...]:
    best: list[tuple[float, tuple[Derivation, ...]]] = [(0.0, ())]
    for end in range(1, length + 1):
        options = [(best[end - 1][0] + _SKIP_CONTENT_WORD, best[end - 1][1])]
        for start in range(end):
            if piece := next(chart.derivations(start, end, ROOT), None):
                options.append((best[start][0] + piece.cost + _FRAGMENT, (*best[start][1], piece)))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _interpret(fragments: tuple[Derivation, ...], length: int, harmless: set[int]) -> Parse:
    variables = count()
    formula = join("and", [_meaning(fragment, variables) for fragment in fragments])
    words = [item.word for fragment in fragments for item in leaves(fragment)]
    used = harmless.union(*(range(word.start, word.end) for word in words))
    cost = sum(fragment.cost + _FRAGMENT for fragment in fragments) - _FRAGMENT
    return Parse(fragments, formula, cost, tuple(at for at in range(length) if at not in used))


def _meaning(derivation: Derivation, variables: Iterator[int]) -> Any:
    step = derivation.step
    if isinstance(step, Item):
        return step.entry.term(Context(step.word, variables), {})
    parts = [_meaning(child, variables) for child in derivation.children]
    if isinstance(step, Entry):
        return step.term(Context(_NO_WORD, variables), {})(parts[0])
    functor, argument = parts if step in (Combinator.FORWARD, Combinator.COMPOSE) else parts[::-1]
    if step in (Combinator.FORWARD, Combinator.BACKWARD):
        return functor(argument)
    return lambda gap: functor(argument(gap))
