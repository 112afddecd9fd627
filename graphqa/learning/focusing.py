"""A grounder for each question, where the graph is too large to copy."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Sequence
from dataclasses import replace

from graphqa.grounding.candidates import Grounder
from graphqa.grounding.mentions import find_mentions
from graphqa.language.quantities import find_values
from graphqa.language.tokens import tokenize
from graphqa.store.interface import Live, Store

_HOPELESS = 3.0
"""How far behind the best mention another may be, and still have its facts fetched."""


def focus(
    bind: Callable[[Store], Grounder], whole: Grounder, text: str, kept: Sequence[str]
) -> Grounder:
    """The model bound to the facts around the mentions that it finds likeliest."""
    assert isinstance(whole.store, Live)
    tokens = tokenize(text)
    values = find_values(tokens, datetime.date.today())

    def choose(names: Store) -> list[int]:
        mentions = find_mentions(tokens, values, names, whole.lexicon, whole.weights)
        likely = [m for m in mentions if m.score > min(0.0, mentions[0].score - _HOPELESS)]
        likely.sort(key=lambda mention: len(mention.terms) > 1)
        return list(dict.fromkeys(term for mention in likely for term in mention.terms))

    bound = bind(whole.store.around(text, kept, choose))
    return replace(bound, settings=whole.settings, features=whole.features)
