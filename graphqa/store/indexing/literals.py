"""What each literal is, worked out once for the whole build."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphqa.store.indexing.triples import Triples
from graphqa.store.interface import Kind
from graphqa.store.spelling import classify, language_rank, lexical

_BLOCK = 1 << 16


@dataclass(frozen=True, slots=True)
class Literals:
    """Columns indexed by term, for the terms that are literals."""

    texts: list[str]
    kinds: NDArray[np.int8]
    numbers: NDArray[np.float64]
    languages: NDArray[np.int8]
    """The `language_rank` of each."""

    def __len__(self) -> int:
        return len(self.texts)


def read_literals(triples: Triples) -> Literals:
    size = triples.literals
    literals = Literals(
        [], np.full(size, Kind.TEXT, np.int8), np.full(size, np.nan), np.zeros(size, np.int8)
    )
    for start in range(0, size, _BLOCK):
        spellings = triples.spellings[start : min(start + _BLOCK, size)]
        literals.texts.extend(map(lexical, spellings))
        literals.languages[start : start + _BLOCK] = list(map(language_rank, spellings))
        for term, spelling in enumerate(spellings, start):
            if spelling[-1] in '">':
                literals.kinds[term], literals.numbers[term] = classify(spelling)
    return literals
