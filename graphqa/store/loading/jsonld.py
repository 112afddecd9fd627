"""Reading JSON-LD, within limits on nesting and on the size of an object."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from pyoxigraph import RdfFormat, Triple, parse

from graphqa.store.loading import limits
from graphqa.store.loading.faults import syntax_fault, too_deep, too_large
from graphqa.store.loading.repair import repair_triple
from graphqa.store.loading.streams import as_file, encoded, text_blocks

_ESCAPE = re.compile(r"\\.", re.DOTALL)
_BRACKET = re.compile(r"[][{}]")
_LEVELS = {"[": 1, "{": 1, "]": -1, "}": -1}
_OBJECTS = {"[": 0, "{": 1, "]": 0, "}": -1}


def json_triples(blocks: Iterable[bytes], base: str) -> Iterator[Triple]:
    """The facts of a JSON-LD document. The strict parser would drop those with a bad IRI.

    It would also drop a key that the context does not define. That becomes the property
    `<base#key>`, whose last segment still spells the key.
    """
    text = as_file(map(encoded, _limited(text_blocks(blocks))))
    try:
        for quad in parse(
            text, RdfFormat.JSON_LD, base_iri=base, lenient=True, rename_blank_nodes=True
        ):
            yield repair_triple(quad.triple, base + "#")
    except SyntaxError as error:
        raise syntax_fault(error) from error


def _limited(blocks: Iterable[str]) -> Iterator[str]:
    """The blocks, up to one that passes a limit. An object is measured in whole blocks."""
    depth = in_string = open_objects = held = 0
    backslash = ""
    for block in blocks:
        text = _ESCAPE.sub("", backslash + block)
        backslash = "\\" if text.endswith("\\") else ""
        pieces = text.split('"')
        brackets = _BRACKET.findall("".join(pieces[in_string::2]))
        depths = list(accumulate(map(_LEVELS.__getitem__, brackets), initial=depth))
        if max(depths) > limits.DEPTH:
            raise too_deep("values")
        objects = list(accumulate(map(_OBJECTS.__getitem__, brackets), initial=open_objects))
        open_objects, held = objects[-1], held + len(block) if min(objects) > 0 else 0
        if held > limits.OBJECT_SIZE:
            fault = too_large("a top-level object", limits.OBJECT_SIZE)
            fault.cause += "; export the graph as an array of smaller objects, or as N-Triples"
            raise fault
        depth, in_string = depths[-1], (in_string + len(pieces) - 1) % 2
        yield block
