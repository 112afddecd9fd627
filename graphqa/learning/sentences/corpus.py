"""Stream the sentences of a file: plain text, or JSON Lines with the entities linked."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from graphqa.errors import InputError
from graphqa.files import cause
from graphqa.store.loading.faults import Fault
from graphqa.store.loading.streams import Meter, as_file, file_blocks

MOST_CHARACTERS = 1_000_000
"""In a line."""
_LONGEST_SENTENCE = 2000
"""Text that runs on for longer with no full stop is cut at the end of a line."""
_WRAPPED = 60
"""A line that is shorter was not wrapped for its length."""
_COMPRESSIONS = (".gz", ".bz2", ".xz")
_RECORD = re.compile(r'\s*\{\s*"')
_SHAPE = 'Each line is {"text": …, "mentions": [{"start": …, "end": …, "iri": …}]}.'
_STOP = re.compile(r"""(?<![.!?])[.!?]+["'”’)\]]*\s+(?=["'“‘(\[]*(\w))""")
_SHORT = re.compile(
    r"(?<![^\W_])(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Rev|Capt|Col|Lt|No|vs|e\.g|i\.e)$"
)
_ITEM = re.compile(r"\s*(?:[-*•]|#+|\d+[.)])\s+")


class Link(NamedTuple):
    """Characters `start` up to `end` name the entity `iri`."""

    start: int
    end: int
    iri: str


class Sentence(NamedTuple):
    text: str
    links: tuple[Link, ...] = ()


def read_sentences(path: Path, meter: Meter | None = None) -> Iterator[Sentence]:
    """The sentences of a file, which may be compressed. Its first line tells its format."""
    try:
        lines = _lines(path, meter)
        first = next((line for line in lines if line[1].strip()), None)
        if first is None:
            raise InputError(f"{path}: there are no sentences in it.")
        if _RECORD.match(first[1]) or not {".json", ".jsonl"}.isdisjoint(path.suffixes):
            for number, line in chain([first], lines):
                yield from _records(line, f"{path}, line {number}")
        else:
            yield from map(Sentence, _prose(line for _, line in chain([first], lines)))
    except OSError as error:
        raise InputError(f"{path}: {cause(error)}. Name a file of sentences.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8. Save it as UTF-8 text.") from error
    except Fault as fault:
        raise InputError(f"{path}: {fault}.") from fault


def split_sentences(text: str) -> list[str]:
    """Cut a paragraph at its full stops, but not after an initial or a title.

    >>> split_sentences("Dr. Who met J. Doe. They left.")
    ['Dr. Who met J. Doe.', 'They left.']
    """
    sentences, start, cased = [], 0, not text.islower()
    for stop in _STOP.finditer(text):
        short = _SHORT.search(text, max(stop.start() - 4, 0), stop.start())
        if not (stop[0][0] == "." and (short or (cased and stop[1].islower()))):
            sentences.append(text[start : stop.end()].strip())
            start = stop.end()
    return [*sentences, text[start:].strip()]


def _lines(path: Path, meter: Meter | None) -> Iterator[tuple[int, str]]:
    compression = path.suffix.lower() if path.suffix.lower() in _COMPRESSIONS else ""
    text = io.TextIOWrapper(as_file(file_blocks(path, compression, meter)), encoding="utf-8-sig")
    for number, line in enumerate(iter(lambda: text.readline(MOST_CHARACTERS + 1), ""), 1):
        if "\0" in line:
            raise InputError(f"{path}: this is not a text file. Save it as UTF-8 text.")
        if len(line) > MOST_CHARACTERS:
            raise InputError(
                f"{path}, line {number}: it has over {MOST_CHARACTERS:,} characters. Break it up."
            )
        yield number, line


def _prose(lines: Iterable[str]) -> Iterator[str]:
    """A sentence may be wrapped over lines, but ends at a blank line, a heading or a list item."""
    rest = ""
    for line in lines:
        item = _ITEM.match(line)
        if rest and (item or not line.strip() or _is_whole(rest, line)):
            yield rest
            rest = ""
        *whole, rest = split_sentences(" ".join([rest, *line[item.end() if item else 0 :].split()]))
        yield from whole
        if rest and line.startswith("#"):
            yield rest
            rest = ""
    if rest:
        yield rest


def _is_whole(text: str, following: str) -> bool:
    """Whether a line's end is that of a sentence, though no stop was found there."""
    last = text.rpartition(" ")[2]
    closed = not last.islower() and last[-1] != "," and not _SHORT.search(last.removesuffix("."))
    return len(text) > _LONGEST_SENTENCE or (
        closed and following[0].isupper() and len(text) < _WRAPPED
    )


def _records(line: str, place: str) -> Iterator[Sentence]:
    """A record with no mentions is plain text, and may be a whole document."""
    if not line.strip():
        return
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: this is not JSON. {_SHAPE}") from error
    if not isinstance(record, dict) or not isinstance(text := record.get("text"), str):
        raise InputError(f'{place}: there is no "text". {_SHAPE}')
    text = text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair.
    mentions = record.get("mentions")
    if mentions is None:
        yield from map(Sentence, _prose(text.splitlines()))
    elif isinstance(mentions, list):
        yield Sentence(text, tuple([_link(mention, text, place) for mention in mentions]))
    else:
        raise InputError(f'{place}: "mentions" is not a list. {_SHAPE}')


def _link(mention: Any, text: str, place: str) -> Link:
    match mention:
        case {"start": int(start), "end": int(end), "iri": str(iri)}:
            if 0 <= start < end <= len(text):
                return Link(start, end, iri)
            raise InputError(
                f"{place}: a mention runs from {start} to {end}, in a text of {len(text)} "
                "characters. Count characters from 0, and end after the last."
            )
    raise InputError(f"{place}: a mention lacks a whole start, a whole end or an iri. {_SHAPE}")
