"""Numbering the terms of a stream of N-Triples, megabytes at a time and never triple by triple."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import count, pairwise

import numpy as np
import pyoxigraph

from graphqa.errors import InputError
from graphqa.store.arrays import distinct, firsts, pack, unpack
from graphqa.store.columns import Strings
from graphqa.store.indexing.triples import Ids, Triples

_CHUNK = 1 << 22
_STOP = b" .\n"
_TRIPLE = re.compile(rb"(<.*?>|_:\S+) (<.*?>) (.+)", re.DOTALL)


class Interner:
    """A binary file to which pyoxigraph writes N-Triples, and which keeps only their numbers."""

    def __init__(self) -> None:
        self._pending = bytearray()
        self._numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._rows: list[Ids] = []

    def write(self, text: bytes) -> int:
        self._pending += text
        if len(self._pending) >= _CHUNK:
            self.flush()
        return len(text)

    def flush(self) -> None:
        """Take in every whole line."""
        stop = self._pending.rfind(_STOP)
        if stop < 0:
            return
        lines = self._pending[: stop + len(_STOP)]
        del self._pending[: len(lines)]
        terms = _split_quickly(lines) or _split_carefully(bytes(lines))
        numbers = np.fromiter(map(self._numbers.__getitem__, terms), np.int32, len(terms))
        self._rows.append(numbers.reshape(-1, 3))

    def finish(self, canonical: bool) -> Triples:
        """The graph, numbered in a way that does not depend on the order of the lines.

        Unless the text was `canonical`, typed literals are respelled as a store would keep them.
        """
        self.flush()
        if self._pending.strip():
            raise _malformed(bytes(self._pending))
        spellings = list(self._numbers)
        self._numbers.clear()
        if not canonical:
            _respell(spellings)
        order = sorted(range(len(spellings)), key=spellings.__getitem__)
        spellings = [spellings[number] for number in order]
        fresh = np.ones(len(order), np.bool_)
        fresh[1:] = np.fromiter(map(bytes.__ne__, spellings, spellings[1:]), np.bool_)
        ranks = np.empty(len(order), np.int32)
        ranks[order] = fresh.cumsum() - 1
        strings = Strings.of_bytes([spellings[place] for place in fresh.nonzero()[0].tolist()])
        del spellings, order
        rows = np.concatenate([np.empty((0, 3), np.int32), *self._rows])
        self._rows.clear()
        return _by_property(strings, ranks[rows])


def _split_quickly(lines: bytearray) -> list[bytes] | None:
    """Cut each line at its first two spaces, or give None if an IRI holds a space or a newline."""
    text = np.frombuffer(lines, np.uint8).copy()
    stops = np.flatnonzero(text == ord("\n"))
    spaces = np.flatnonzero(text == ord(" "))
    places = spaces.searchsorted(np.concatenate([[0], stops[:-1]]))
    first, second = spaces.take(places, mode="clip"), spaces.take(places + 1, mode="clip")
    regular = (text[first + 1] == ord("<")) & (text[second - 1] == ord(">")) & (second < stops - 2)
    if not (regular & (text[stops - 1] == ord(".")) & (text[stops - 2] == ord(" "))).all():
        return None
    text[first] = text[second] = text[stops - 2] = ord("\n")
    terms = text.tobytes().split(b"\n")
    del terms[3::4], terms[-1]
    return terms


def _split_carefully(lines: bytes) -> list[bytes]:
    terms: list[bytes] = []
    for line in lines.split(_STOP)[:-1]:
        match = _TRIPLE.fullmatch(line)
        if match is None:
            raise _malformed(line)
        terms += match.groups()
    return terms


def _malformed(line: bytes) -> InputError:
    shown = line[:200].decode(errors="replace")
    return InputError(f"{shown!r} cannot be indexed: it is not a whole triple. Mend or remove it.")


def _respell(spellings: list[bytes]) -> None:
    """Pass typed literals through a store, which turns `"01"^^xsd:int` into `"1"^^xsd:integer`."""
    typed = [place for place, term in enumerate(spellings) if term[0] == 34 and _is_typed(term)]
    for start in range(0, len(typed), 1 << 16):
        lines = [
            b"<a:%d> <a:> %b .\n" % (place, spellings[place])
            for place in typed[start : start + (1 << 16)]
        ]
        store = pyoxigraph.Store()
        store.load(b"".join(lines), pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
        text = store.dump(None, pyoxigraph.RdfFormat.N_QUADS)
        terms = _split_carefully(text or b"")
        for subject, literal in zip(terms[::3], terms[2::3], strict=True):
            spellings[int(subject[3:-1])] = literal


def _is_typed(term: bytes) -> bool:
    return term[-1] == 62 and b'"^^<http://www.w3.org/2001/XMLSchema#' in term


def _by_property(spellings: Strings, rows: Ids) -> Triples:
    properties, order = unpack(np.sort(pack(rows[:, 1], np.arange(len(rows)))))
    facts = {}
    for start, stop in pairwise([*firsts(properties).nonzero()[0].tolist(), len(rows)]):
        block = rows[order[start:stop]]
        facts[spellings[block[0, 1]][1:-1]] = unpack(distinct(pack(block[:, 0], block[:, 2])))
    return Triples(spellings, facts)
