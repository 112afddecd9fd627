"""Repairing the text of Turtle, TriG, N3, N-Triples and N-Quads on its way to a strict parser.

pyoxigraph's lenient mode will not do: it lets an unclosed string swallow the lines after it, loses
count of lines, and keeps IRIs that no query can spell. Every line keeps its number here.
"""

import re
from collections.abc import Iterable, Iterator

from graphqa.store.loading import limits
from graphqa.store.loading.faults import too_deep, too_large
from graphqa.store.loading.repair import PLAIN_IRI, repair_iri

_SHORT_STRINGS = [rf"{q}(?!{q}{q})[^{q}\\\n]*+(?:\\.[^{q}\\\n]*+)*+{q}" for q in "\"'"]
_LONG_STRING_ENDS = {
    q * 3: re.compile(rf"(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}", re.DOTALL) for q in "\"'"
}
_SOUND_PIECES = [
    r"""[^<"'#\\)]++""",
    rf"<{PLAIN_IRI}>",
    *_SHORT_STRINGS,
    r"#.*+",  # a comment
    r"\\.?",  # an escape in a prefixed name
    r"\)(?!>>)",
    r"(?!<<\()<[<=-](?![^\s<>]*>)",  # an operator, not the start of an IRI
]
_SOUND = re.compile(f"(?:{'|'.join(_SOUND_PIECES)})*+")
_TRIPLE_TERM_LEVELS = {"<<(": 1, ")>>": -1}
_IRI = re.compile(r"<([^<>\n]*+)>")
_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})|\\U(000[0-9A-Fa-f]{5})")
_UNDECODED = re.compile("[\udc80-\udcff]")


def whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """The same text, in blocks that end where a line does."""
    pending: list[str] = []
    line = 1
    for block in blocks:
        head, newline, tail = block.rpartition("\n")
        if newline:
            yield "".join([*pending, head, newline])
            pending.clear()
            line += block.count("\n")
        pending.append(tail)
        if sum(map(len, pending)) > limits.LINE_SIZE:
            raise too_large("the line", limits.LINE_SIZE, line)
    yield "".join(pending)


def repaired(blocks: Iterable[str], *, long_strings: bool, contain: bool) -> Iterator[str]:
    """Blocks of whole lines with their IRIs repaired. Strings and comments are left alone.

    With `contain`, an unclosed string or IRI is cut from its line and a plain error is left in its
    place, so that a parser that carries on does not read the following lines as part of it.
    """
    quotes = ""
    depth = 0
    for block in blocks:
        pieces = []
        copied = at = 0
        while at < len(block):
            if quotes:
                if not (end := _LONG_STRING_ENDS[quotes].match(block, at)):
                    break
                at, quotes = end.end(), ""
            sound = _SOUND.match(block, at)
            assert sound is not None
            at = sound.end()
            if iri := _IRI.match(block, at):
                pieces += [block[copied:at], f"<{_repair_written(iri[1])}>"]
                copied = at = iri.end()
            elif long_strings and block[at : at + 3] in _LONG_STRING_ENDS:
                quotes = block[at : at + 3]
                at += 3
            elif level := _TRIPLE_TERM_LEVELS.get(block[at : at + 3]):
                at, depth = at + 3, max(depth + level, 0)
                if depth > limits.DEPTH:
                    raise too_deep("triple terms")
            elif at < len(block):
                stop = block.find("\n", at)
                stop = len(block) if stop < 0 else stop
                if contain:
                    last = "." if block[at:stop].rstrip().endswith(".") else ""
                    pieces += [block[copied:at], f" unclosed {last}"]
                    copied = stop
                at = stop
        yield "".join([*pieces, block[copied:]])


def _repair_written(written: str) -> str:
    if _UNDECODED.search(written):
        return written
    return repair_iri(_ESCAPE.sub(lambda code: chr(int(code[1] or code[2], 16)), written))
