"""How one query spells its IRIs, literals and variables."""

from __future__ import annotations

import math
import re
import unicodedata
from decimal import Decimal

import pyoxigraph

from graphqa.store.index import LIST_MEMBER, Link
from graphqa.store.namespaces import RDF, XSD
from graphqa.store.sparql.dialect import Dialect
from graphqa.store.spelling import datatype, language, lexical

SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"

_CUSTOMARY = {
    XSD: "xsd",
    RDF: "rdf",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs",
    "http://www.w3.org/2002/07/owl#": "owl",
    "http://www.w3.org/2004/02/skos/core#": "skos",
    "http://xmlns.com/foaf/0.1/": "foaf",
}
_SPLIT = re.compile(r"(.+[^/][/#])([A-Za-z_][A-Za-z0-9_]*)")
"""A namespace, and a local name that every parser takes after a prefix: no dots, no escapes."""
_KEYWORDS = (
    *("bind", "distinct", "false", "filter", "graph", "lateral", "minus"),
    *("optional", "select", "service", "true", "undef", "values"),
)
"""Some parsers find these at the start of a prefix."""
_UNTELLING = frozenset(["a", "com", "http", "https", "net", "org", "www", *_CUSTOMARY.values()])
_LANGUAGE = re.compile(r"[a-z]{2,8}(-[a-z0-9]{2,8})*")
_BARE = {
    XSD + "integer": re.compile(r"0|[1-9][0-9]*"),
    XSD + "decimal": re.compile(r"(0|[1-9][0-9]*)[.][0-9]*[1-9]"),
    XSD + "boolean": re.compile(r"true|false"),
}
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNSAFE = re.compile(r'[\\"\x00-\x1f\x7f\x85\u2028\u2029]|(?<=\\)[uU]')
_LONGEST_NAME = 4


def string(text: str) -> str:
    """Any text as a string literal.

    The standard expands `\\u0022` before it parses, even after an escaped backslash, so there the
    letter is escaped too.
    """
    return '"' + _UNSAFE.sub(lambda m: _ESCAPES.get(m[0]) or f"\\U{ord(m[0]):08X}", text) + '"'


def can_spell_iri(iri: str) -> bool:
    """Whether a query may hold the IRI. Lenient parsing admits some that it may not."""
    try:
        pyoxigraph.NamedNode(iri)
    except ValueError:
        return False
    return True


def can_spell(spelling: str) -> bool:
    """Whether a query may hold a term, given in N-Triples, as a constant."""
    if spelling[0] != '"':
        return spelling[0] == "<" and can_spell_iri(lexical(spelling))
    if spelling[-1] == ">":
        return can_spell_iri(datatype(spelling))
    return spelling[-1] == '"' or _LANGUAGE.fullmatch(language(spelling)) is not None


class Tokens:
    """Spells the parts of one query, and remembers the prefixes and variables that it has used."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._prefixes: dict[str, str] = {}
        self._variables: set[str] = set()

    def prologue(self) -> str:
        lines = sorted(f"PREFIX {name}: <{space}>\n" for space, name in self._prefixes.items())
        return "".join(lines) + "\n" if lines else ""

    def variable(self, label: str) -> str:
        """A new variable named after a label: "place of birth" gives `?placeOfBirth`."""
        plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
        first, *rest = re.findall(r"[A-Za-z0-9]+", plain)[:_LONGEST_NAME] or ["thing"]
        name = "?" + first[0].lower() + first[1:] + "".join(w[0].upper() + w[1:] for w in rest)
        name = _unused(name, self._variables)
        self._variables.add(name)
        return name

    def iri(self, iri: str) -> str:
        parts = _SPLIT.fullmatch(iri)
        if parts is None or not can_spell_iri(parts[1]):
            return f"<{iri}>"
        space, local = parts.groups()
        if space not in self._prefixes:
            name = _CUSTOMARY.get(space) or _prefix_for(space)
            self._prefixes[space] = _unused(name, set(self._prefixes.values()))
        return f"{self._prefixes[space]}:{local}"

    def verb(self, iri: str) -> str:
        if iri == LIST_MEMBER:
            rest, first = self.iri(RDF + "rest"), self.iri(RDF + "first")
            if longest := self.dialect.longest((Link(RDF + "rest", False),)):
                return f"({'|'.join(f'{rest}/' * n + first for n in range(longest))})"
            return f"({rest}*/{first})"
        return "a" if iri == RDF + "type" else self.iri(iri)

    def xsd(self, name: str) -> str:
        return self.iri(XSD + name)

    def constant(self, spelling: str) -> str:
        """A term, given in N-Triples, that `can_spell` allows."""
        text = lexical(spelling)
        if spelling[0] == "<":
            return self.iri(text)
        declared, tag = datatype(spelling), language(spelling)
        if declared in _BARE and _BARE[declared].fullmatch(text):
            return text
        return string(text) + (f"^^{self.iri(declared)}" if declared else tag and f"@{tag}")

    def number(self, number: float, binary: bool) -> str:
        """A number to compare with decimals, or with doubles if `binary`."""
        if not math.isfinite(number):
            text = "NaN" if math.isnan(number) else "INF" if number > 0 else "-INF"
            return f'"{text}"^^{self.xsd("double")}'
        if number == int(number) and abs(number) < 1e18:
            return str(int(number))
        text = repr(float(number))
        exact = Decimal(text)
        if len(digits := f"{exact:f}") <= 18 and (not binary or exact == Decimal(number)):
            return digits
        return text if "e" in text else f"{text}e0"


def _prefix_for(namespace: str) -> str:
    """The last telling word of a namespace."""
    for word in reversed(re.findall(r"[a-z][a-z0-9]*", namespace.lower())):
        if word not in _UNTELLING and not word.startswith(_KEYWORDS):
            return str(word)
    return "ns"


def _unused(name: str, taken: set[str]) -> str:
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name}{number}"
    return unused
