"""How the words of one question bear on the words of a schema."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from graphqa.ccg.lexicon import Lexicon
from graphqa.ccg.logic import Word
from graphqa.graphs.query import Path
from graphqa.grounding.bearings import Bearings
from graphqa.grounding.mentions import Mention
from graphqa.grounding.weights import PRIORS, Cues, Evidence, Ints, Weights
from graphqa.grounding.word_kinds import word_kinds
from graphqa.language.encoder import DIMENSIONS, Floats, encode
from graphqa.language.forms import converses, known_forms, lemma, opposites, word_table
from graphqa.language.tokens import Token
from graphqa.language.values import Value
from graphqa.store.glossary import Glossary

_ASKED = {"who": "person", "where": "location", "when": "date"}
_SLIGHT = ("", "light word", "unit", "disjunction")
_OVERRULED = 0.3
"""What is left of a word's own likenesses once a vocabulary says what it means."""
_GENERIC = ("date", "year", "day", "time")
"""Sentence vectors put these near "born" and "old", but a hire date is no birthday."""
_RELATED, _ALIAS = 0.85, 0.9
_UNSPECIFIC = frozenset(word_table("roles")["unspecific"])
_IMPORTANCE = {
    "name": 2.5, "value": 2.5, "noun": 1.8, "verb": 1.0, "noun or verb": 1.4,
    "adjective": 1.2, "superlative": 2.5, "light word": 0.3, "adverb": 0.4, "unit": 0.8,
    "negation": 1.5, "disjunction": 1.5,
}  # fmt: skip
PRIORS.update({f"explains a {kind}": weight for kind, weight in _IMPORTANCE.items()})


class Synonyms(NamedTuple):
    """What a vocabulary says that the tokens of a question name."""

    elements: Mapping[int, Sequence[int]]
    """For a token, steps and classes as the glossary numbers them."""
    paraphrases: Sequence[tuple[int, Path]]
    """Sets of tokens, each with a path."""


def mask_of(words: Iterable[Word]) -> int:
    """The tokens of some words, as a bit set."""
    mask = 0
    for word in words:
        mask |= (1 << word.end) - (1 << word.start)
    return mask


