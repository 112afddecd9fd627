"""How one question bears on each step and class, worked out when search first meets it."""

from typing import NamedTuple

import numpy as np

from graphqa.grounding.weights import Ints
from graphqa.language.encoder import Floats
from graphqa.store.arrays import distinct
from graphqa.store.glossary import Glossary

_FEW_ELEMENTS = 400
"""So small a schema is cheaper to do at once."""
_LABEL, _GLOSS, _PROJECTED, _CONTRARY, _LEADS, _TOKENS = range(6)


class Bearing(NamedTuple):
    """Each field has the shape of the elements asked about. The last two add an axis of tokens."""

    label: Floats
    """The question's cosine with the label."""
    gloss: Floats
    projected: Floats
    """The learned projection's score for the gloss."""
    contrary: Floats
    """Whether the label holds the opposite of a word of the question, and not the word."""
    leads: Floats
    """As in the glossary, but turned round for "manager" if the question says "reports to"."""
    covered: Floats
    """How well the best word of the label explains each token."""
    meant: Floats
    """The same, by the meaning of the whole label: "boss" and "reports to"."""


class Bearings:
    def __init__(self, glossary: Glossary, words: Floats, vectors: Floats, views: Floats) -> None:
        """`words` has a row for each schema word: whether it is contrary, whether it is converse,
        and its likeness to each token. `vectors` has a row for each token, and `views` holds the
        question's vector and its projection.
        """
        self._glossary, self._words, self._views = glossary, words, views
        self._vectors = np.concatenate([views[:1], vectors])
        self._split = _TOKENS + len(vectors)
        size = len(glossary.words)
        self._table = np.empty((size, self._split + len(vectors)), np.float32)
        self._missing = np.ones(size, np.bool_)
        if size <= _FEW_ELEMENTS:
            self._fill(np.arange(size, dtype=np.int32))

    def __call__(self, elements: Ints) -> Bearing:
        missing = elements[self._missing.take(elements)]
        if len(missing):
            self._fill(distinct(missing))
        rows = self._table.take(elements, axis=0)
        return Bearing(
            rows[..., _LABEL],
            rows[..., _GLOSS],
            rows[..., _PROJECTED],
            rows[..., _CONTRARY],
            rows[..., _LEADS],
            rows[..., _TOKENS : self._split],
            rows[..., self._split :],
        )

    def _fill(self, elements: Ints) -> None:
        glossary = self._glossary
        words = self._words.take(glossary.words.take(elements, axis=0).T, axis=0).max(axis=0)
        contrary, converse = words[:, :1], words[:, 1]
        cosines = glossary.label_vectors(elements) @ self._vectors.T
        meant = np.minimum(np.maximum((cosines[:, 1:] - 0.25) * 1.45, 0), 0.8)
        steps = np.minimum(elements, len(glossary.leads) - 1)  # A class leads nowhere.
        leads = glossary.leads.take(steps) * (1 - 2 * converse)
        glosses = glossary.gloss_vectors(elements) @ self._views.T
        columns = cosines[:, :1], glosses, contrary, leads[:, None], words[:, 2:]
        self._table[elements] = np.concatenate([*columns, meant * (1 - contrary)], axis=1)
        self._missing[elements] = False
