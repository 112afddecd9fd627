"""Which syntax and compression a file has, going by its name."""

import os
import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from graphqa.errors import InputError


class Syntax(Enum):
    """A way of writing RDF. The value is its usual suffix."""

    TURTLE = "ttl"
    N_TRIPLES = "nt"
    N_QUADS = "nq"
    TRIG = "trig"
    N3 = "n3"
    RDF_XML = "rdf"
    JSON_LD = "jsonld"


_SYNTAXES = {f".{syntax.value}": syntax for syntax in Syntax} | {
    ".turtle": Syntax.TURTLE,
    ".ntriples": Syntax.N_TRIPLES,
    ".nquads": Syntax.N_QUADS,
    ".owl": Syntax.RDF_XML,
    ".rdfs": Syntax.RDF_XML,
    ".xml": Syntax.RDF_XML,
    ".json": Syntax.JSON_LD,
    ".json-ld": Syntax.JSON_LD,
}
_COMPRESSIONS = (".gz", ".bz2", ".xz")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")


@dataclass(frozen=True, slots=True)
class Format:
    """A syntax, and the suffix of its compression or an empty string."""

    syntax: Syntax
    compression: str

    @property
    def suffix(self) -> str:
        return f".{self.syntax.value}{self.compression}"


def format_of(path: Path) -> Format:
    """The format that the name of `path` announces, as in `dump.nt.gz`."""
    stem, suffix = os.path.splitext(path.name.lower())
    compression = suffix if suffix in _COMPRESSIONS else ""
    if compression:
        suffix = os.path.splitext(stem)[1]
    if suffix not in _SYNTAXES:
        raise InputError(
            f"{path}: the name does not tell its RDF format. It should end in .ttl, .nt, .nq, "
            ".trig, .n3, .rdf, .owl, .xml or .jsonld, and then .gz, .bz2 or .xz if compressed."
        )
    return Format(_SYNTAXES[suffix], compression)


def check_file(path: Path) -> None:
    """Refuse, before any work starts, a path that is not a readable file of a known format."""
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Name the RDF files in it.")
    if not os.path.exists(path):
        raise InputError(f"{path}: there is no such file.")
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise InputError(f"{path}: this is not a file that you may read.")
    format_of(path)


def local_path(name: str | os.PathLike[str]) -> Path:
    """The path that a user named. A URL is refused, and so is an empty name."""
    text = os.fspath(name)
    if _URL.match(text):
        raise InputError(
            f"{text} is a URL, and only local files and folders can be read. "
            "Download the graph as an RDF file, and name that."
        )
    if not text:
        raise InputError("The name of a file or folder is empty.")
    return Path(os.path.expanduser(text))
