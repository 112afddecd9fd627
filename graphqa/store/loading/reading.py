"""The facts of one file, of any format, as valid N-Triples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import DefaultGraph, Quad, RdfFormat, Triple, parse

from graphqa.store.loading import limits
from graphqa.store.loading.facts import ntriples
from graphqa.store.loading.faults import Fault, syntax_fault, too_large
from graphqa.store.loading.formats import Syntax, format_of
from graphqa.store.loading.jsonld import json_triples
from graphqa.store.loading.rdfxml import xml_triples
from graphqa.store.loading.streams import Meter, as_file, encoded, file_blocks, text_blocks
from graphqa.store.loading.turtle import repaired, whole_lines

_LINE_BASED = (Syntax.N_TRIPLES, Syntax.N_QUADS)
_IMPLIES = "http://www.w3.org/2000/10/swap/log#implies"


@dataclass(slots=True)
class Skipped:
    """The broken lines that were passed over in one file."""

    count: int = 0
    first: Fault | None = None
    _last_line: int | None = None

    def add(self, fault: Fault) -> None:
        if self.first is None or fault.line != self._last_line:
            self.count += 1
        self.first = self.first or fault
        self._last_line = fault.line


def read_file(
    path: Path, base: str, skipped: Skipped | None = None, meter: Meter | None = None
) -> Iterator[bytes]:
    """Blocks of lines, one for each fact in any of the file's graphs.

    Bad content raises `Fault`, except that broken lines are counted in `skipped` if it is given.
    """
    format = format_of(path)
    blocks = file_blocks(path, format.compression, meter)
    try:
        yield from ntriples(_facts(blocks, format.syntax, base, skipped))
    except SyntaxError as error:
        fault = syntax_fault(error, skippable=True)
        if fault.line == 1:
            fault.cause += f" (its name says that it is .{format.syntax.value})"
        raise fault from error
    except MemoryError as error:
        if "buffer maximal size" not in str(error):
            raise
        raise too_large("a literal or IRI", limits.TERM_SIZE) from error


def _facts(
    blocks: Iterable[bytes], syntax: Syntax, base: str, skipped: Skipped | None
) -> Iterator[Triple] | Iterator[Quad]:
    if syntax is Syntax.RDF_XML:
        return xml_triples(blocks, base)
    if syntax is Syntax.JSON_LD:
        return json_triples(blocks, base)
    format = RdfFormat.from_extension(syntax.value)
    assert format is not None
    by_line = syntax in _LINE_BASED
    lines = whole_lines(text_blocks(blocks))
    contain = skipped is not None and not by_line
    text = map(encoded, repaired(lines, long_strings=not by_line, contain=contain))
    if skipped is not None and by_line:
        return _sound_lines(text, format, skipped)
    quads = parse(as_file(text), format, base_iri=base)
    if skipped is None and syntax in (Syntax.TURTLE, Syntax.N_TRIPLES):
        return quads
    return _asserted(quads, syntax, skipped)


def _asserted(quads: Iterator[Quad], syntax: Syntax, skipped: Skipped | None) -> Iterator[Triple]:
    """The facts among `quads`. The rules and quoted formulas of N3 assert nothing."""
    while True:
        try:
            for quad in quads:
                if syntax is not Syntax.N3 or (
                    isinstance(quad.graph_name, DefaultGraph) and quad.predicate.value != _IMPLIES
                ):
                    yield quad.triple
            return
        except SyntaxError as error:
            if syntax is Syntax.N3 and "not allowed in regular RDF" in error.msg:
                continue
            if skipped is None:
                raise
            skipped.add(syntax_fault(error))


def _sound_lines(blocks: Iterable[bytes], format: RdfFormat, skipped: Skipped) -> Iterator[Triple]:
    """The facts of the lines that parse. A broken line takes no other line with it."""
    first = 1
    for block in blocks:
        try:
            quads = list(parse(block, format))
        except SyntaxError:
            quads = []
            for number, line in enumerate(block.split(b"\n"), first):
                try:
                    quads += list(parse(line + b"\n", format))
                except SyntaxError as error:
                    skipped.add(syntax_fault(error, number))
        yield from (quad.triple for quad in quads)
        first += block.count(b"\n")
