"""The literals that a question may quote: short text, and numbers that are really codes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

import numpy as np

from graphqa.store.indexing.labels import Labels
from graphqa.store.indexing.literals import Literals
from graphqa.store.indexing.triples import Ids, Triples
from graphqa.store.interface import Kind

_LONGEST = 200
"""Characters. Longer text is prose, which a question does not quote whole."""
_CODE_LABEL = re.compile(
    r"\b(?:barcode|code|ean|gtin|id|identifier|isbn|issn|mpn|notation|number|postcode|sku|upc|zip)"
    r" ?\d*$"
)


def quotable(
    triples: Triples, values: Mapping[str, Ids], literals: Literals, labels: Labels
) -> Iterator[tuple[int, str]]:
    """Those of each property's values that can be looked up by their text."""
    wanted = triples.mask(*values.values())[: len(literals)] & (literals.kinds == Kind.TEXT)
    for iri, terms in values.items():
        if _CODE_LABEL.search(labels.label(iri)):
            terms = terms[terms < len(literals)]
            numbers = terms[literals.kinds[terms] == Kind.NUMBER].tolist()
            wanted[[term for term in numbers if _is_code(triples.spellings[term])]] = True
    for term in np.flatnonzero(wanted).tolist():
        if len(text := literals.texts[term]) < _LONGEST and text.strip():
            yield term, text


def _is_code(spelling: str) -> bool:
    """A typed number must be long, or row numbers would match every year and amount."""
    return re.fullmatch(r'"[0-9]{3,}"|"[0-9]{5,}"\^\^.*', spelling) is not None
