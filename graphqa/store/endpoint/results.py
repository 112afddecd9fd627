"""SPARQL's JSON results, as servers really write them, read as terms in N-Triples."""

from __future__ import annotations

import json
import re
import secrets
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from pyoxigraph import Literal

from graphqa.store.namespaces import XSD
from graphqa.store.spelling import DAYS

Row: TypeAlias = tuple[str, ...]
"""A term for each column, or "" where it is unbound."""
EXACT = "__text"
"""Ends the name of a column with the STR of another, since Virtuoso rounds doubles."""
FLOATING = (XSD + "double", XSD + "float")
TRUE = f'"true"^^<{XSD}boolean>'
FALSE = f'"false"^^<{XSD}boolean>'
_LASTING = re.compile(r"nodeID://(\w+)|([0-9a-f]{20,})", re.ASCII)
"""The labels of blank nodes that are a store's own ids, and so mean the same in every reply."""
_BREAKS_IRI = re.compile(r'[\x00-\x20<>"\\]')
_LANGUAGE = re.compile(r"[a-z0-9-]+")


class Results(NamedTuple):
    """A table. That of an ASK has no columns, and one row with its truth."""

    columns: tuple[str, ...]
    rows: list[Row]

    def arranged(self, columns: Sequence[str]) -> list[Row]:
        """The rows with their columns in this order. That of `SELECT *` is up to the server."""
        if tuple(columns) == self.columns:
            return self.rows
        return list(map(itemgetter(*map(self.columns.index, columns)), self.rows))


def read_results(body: bytes, virtuoso: bool) -> Results:
    """Raises `ValueError` unless `body` is a whole result."""
    try:
        document = json.loads(body.decode())
        if isinstance(document.get("boolean"), bool):
            return _truth(document["boolean"])
        names, bindings = document["head"]["vars"], document["results"]["bindings"]
        if names == ["__ASK_RETVAL"]:
            return _truth(any(row[names[0]]["value"] in ("1", "true") for row in bindings))
        if not isinstance(names, list) or not isinstance(bindings, list):
            raise TypeError
        columns = tuple(name for name in names if not name.endswith(EXACT))
        spell = _Speller(virtuoso).spell
        cells = [
            [spell(row[name], row.get(exact)) if name in row else "" for row in bindings]
            for name, exact in ((name, name + EXACT) for name in columns)
        ]
        return Results(columns, list(zip(*cells, strict=True)))
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("not a table of results") from error


def _truth(holds: bool) -> Results:
    return Results((), [(TRUE if holds else FALSE,)])


class _Speller:
    """Spells the terms of one reply."""

    def __init__(self, virtuoso: bool) -> None:
        self._virtuoso = virtuoso
        self._scope = secrets.token_hex(4)

    def spell(self, term: dict[str, Any], exact: dict[str, str] | None = None) -> str:
        kind, text = term["type"], term["value"]
        if kind == "uri":
            return _iri(text)
        if kind == "bnode":
            lasting = _LASTING.fullmatch(text)
            return f"_:{lasting[1] or lasting[2]}" if lasting else f"_:{self._scope}x{_hex(text)}"
        if kind == "triple":
            parts = (self.spell(text[part]) for part in ("subject", "predicate", "object"))
            return f"<<( {' '.join(parts)} )>>"
        if _LANGUAGE.fullmatch(tag := term.get("xml:lang", "").lower()):
            return f"{Literal(text)}@{tag}"
        if not (datatype := term.get("datatype")):
            return str(Literal(text))
        if self._virtuoso and datatype in DAYS:
            text = text.removesuffix("Z")
        elif self._virtuoso and exact and datatype in FLOATING:
            text = str(np.float32(exact["value"])) if datatype == FLOATING[1] else exact["value"]
        return f"{Literal(text)}^^{_iri(datatype)}"


def _iri(text: str) -> str:
    if _BREAKS_IRI.search(text):
        text = _BREAKS_IRI.sub(lambda found: f"%{_hex(found[0]).upper()}", text)
    return f"<{text}>"


def _hex(text: str) -> str:
    return text.encode().hex()
