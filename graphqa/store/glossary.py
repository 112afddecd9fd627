"""The wording of a graph's schema: the words and sentence vectors of its steps and classes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Event

import numpy as np
from numpy.typing import NDArray

from graphqa.language.encoder import Floats, encode, encode_all
from graphqa.language.forms import known_forms, lemma, stem
from graphqa.language.tokens import name_words
from graphqa.store.interface import Classes, Steps

LABEL_WORDS = 4
_EMPTY_WORDS = frozenset(
    "a an the of in on at to by for from with as is was are has have had be and or this s".split()  # noqa: SIM905
)
_PREPOSITIONS = ("of", "to", "in", "for", "on", "at", "with", "from", "into")
_ARRAYS = ("word_vectors", "words", "label_rows", "gloss_rows", "vectors", "leads")


def label_words(label: str) -> list[str]:
    """The words that carry a label's meaning: "place" and "birth" in "place of birth"."""
    words = name_words(label)
    return list(dict.fromkeys([word for word in words if word not in _EMPTY_WORDS] or words))


def write_glossary(
    folder: Path,
    steps: Steps,
    classes: Classes,
    aliases: Sequence[Sequence[str]],
    singly: bool,
    stop: Event,
) -> None:
    """Encode every label, every word of one, and a gloss that sets each step in its context.

    `aliases` has the other labels of each step and then of each class.
    Texts encoded `singly` are remembered, which pays where the next glossary will share them.
    """
    labels = [*steps.labels, *classes.labels, ""]
    glosses = [_gloss(step, steps, classes) for step in range(len(steps.labels))]
    glosses += labels[len(glosses) :]
    lists = [label_words(label)[-LABEL_WORDS:] for label in labels]
    words = {word: row for row, word in enumerate(sorted({w for found in lists for w in found}))}
    lemmas = [lemma(word) for word in words]
    texts = {text: row for row, text in enumerate(dict.fromkeys(labels + glosses + lemmas))}
    table = np.full((len(labels), LABEL_WORDS), -1, np.int32)
    for row, found in enumerate(lists):
        table[row, : len(found)] = [words[word] for word in found]
    vectors = encode_all(list(texts), singly, stop)
    vectors[texts[""]] = 0
    arrays = (
        vectors[[texts[word] for word in lemmas]],
        table,
        np.array([texts[label] for label in labels], np.int32),
        np.array([texts[gloss] for gloss in glosses], np.int32),
        vectors,
        np.array([*map(_leads, steps.labels, steps.backwards), 0], np.float32),
    )
    for name, array in zip(_ARRAYS, arrays, strict=True):
        np.save(folder / f"glossary.{name}.npy", array)
    spellings = [(lemma(word), stem(word), bool(known_forms(word))) for word in words]
    (folder / "glossary.json").write_text(json.dumps(spellings), encoding="utf-8")
    named = defaultdict(list)
    for element, others in enumerate(aliases):
        for alias in others:
            named[" ".join(map(lemma, name_words(alias)))].append(element)
    (folder / "glossary.aliases.json").write_text(json.dumps(named), encoding="utf-8")


class Glossary:
    """A row for each element of the schema: the steps, then the classes, then a blank one (-1)."""

    def __init__(self, folder: Path) -> None:
        self._spellings = (folder / "glossary.json").read_bytes()
        self._aliases = (folder / "glossary.aliases.json").read_bytes()
        arrays = [np.asarray(np.load(folder / f"glossary.{a}.npy", mmap_mode="r")) for a in _ARRAYS]
        self._word_vectors, self.words, self._label_rows, self._gloss_rows = arrays[:4]
        self._vectors, self.leads = arrays[4:]
        self.word_shares = (1 / np.maximum((self.words >= 0).sum(axis=1), 1)).astype(np.float32)
        self.likeness = lru_cache(maxsize=4096)(self._likeness)

    @cached_property
    def lemmas(self) -> list[str]:
        """The lemma of each word that `words` numbers. A label's unused places there are -1."""
        return [word for word, _, _ in json.loads(self._spellings)]

    @cached_property
    def aliases(self) -> dict[str, list[int]]:
        """The elements that have each other label, which is given as its lemmas."""
        return dict(json.loads(self._aliases))

    def label_vectors(self, elements: NDArray[np.int32]) -> Floats:
        vectors: Floats = self._vectors.take(self._label_rows.take(elements), axis=0)
        return vectors

    def gloss_vectors(self, elements: NDArray[np.int32]) -> Floats:
        vectors: Floats = self._vectors.take(self._gloss_rows.take(elements), axis=0)
        return vectors

    def has_word(self, word: str) -> bool:
        """Whether some label holds the word, or one with its stem."""
        return stem(word) in self._roots[0]

    def holders(self, words: Iterable[str]) -> list[int]:
        """The schema's words that share a stem with one of these."""
        return [row for word in words for row in self._roots[0].get(stem(word), ())]

    def vector(self, word: str) -> Floats:
        """The sentence vector of a lemma. Those of the schema's own were made at load."""
        rows = (row for row in self._roots[0].get(stem(word), ()) if self.lemmas[row] == word)
        row = next(rows, None)
        return encode(word) if row is None else self._word_vectors[row]

    def _likeness(self, word: str) -> Floats:
        """How well a word matches each word of the schema, from 0 to 1, and then a 0 for -1."""
        base = lemma(word)
        cosines = np.vecdot(self._word_vectors, self.vector(base))  # `@` would wake BLAS's threads
        row = np.append(np.clip((cosines - 0.25) * 1.45, 0, 0.85), 0).astype(np.float32)
        stems, abbreviations = self._roots
        for length in range(3, len(base)):
            for other in abbreviations.get(base[:length], ()):
                row[other] = max(row[other], 0.8)
        for other in stems.get(stem(word), ()):
            same = self.lemmas[other] == base
            row[other] = 1 if same else min(0.95, max(0.6, row[other] + 0.3))
        return row

    @cached_property
    def _roots(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        stems, abbreviations = defaultdict(list), defaultdict(list)
        for row, (word, root, known) in enumerate(json.loads(self._spellings)):
            stems[root].append(row)
            if not known:
                abbreviations[word].append(row)
        return dict(stems), dict(abbreviations)


def _gloss(step: int, steps: Steps, classes: Classes) -> str:
    """The step's label after that of its class, "person place of birth", and then its comment."""
    if steps.backwards[step] and not steps.backwards[step ^ 1]:
        step ^= 1
    source = steps.targets[step ^ 1]
    subject = classes.labels[source] if source >= 0 else ""
    return f"{subject} {steps.labels[step]} {steps.comments[step][:120]}".strip()


def _leads(label: str, backwards: bool) -> int:
    """1 if a step arrives at the doer or the role ("manager"), -1 if it leaves it ("manages")."""
    words = name_words(label) or [""]
    readings = known_forms(words[0])
    verbal = "present" in readings or "past" in readings
    verbal &= words[0] != "has" and not words[0].endswith(("ers", "ors", "nts"))
    leaves = words[-1] != "by" and (verbal or words[-1] in _PREPOSITIONS)
    return -1 if leaves != bool(backwards) else 1
