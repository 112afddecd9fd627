"""Word forms: the parts of speech and lemmas that a word may have, and its stem."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import marisa_trie

DATA = Path(__file__).parent / "data"
_GUESSES = (
    ("ies", "y", ("plural",)),
    ("ss", "ss", ("noun",)),
    ("s", "", ("plural", "present")),
    ("ed", "", ("past", "participle", "noun")),
    ("ing", "", ("gerund", "noun")),
    ("ly", "ly", ("adverb", "noun")),
    ("", "", ("noun", "adjective")),
)
_LEMMA_ORDER = ("plural", "participle", "present", "past", "superlative", "noun", "verb", "gerund")
_DENIAL = re.compile(r"(?:un|non|in(?=act|val|compl|elig|suff|oper|corr))(.{4,})")
_DENIABLE = frozenset(["adjective", "participle"])
_SUFFIX = re.compile(
    r"(?<=...)(?:ational|ization|isation|ation|ition|ality|ator|ate|ment|ship|ance|ence|ant|ent"
    r"|ion|ous|ing|ial|ian|ist|ity|ive|age|ure|er|or|ee|al|ic|ed|e|y)$"
)


@lru_cache(maxsize=16384)
def known_forms(word: str) -> dict[str, str]:
    """The lemma for each part of speech that a dictionary word has; empty for any other word.

    >>> known_forms("ran")
    {'past': 'run'}
    """
    entries = sorted(_table().keys(word + " "), key=lambda entry: (-len(entry), entry))
    rows = [entry.split(" ") for entry in entries]
    return {row[1]: row[2] for row in rows if len(row) == 3 and row[0] == word}


def forms(word: str) -> dict[str, str]:
    """As `known_forms`, but guessing from its ending what an unknown word is."""
    if known := known_forms(word):
        return known
    ending, restored, tags = next(
        guess for guess in _GUESSES if word.endswith(guess[0]) and word != guess[0]
    )
    base = word.removesuffix(ending) + restored
    return {tag: word if tag == "noun" else base for tag in tags}


@lru_cache(maxsize=16384)
def lemma(word: str) -> str:
    """The likeliest lemma of a word, out of context."""
    readings = forms(word)
    if readings.get("verb") == word or readings.get("adjective") == word:
        return word
    return next((readings[tag] for tag in _LEMMA_ORDER if tag in readings), word)


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """A crude root that derived words share.

    >>> {stem(word) for word in ("directed", "director", "directions")}
    {'direct'}
    """
    root = _SUFFIX.sub("", lemma(word))
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


@cache
def word_table(name: str) -> dict[str, list[str]]:
    """A data file of `word<TAB>text` lines, with the texts given for each word."""
    table: dict[str, list[str]] = {}
    for line in (DATA / f"{name}.tsv").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            word, *texts = line.split("\t")
            table.setdefault(word, []).extend(texts)
    return table


def opposites(word: str) -> list[str]:
    """The lemmas that a word contradicts: those listed, and "paid" for "unpaid"."""
    denied = _DENIAL.fullmatch(word)
    plain = [denied[1]] if denied and not _DENIABLE.isdisjoint(known_forms(denied[1])) else []
    return [*_both_ways("opposites").get(word, ()), *plain]


def converses(word: str) -> list[str]:
    """The lemmas that say the same of two things in the other order: "report" for "manage"."""
    return _both_ways("converses").get(word, [])


@cache
def _both_ways(name: str) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for word, others in word_table(name).items():
        for other in others:
            table.setdefault(word, []).append(other)
            table.setdefault(other, []).append(word)
    return table


@cache
def _table() -> Any:
    return marisa_trie.Trie().mmap(str(DATA / "forms.marisa"))
