"""Names read from IRIs, for things that have no other: `Blade_Runner`, but not `m.0bw1mly`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np

from graphqa.store.arrays import sample
from graphqa.store.indexing.labels import split_humps
from graphqa.store.indexing.roles import Roles
from graphqa.store.indexing.triples import Ids, Mask, Triples

_NAMESPACE = re.compile(r"<(?:[^/#]*//[^/#]*/(?:[^/#]*[/#])?|[^#]*#|[^/]*:)?")
_WORD = re.compile(r"[^\W\d_]{2}")
_ID = re.compile(
    r"[^\W\d_]\d|\d(?!(?:st|nd|rd|th|s)(?![^\W_]))[^\W\d_]"  # letters against digits: Q42, 0bw1
    r"|="  # a row's key
    r"|^[^\W\d_]+[-_.:/]\d+$"  # a word and a serial number
    r"|^[^\W\d_]\.[a-z\d_]+$"  # a one-letter namespace
)
_CODE = re.compile(
    r"(?=.{3,24}$)(?=.*\d)(?=.*[A-Z])[A-Z\d]+(?:[-_.][A-Z\d]+)*"
    r"|[A-Za-z][a-z]{2,}(?:[-_]?[A-Z][a-z]+)*[-_]?\d{1,9}"
    r"|\+\d[-\d]{6,}"
)
_FALSE_HUMP = re.compile(r"(?<=\bMc) |(?<=^[a-z]) ")
_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|pdf|html?|php|aspx?)$", re.IGNORECASE)
_JUDGED = 200
_ENOUGH = 10
"""How many IRIs it takes to show a custom."""


def names_from_iris(
    triples: Triples, terms: Ids, roles: Roles, named: Mask
) -> Iterator[tuple[int, str]]:
    """Names for those of `terms`, all IRIs, that read as words.

    A namespace is judged as a whole. Where nearly all of it is words, so are "1984" and "AC/DC";
    where nearly none is, a run of letters is a coincidence. Only where its IRIs are titles do they
    add anything to the terms that are already `named`.
    """
    for namespace, members in _namespaces(triples, terms):
        judged = [s[len(namespace) : -1] for s in triples.spellings.take(sample(members, _JUDGED))]
        share = sum(_is_wordy(_last(segment)) for segment in judged) / len(judged)
        if share < 0.1 and len(members) >= _JUDGED:
            continue
        flat = sum("/" in segment for segment in judged) <= len(judged) / 10
        spaced = sum("_" in segment for segment in judged) > len(judged) / 4
        titles = flat and spaced and share >= 0.8 and len(members) >= _ENOUGH
        if not titles:
            members = members[~named[members]]
        for term, spelling in zip(members.tolist(), triples.spellings.take(members), strict=True):
            segment = spelling[len(namespace) : -1]
            if not titles:
                segment = _last(segment)
                is_page = roles.pages[term] or (not roles.subjects[term] and _FILE.search(segment))
                if is_page or not _is_wordy(segment):
                    continue
            if name := _words(segment, spaced):
                yield term, name


def codes_from_iris(triples: Triples, wanted: Mask) -> Iterator[tuple[int, str]]:
    """Those IRIs that end in what people would type as a code: `AB-1042`, `order_17`, not `x1`."""
    terms = np.flatnonzero(wanted).astype(np.int32)
    for _, members in _namespaces(triples, terms):
        if not any(map(_code, triples.spellings.take(sample(members, _JUDGED)))):
            continue
        for term, spelling in zip(members.tolist(), triples.spellings.take(members), strict=True):
            if code := _code(spelling):
                yield term, code


def _code(spelling: str) -> str:
    segment = _last(spelling[1:-1].removeprefix("tel:"))
    return segment.replace("_", " ") if _CODE.fullmatch(segment) else ""


def _namespaces(triples: Triples, terms: Ids) -> Iterator[tuple[str, Ids]]:
    """Group IRIs by their host and first folder. Sorted IRIs with one prefix are a run."""
    loose: defaultdict[str, list[int]] = defaultdict(list)
    place = 0
    while place < len(terms):
        match = _NAMESPACE.match(triples.spellings[terms[place]])
        namespace = match[0] if match else "<"
        if namespace.count("/") > 3 or namespace.endswith("#"):
            stop = int(terms.searchsorted(np.int32(triples.starting(namespace).stop)))
            yield namespace, terms[place:stop]
            place = stop
        else:
            loose[namespace].append(place)
            place += 1
    for namespace, places in loose.items():
        yield namespace, terms[places]


def _last(segment: str) -> str:
    """The last part of a path, less a fragment such as `#this` that only points into it."""
    path = re.sub(r"#(?:this|me|id|it|i)$", "", segment).rstrip("/#")
    return path[max(path.rfind("/"), path.rfind("#")) + 1 :]


def _is_wordy(segment: str) -> bool:
    text = unquote(segment)
    return bool(_WORD.search(text)) and not _ID.search(text)


def _words(segment: str, spaced: bool) -> str:
    """Only where underscores are not the custom do humps and hyphens part words: "McCoy" stays."""
    text = unquote(segment)
    if not spaced and "_" not in text and " " not in text:
        text = " ".join(_FALSE_HUMP.sub("", split_humps(part)) for part in text.split("-"))
    return " ".join(text.replace("_", " ").split())
