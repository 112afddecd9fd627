"""Making valid terms of the invalid ones in real dumps, so that SPARQL can spell them."""

import re
from functools import lru_cache
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Triple

from graphqa.store.loading.faults import Fault

_PATH = r"[A-Za-z0-9._~:/?@!$&'()*+,;=-]*+"
_ESCAPED_PATH = rf"{_PATH}(?:%[0-9A-Fa-f]{{2}}{_PATH})*+"
PLAIN_IRI = rf"https?://[A-Za-z0-9.-]++(?:/{_ESCAPED_PATH})?+(?:#{_ESCAPED_PATH})?+"
"""A pattern for the commonest valid IRIs, which spares them a closer look."""

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_PARTS = re.compile(rf"({_SCHEME.pattern})?(//[^/?#]*)?([^#]*)(#?)(.*)", re.DOTALL)
_DOUBTFUL = re.compile(r"%(?![0-9A-Fa-f]{2})|[^A-Za-z0-9._~:/?@!$&'()*+,;=%-]")
_is_plain = re.compile(PLAIN_IRI).fullmatch


@lru_cache(maxsize=1 << 16)
def repair_iri(iri: str) -> str:
    """Percent-encode what an IRI may not hold. A valid IRI, absolute or relative, is unchanged.

    >>> repair_iri("http://example.org/100% Zoë")
    'http://example.org/100%25%20Zoë'
    """
    if _is_valid(iri):
        return iri
    parts = _PARTS.fullmatch(iri.strip())
    assert parts is not None
    scheme, host, path, mark, fragment = parts.groups("")
    if host and not _is_valid(f"x:{host}"):
        host = "//" + quote(host[2:], safe="", errors="surrogatepass")
    return scheme + host + _DOUBTFUL.sub(_encode, path) + mark + _DOUBTFUL.sub(_encode, fragment)


def _encode(match: re.Match[str]) -> str:
    char = match[0]
    if not char.isascii() and _is_valid(f"x:{char}"):
        return char
    return quote(char, errors="surrogatepass")


def _is_valid(iri: str) -> bool:
    try:
        NamedNode(iri)
    except ValueError:
        return False
    return True


def named_node(iri: str, base: str) -> NamedNode:
    """The node for `iri` once repaired. One with no scheme is put after `base`."""
    iri = repair_iri(iri)
    try:
        return NamedNode(iri if _SCHEME.match(iri) else repair_iri(base + iri))
    except ValueError as error:
        raise Fault(f"{iri[:100]!r} cannot be made a valid IRI ({error})") from error


def tagged_literal(text: str, language: str) -> Literal:
    """Text in a language. A locale such as `en_US` counts as its tag; other bad tags are lost."""
    try:
        return Literal(text, language=language.strip().replace("_", "-"))
    except ValueError:
        return Literal(text)


def repair_triple(triple: Triple, base: str) -> Triple:
    """A triple from a parser that checks neither IRIs nor language tags, made valid."""
    terms = list(triple)
    for place, term in enumerate(terms):
        if isinstance(term, NamedNode):
            if not _is_plain(term.value):
                terms[place] = named_node(term.value, base)
        elif isinstance(term, Literal):
            if term.language is not None:
                terms[place] = tagged_literal(term.value, term.language)
            elif not _is_plain(term.datatype.value):
                terms[place] = Literal(term.value, datatype=named_node(term.datatype.value, base))
        elif isinstance(term, Triple):
            terms[place] = repair_triple(term, base)
    return triple if terms == list(triple) else Triple(*terms)
