"""From tokens to the best derivations and their logical forms. It never fails to give one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from graphqa.ccg.categories import ROOT
from graphqa.ccg.chart import Chart, Derivation, Item
from graphqa.ccg.lattice import SKIP_CONTENT_WORD, Lattice
from graphqa.ccg.lexicon import Lexicon
from graphqa.ccg.logic import Formula
from graphqa.ccg.meaning import fingerprint, logical_form
from graphqa.ccg.rules import Rules
from graphqa.language.tokens import Token
from graphqa.language.values import Span, Value

_FRAGMENT = 3.0
_WINDOW = 1.6
"""How much dearer than the best a derivation may be."""
_POOR = 7.0
"""The cost past which a derivation of every word may be worse than one that skips some."""
_TRIES = 4
"""How many derivations are looked at for each parse that is wanted."""

_rules = lru_cache(maxsize=8)(Rules)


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
    """Up to `limit` parses with different logical forms, best first.

    `names` gives the spans that may be names, with costs.
    """
    lattice, length = Lattice(tokens, names, values, lexicon), len(tokens)
    for skip_words in (False, True):
        chart = Chart(lattice.readings(skip_words), length, _rules(lexicon))
        derivations = chart.derivations(0, length, ROOT, _WINDOW)
        best = list(islice(derivations, 1))
        if best and best[0].cost <= _POOR + 0.25 * length:
            break
    content = set(range(length)) - lattice.harmless()
    seen = set()
    for derivation in islice(chain(best, derivations), _TRIES * limit):
        formula = logical_form([derivation])
        if formula is not None and (form := fingerprint(formula)) not in seen:
            seen.add(form)
            yield _parse((derivation,), formula, content)
            if len(seen) == limit:
                return
    if not seen:
        yield _in_fragments(chart, length, content)


def quotations(tokens: Sequence[Token]) -> list[Span]:
    """The spans between pairs of quotation marks."""
    spans, opened = [], None
    for at, token in enumerate(tokens):
        if token.word != '"':
            continue
        if opened is not None:
            spans += [(opened + 1, at)] if at > opened + 1 else []
            opened = None
        else:
            opened = at
    return spans


def leaves(derivation: Derivation) -> list[Item]:
    """The lexical items of a derivation, in order."""
    items, stack = [], [derivation]
    while stack:
        _, _, step, children = stack.pop()
        if isinstance(step, Item):
            items.append(step)
        else:
            stack += children
    return items[::-1]


def _parse(fragments: tuple[Derivation, ...], formula: Formula, content: set[int]) -> Parse:
    words = [item.word for fragment in fragments for item in leaves(fragment)]
    skipped = content.difference(*[range(start, end) for start, end, _ in words])
    cost = sum([fragment.cost + _FRAGMENT for fragment in fragments]) - _FRAGMENT
    return Parse(fragments, formula, cost if fragments else 0.0, tuple(sorted(skipped)))


def _in_fragments(chart: Chart, length: int, content: set[int]) -> Parse:
    """The best cover of the text, with shorter pieces for as long as its meaning is too large."""
    costs, widest = chart.costs(ROOT), length
    while True:
        spans = _cover({(s, e): cost for (s, e), cost in costs.items() if e - s <= widest}, length)
        fragments = tuple(next(chart.derivations(start, end, ROOT)) for start, end in spans)
        if (formula := logical_form(fragments)) is not None:
            return _parse(fragments, formula, content)
        widest //= 2


def _cover(costs: Mapping[Span, float], length: int) -> tuple[Span, ...]:
    best: list[tuple[float, tuple[Span, ...]]] = [(0.0, ())]
    for end in range(1, length + 1):
        options = [(best[-1][0] + SKIP_CONTENT_WORD, best[-1][1])]
        options += [
            (cost + costs[start, end] + _FRAGMENT, (*spans, (start, end)))
            for start, (cost, spans) in enumerate(best)
            if (start, end) in costs
        ]
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]