class Wording:
    """A question's likeness to each schema word, its sentence vector and its lexical cues."""

    def __init__(
        self,
        tokens: Sequence[Token],
        values: Sequence[Value],
        topic: Mention | None,
        glossary: Glossary,
        lexicon: Lexicon,
        weights: Weights,
        synonyms: Synonyms,
    ) -> None:
        """`topic` is the likeliest mention."""
        self.paraphrases = synonyms.paraphrases
        self._tokens, self._glossary, self._weights = tokens, glossary, weights
        self.kinds = word_kinds(tokens, values, lexicon)
        self.lemmas = [
            lemma(token.word) if kind else token.word
            for token, kind in zip(tokens, self.kinds, strict=True)
        ]
        self.content = sum(1 << at for at, kind in enumerate(self.kinds) if kind not in _SLIGHT)
        self.negations = sum(1 << at for at, kind in enumerate(self.kinds) if kind == "negation")
        self.disjunctions = sum(1 << at for at, token in enumerate(tokens) if token.word == "or")
        self.scales = sum(
            1 << at for at, token in enumerate(tokens) if self.kinds[at] and _is_scale(token.word)
        )
        """The adjectives that say which quantity they grade: "warm", but not "large"."""
        self._counted = [at for at, kind in enumerate(self.kinds) if kind]
        self._names = tuple(f"explains a {self.kinds[at]}" for at in self._counted)
        self._names += tuple(f'explains "{self.lemmas[at]}"' for at in self._counted)
        self.importance = np.zeros(len(tokens), np.float32)
        for at, name in zip(self._counted * 2, self._names, strict=True):
            self.importance[at] += weights.named.get(name, 0.0)
        table = np.zeros((2 + len(tokens), len(glossary.lemmas) + 1), np.float32)
        contraries, conversed, self._rows = table[0], table[1], table[2:]
        self._opposed: list[list[int]] = []
        vectors = np.zeros((len(tokens), DIMENSIONS), np.float32)
        generic = glossary.holders(_GENERIC)
        inside = range(*topic.span) if topic else range(0)
        sure = weights.large and topic is not None and topic.score > 0
        for at, token in enumerate(tokens):
            kind = self.kinds[at]
            if (
                kind
                and kind not in ("value", "negation", "disjunction")
                and (
                    glossary.has_word(token.word) or not (at in inside and (sure or kind == "name"))
                )
            ):
                self._rows[at] = glossary.likeness(token.word)
                vectors[at] = glossary.vector(self.lemmas[at])
                if kind != "noun" and self.lemmas[at] not in _GENERIC:
                    self._rows[at, generic] *= _OVERRULED
            elif token.word in _ASKED:
                vectors[at] = encode(_ASKED[token.word])
            bases = {self.lemmas[at], *(known_forms(token.word).values() if kind else ())}
            keys = [token.word, *bases, *_pairs(self.lemmas, at)]
            related = glossary.holders(
                w for key in keys for w in word_table("related").get(key, ())
            )
            conversed[glossary.holders(w for base in bases for w in converses(base))] = 1
            if related:
                self._rows[at, related] = np.maximum(self._rows[at, related], _RELATED)
            contrary = glossary.holders(w for base in bases for w in opposites(base))
            self._opposed.append(contrary)
            self._rows[at, contrary] = 0
            contraries[contrary] = 1
            if kind and at in synonyms.elements:
                self._rows[at] *= _OVERRULED
                vectors[at] = 0
                self._rows[at, glossary.words[list(synonyms.elements[at])]] = 1
        for start, end in combinations(range(len(tokens) + 1), 2) if glossary.aliases else ():
            if elements := glossary.aliases.get(" ".join(self.lemmas[start:end])):
                places = slice(start, end), glossary.words[elements].ravel()
                self._rows[places] = np.maximum(self._rows[places], _ALIAS)
        self._rows[:, -1] = 0
        table[:2] *= self._rows.max(axis=0, initial=0) <= 0.9
        self.vector = encode(_sentence(tokens, inside))
        views = np.array([self.vector, self.vector @ weights.projection])
        self.bearings = Bearings(glossary, np.ascontiguousarray(table.T), vectors, views)
        self._best: dict[int, Floats] = {}
        self._masks: dict[int, Floats] = {}
        self._cues: dict[int, Cues] = {}
        self._lexical: dict[Cues, Floats] = {}

    def tokens(self, mask: int) -> Floats:
        """A bit set of tokens as a row of ones and zeros."""
        if mask not in self._masks:
            bits = [mask >> at & 1 for at in range(len(self.kinds))]
            self._masks[mask] = np.array(bits, np.float32)
        return self._masks[mask]

    def opposing(self, element: int) -> int:
        """The tokens whose opposite is in an element's label."""
        words = set(self._glossary.words[element].tolist())
        return sum(1 << at for at, rows in enumerate(self._opposed) if not words.isdisjoint(rows))

    def supported(self, elements: Ints, masks: tuple[int, ...]) -> Floats:
        """How much of each element's label each set of tokens accounts for, on a first axis."""
        for mask in masks:
            if mask not in self._best:
                rows = [at for at in range(len(self.kinds)) if mask >> at & 1]
                self._best[mask] = self._rows[rows].max(axis=0, initial=0)
        words = self._glossary.words.take(elements, axis=0)
        found = np.array([self._best[mask] for mask in masks]).take(words, axis=1)
        sums = (found.reshape(-1, len(_ONES)) @ _ONES).reshape(found.shape[:-1])
        share: Floats = sums * self._glossary.word_shares.take(elements)
        return share

    def headed(self, elements: Ints, at: int) -> Floats:
        """Whether each label ends in the very word of a token: a "maintenance check" is a check."""
        heads = self._weights.targets.heads.take(elements)
        return np.asarray(self._rows[at].take(heads) == 1, np.float32)

    def text(self, word: Word) -> str:
        """A word as it was typed."""
        tokens = self._tokens[word.start : word.end]
        gaps = [0, *(after.start - before.end for before, after in pairwise(tokens))]
        return "".join(" " * gap + token.text for gap, token in zip(gaps, tokens, strict=True))

    def familiarity(self, at: int) -> float:
        """A token's likeness to the nearest label, or 1 if it was learned for this graph."""
        return 1.0 if self._weights.has_learned(self.lemmas[at]) else float(self._rows[at].max())

    def is_plural(self, word: Word) -> bool:
        return self._tokens[word.end - 1].word != word.lemma

    def cues(self, hidden: int) -> Cues:
        """The question's lemmas and their pairs, with `hidden` tokens standing for any name."""
        if hidden not in self._cues:
            words = ["_" if hidden >> at & 1 else word for at, word in enumerate(self.lemmas)]
            words = [word for word in words if word[0].isalnum() or word == "_"]
            pairs = [f"{one} {two}" for one, two in pairwise(words) if one != two]
            self._cues[hidden] = tuple(dict.fromkeys([*words, *pairs, "_"]))
        return self._cues[hidden]

    def lexical(self, cues: Cues, elements: Ints) -> Floats:
        """The weight of pairing these cues with each element."""
        targets = self._weights.targets.of_element.take(elements, axis=0)
        scores: Floats = self._for_cues(cues).take(targets) @ _TARGET_ONES
        return scores

    def pairing(self, cues: Cues, element: int) -> float:
        weights = self._for_cues(cues).data
        return sum([weights[target] for target in self._weights.targets.of_element[element].data])

    def _for_cues(self, cues: Cues) -> Floats:
        if cues not in self._lexical:
            self._lexical[cues] = self._weights.for_cues(cues)
        return self._lexical[cues]

    def evidence(self, cover: Floats) -> Evidence:
        """The features behind `cover @ importance`."""
        return Evidence(self._names, cover[self._counted * 2])


_ONES = np.ones(4, np.float32)
_TARGET_ONES = np.ones(5, np.float32)


def _is_scale(word: str) -> bool:
    forms = known_forms(word)
    base = forms.get("superlative") or forms.get("comparative") or forms.get("adjective")
    return base is not None and _UNSPECIFIC.isdisjoint([base, word])


def _pairs(lemmas: Sequence[str], at: int) -> list[str]:
    """The two-word phrases that a word is part of, passing over articles."""
    words = [(n, word) for n, word in enumerate(lemmas) if word not in ("a", "an", "the")]
    return [f"{one} {two}" for (m, one), (n, two) in pairwise(words) if at in (m, n)]


def _sentence(tokens: Sequence[Token], topic: range) -> str:
    """The question without its topic, whose own meaning would drown that of the relation."""
    words = [token.word for at, token in enumerate(tokens) if at not in topic[1:]]
    if topic:
        words[topic[0]] = "x"
    return " ".join(word for word in words if word[0].isalnum() or word == "'s")
