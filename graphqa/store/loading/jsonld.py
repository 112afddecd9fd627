"""Reading JSON-LD, within a limit on nesting."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from pyoxigraph import RdfFormat, Triple, parse

from graphqa.store.loading import limits
from graphqa.store.loading.faults import syntax_fault, too_deep
from graphqa.store.loading.repair import repair_triple
from graphqa.store.loading.streams import as_file, encoded, text_blocks

_ESCAPE = re.compile(r"\\.", re.DOTALL)
_BRACKET = re.compile(r"[][{}]")
_LEVELS = {"[": 1, "{": 1, "]": -1, "}": -1}


def json_triples(blocks: Iterable[bytes], base: str) -> Iterator[Triple]:
    """The facts of a JSON-LD document. The strict parser would drop those with a bad IRI.

    It would also drop a key that the context does not define. That becomes the property
    `<base#key>`, whose last segment still spells the key.
    """
    text = as_file(map(encoded, _shallow(text_blocks(blocks))))
    try:
        for quad in parse(
            text, RdfFormat.JSON_LD, base_iri=base, lenient=True, rename_blank_nodes=True
        ):
            yield repair_triple(quad.triple, base + "#")
    except SyntaxError as error:
        raise syntax_fault(error) from error


def _shallow(blocks: Iterable[str]) -> Iterator[str]:
    depth = in_string = 0
    backslash = ""
    for block in blocks:
        text = _ESCAPE.sub("", backslash + block)
        backslash = "\\" if text.endswith("\\") else ""
        pieces = text.split('"')
        brackets = _BRACKET.findall("".join(pieces[in_string::2]))
        depths = list(accumulate(map(_LEVELS.__getitem__, brackets), initial=depth))
        if max(depths) > limits.DEPTH:
            raise too_deep("values")
        depth, in_string = depths[-1], (in_string + len(pieces) - 1) % 2
        yield block
