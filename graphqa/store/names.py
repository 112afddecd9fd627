"""The index of names: whole names in a trie, and the names that hold each word.

Entries are numbered from the best-connected term down, so that the head of any list of entries,
or of any intersection of lists, is its likeliest part.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import count
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from graphqa.language.tokens import name_words
from graphqa.store.arrays import pack, unpack

LONGEST_NAME = 14
"""Words. Longer text is a description, which nobody types whole."""
_SMALL_WORDS = frozenset(["the", "of", "and", "for", "in", "on", "at", "de", "a"])
_QUALIFIER = re.compile(r"\s\(|, |: ")
_ACRONYMS = 30_000
_SCANNED = 4096
_ARRAYS = ("entries", "by_name", "name_starts", "by_word", "word_starts")


class Source(IntEnum):
    """Where a spelling comes from."""

    NAME = 0
    ALIAS = 1
    VALUE = 2
    SHORT = 3
    """A name less its article or qualifier: "Titanic" for "Titanic (1997 film)"."""
    ACRONYM = 4


class Entry(NamedTuple):
    """One spelling of one term."""

    term: int
    source: int
    name: str


def write_names(
    folder: Path, entries: Iterable[tuple[int, str, Source]], degrees: NDArray[Any]
) -> None:
    """Index the given (term, text, source) entries, and the short forms that they imply."""
    terms, texts, sources = array("i"), [], []
    for term, text, source in entries:
        terms.append(term)
        texts.append(text)
        sources.append(source)
    ranks = _ranks(-degrees[np.asarray(terms)].astype(np.int64))
    found, names, words = array("i"), _Keys(), _Keys()
    for at, prominent in enumerate((ranks < _ACRONYMS).tolist()):
        for name, source in _spellings(texts[at], sources[at], prominent):
            held = set(name.split(" ")) if source < Source.SHORT else ()
            words.extend(held)
            names.append(name)
            found.extend((at, source, len(held)))
    del texts
    places, kinds, sizes = np.asarray(found).reshape(-1, 3).T
    numbers = _ranks(ranks[places])
    (name_trie, name_ids), (word_trie, word_ids) = names.finish(), words.finish()
    rows = np.empty((len(numbers), 3), np.int32)
    rows[numbers] = np.column_stack([np.asarray(terms)[places], kinds, name_ids])
    arrays: tuple[np.ndarray, ...] = (
        rows,
        *_group(name_ids, numbers, len(name_trie)),
        *_group(word_ids, numbers.repeat(sizes), len(word_trie)),
    )
    for label, column in zip(_ARRAYS, arrays, strict=True):
        np.save(folder / f"names.{label}.npy", column)
    name_trie.save(str(folder / "names.whole.marisa"))
    word_trie.save(str(folder / "names.words.marisa"))


class Names:
    """Looks up terms by their folded names, as `name_words` spells them."""

    def __init__(self, folder: Path) -> None:
        self._names = marisa_trie.Trie().mmap(str(folder / "names.whole.marisa"))
        self._words = marisa_trie.Trie().mmap(str(folder / "names.words.marisa"))
        self._entries, self._by_name, self._name_starts, self._by_word, self._word_starts = (
            np.asarray(np.load(folder / f"names.{label}.npy", mmap_mode="r")) for label in _ARRAYS
        )

    def exactly(self, name: str, limit: int) -> list[Entry]:
        """The best-connected terms with just this name."""
        key = self._names.get(name)
        if key is None:
            return []
        found = self._by_name[self._name_starts[key] : self._name_starts[key + 1]][:limit]
        return [Entry(term, source, name) for term, source, _ in self._entries[found].tolist()]

    def holding(self, words: Sequence[str], limit: int) -> list[Entry]:
        """The best-connected terms with a name that holds all these words."""
        lists = sorted(map(self._holders, words), key=len)
        found = lists[0][:_SCANNED]
        for other in lists[1:]:
            if not len(found):
                break
            found = found[other.take(other.searchsorted(found), mode="clip") == found]
        rows = self._entries[found[:limit]].tolist()
        return [Entry(term, source, self._names.restore_key(key)) for term, source, key in rows]

    def frequency(self, word: str) -> int:
        """How many names hold the word."""
        return len(self._holders(word))

    def corrections(self, word: str) -> list[str]:
        """Words of names that this one may be a typo for, commonest first. Codes have none."""
        if len(word) < 4 or not word.isalpha():
            return []
        found = {near for near in edits(word) if near in self._words}
        if not found and len(word) >= 7:
            letters, near = set(word), edits(word)
            found = {
                other
                for other in self._words.iterkeys(word[:3])
                if abs(len(other) - len(word)) <= 2
                and len(letters.symmetric_difference(other)) <= 2
                and not near.isdisjoint(edits(other))
            }
        return sorted(found - {word}, key=lambda other: (-self.frequency(other), other))[:3]

    def completions(self, prefix: str, limit: int) -> list[Entry]:
        """The best-connected terms whose names begin with `prefix`."""
        found = zip(self._names.iteritems(prefix), range(_SCANNED), strict=False)
        firsts = sorted((self._by_name[self._name_starts[key]], name) for (name, key), _ in found)
        return [self.exactly(name, 1)[0] for _, name in firsts[:limit]]

    def _holders(self, word: str) -> NDArray[np.int32]:
        key = self._words.get(word)
        if key is None:
            return self._by_word[:0]
        return self._by_word[self._word_starts[key] : self._word_starts[key + 1]]


def edits(word: str) -> set[str]:
    """Every spelling one deletion, swap, change or insertion away."""
    splits = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return {
        *(head + tail[1:] for head, tail in splits),
        *(head + tail[1:2] + tail[:1] + tail[2:] for head, tail in splits),
        *(
            head + c + tail[cut:]
            for head, tail in splits
            for c in ascii_lowercase
            for cut in (0, 1)
        ),
    }


def _spellings(text: str, source: Source, prominent: bool) -> Iterator[tuple[str, Source]]:
    words = name_words(text)
    if not 0 < len(words) <= LONGEST_NAME:
        return
    yield " ".join(words), source
    if source == Source.VALUE:
        return
    qualifier = _QUALIFIER.search(text)
    short = name_words(text[: qualifier.start()]) if qualifier else words
    if qualifier and short and short != words:
        yield " ".join(short), Source.SHORT
    if len(short) > 1 and short[0] == "the":
        yield " ".join(short[1:]), Source.SHORT
    if prominent and source == Source.NAME:
        initials = "".join(word[0] for word in short if word not in _SMALL_WORDS)
        if 2 <= len(initials) <= 6 and initials.isalpha():
            yield initials, Source.ACRONYM


class _Keys:
    """A long run of texts, kept as numbers, that ends as a trie and the key of each in it."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._run = array("i")

    def append(self, text: str) -> None:
        self._run.append(self._numbers[text])

    def extend(self, texts: Iterable[str]) -> None:
        self._run.extend(map(self._numbers.__getitem__, texts))

    def finish(self) -> tuple[Any, NDArray[np.int32]]:
        trie = marisa_trie.Trie(iter(self._numbers))
        keys = np.fromiter(map(trie.key_id, self._numbers), np.int32, len(self._numbers))
        self._numbers.clear()
        return trie, keys[np.asarray(self._run)]


def _group(
    keys: NDArray[np.int32], values: NDArray[np.int32], size: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    starts = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=size))])
    return unpack(np.sort(pack(keys, values)))[1], starts


def _ranks(keys: NDArray[Any]) -> NDArray[np.int32]:
    """The place of each key in a stable sort."""
    ranks = np.empty(len(keys), np.int32)
    ranks[keys.argsort(kind="stable")] = np.arange(len(keys))
    return ranks
