"""Reading RDF/XML through expat, and handing pyoxigraph plain XML with no entities.

pyoxigraph alone expands entities without limit, accepts a file that is cut short, reads only UTF-8
and names no lines. expat has none of those faults, and never fetches anything.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, NoReturn, cast
from xml.parsers import expat

from pyoxigraph import RdfFormat, Triple, parse

from graphqa.store.loading import limits
from graphqa.store.loading.faults import Fault, syntax_fault, too_deep, too_large
from graphqa.store.loading.repair import repair_triple
from graphqa.store.loading.streams import BLOCK, Trickle, as_file

_ESCAPES = str.maketrans({char: f"&#{ord(char)};" for char in '&<>"\r'})
_OWL_XML = "Ontology"


def xml_triples(blocks: Iterable[bytes], base: str) -> Iterator[Triple]:
    """The facts of an RDF/XML document."""
    document = _Document()
    plain = cast(IO[bytes], Trickle(document.rewrite(blocks)))
    try:
        for quad in parse(
            plain, RdfFormat.RDF_XML, base_iri=base, lenient=True, rename_blank_nodes=True
        ):
            yield repair_triple(quad.triple, base)
    except SyntaxError as error:
        raise syntax_fault(error, document.line) from error


class _Document:
    """Rewrites a line at a time, so that `line` is the one that the RDF parser has reached."""

    def __init__(self) -> None:
        self.line = 1
        self._pieces: list[str] = []
        self._depth = 0
        self._text = 0
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.ExternalEntityRefHandler = self._external
        parser.SkippedEntityHandler = self._external

    def rewrite(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        fed = 0
        for line in iter(partial(as_file(blocks).readline, BLOCK), b""):
            yield self._feed(line)
            fed += len(line)
            if fed - self._parser.CurrentByteIndex > limits.LINE_SIZE:
                raise too_large("a tag", limits.LINE_SIZE, self.line)
        yield self._feed(b"")

    def _feed(self, data: bytes) -> bytes:
        self.line = self._parser.CurrentLineNumber
        try:
            self._parser.Parse(data, not data)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            if "amplification" in cause:
                cause = "its XML entities expand to over 100 times its size, as a bomb's do"
            elif not data and self._depth:
                cause = "the file ends before its elements are closed"
            else:
                cause = cause.removeprefix("not well-formed ").strip("()")
                cause = f"this is not well-formed XML ({cause})"
            raise Fault(cause, error.lineno) from error
        except (LookupError, ValueError) as error:
            raise Fault(f"its encoding cannot be read ({error}); save it as UTF-8", 1) from error
        text = "".join(self._pieces)
        self._pieces.clear()
        return text.encode()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._depth and name == _OWL_XML and "ontologyIRI" in attributes:
            raise Fault("this is OWL/XML, which is not RDF; export it as RDF/XML or Turtle")
        self._depth += 1
        self._text = 0
        if self._depth > limits.DEPTH:
            raise too_deep("elements", self.line)
        self._pieces.append(f"<{name}")
        for key, value in attributes.items():
            if len(value) > limits.TERM_SIZE:
                raise too_large("an attribute", limits.TERM_SIZE, self.line)
            self._pieces.append(f' {key}="{value.translate(_ESCAPES)}"')
        self._pieces.append(">")

    def _end(self, name: str) -> None:
        self._depth -= 1
        self._text = 0
        self._pieces.append(f"</{name}>")

    def _characters(self, text: str) -> None:
        self._text += len(text)
        if self._text > limits.TERM_SIZE:
            raise too_large("a literal", limits.TERM_SIZE, self.line)
        self._pieces.append(text.translate(_ESCAPES))

    def _external(self, name: str | None, *_: object) -> NoReturn:
        raise Fault(
            f'the entity "{name}" is defined outside the file, and loading reads nothing else; '
            "put its text in the file",
            self.line,
        )
