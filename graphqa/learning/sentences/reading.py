"""Read sentences against a graph: link, parse, and tally each edge between two arguments."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import combinations

from graphqa.ccg.lexicon import Lexicon
from graphqa.language.quantities import find_values
from graphqa.language.tokens import Token, tokenize
from graphqa.language.values import Span, Value
from graphqa.learning.sentences.clauses import CALLED, Clause, is_conditional, pieces, read_clauses
from graphqa.learning.sentences.corpus import Sentence
from graphqa.learning.sentences.facts import Facts
from graphqa.learning.sentences.linking import given_names, link_names, named
from graphqa.learning.sentences.tally import Statement, Tally, Usage, digest
from graphqa.learning.wordings import Predicate

_MOST_PARTS = 10
_ROLES = {"arg1": 0, "arg2": 1}


class Fate(StrEnum):
    """What became of a sentence, from best to worst. It has the best fate of any of its clauses."""

    USABLE = "usable"
    UNRELATED = "about things that the graph does not relate"
    UNASSERTED = "negated or hypothetical"
    UNPARSED = "with no clause that joins two things"
    UNLINKED = "naming too few things in the graph"


def tally_sentences(
    sentences: Iterable[Sentence], facts: Facts, lexicon: Lexicon, today: datetime.date, seed: int
) -> Tally:
    """The tally of a few sentences. `seed` decides which statements a sample will keep."""
    reader = _Reader(facts, lexicon, today, seed)
    for sentence in sentences:
        tokens = tokenize(sentence.text)
        conditional = is_conditional(tokens)
        fates = {f for piece in pieces(tokens) for f in reader.read(piece, sentence, conditional)}
        fate = next((fate for fate in Fate if fate in fates), Fate.UNPARSED)
        reader.tally.fates[fate.value] += 1
    return reader.tally


class _Reader:
    def __init__(self, facts: Facts, lexicon: Lexicon, today: datetime.date, seed: int) -> None:
        self._facts, self._lexicon, self._today, self._seed = facts, lexicon, today, seed
        self.tally = Tally()

    def read(self, tokens: Sequence[Token], sentence: Sentence, conditional: bool) -> list[Fate]:
        store = self._facts.store
        values = find_values(tokens, self._today)
        given = given_names(tokens, sentence.links, store)
        names = link_names(tokens, values, given, store, self._lexicon)
        described = any(token.word in ("a", "an") for token in tokens)
        if not names or len(names) + len(values) + described < 2:
            return [Fate.UNLINKED]
        if conditional:
            return [Fate.UNASSERTED]
        valued = {(value.start, value.end): value for value in values if not value.ordinal}
        fates = []
        for clause in read_clauses(tokens, list(names), values, self._lexicon):
            terms = [
                named(part.text, store, False) if part.role == CALLED else names.get(part.span, ())
                for part in clause.parts
            ]
            known = [at for at, p in enumerate(clause.parts) if terms[at] or p.span in valued]
            known.sort(key=lambda at: (not terms[at], _ROLES.get(clause.parts[at].role, 2), at))
            for near, far in combinations(known[:_MOST_PARTS], 2):
                one, other = clause.parts[near], clause.parts[far]
                if terms[near] and one.role != other.role and terms[near] != terms[far]:
                    fates.append(self._edge(clause, (near, far), terms, valued))
        return fates

    def _edge(
        self,
        clause: Clause,
        ends: tuple[int, int],
        terms: list[tuple[int, ...]],
        values: Mapping[Span, Value],
    ) -> Fate:
        if not clause.asserted:
            return Fate.UNASSERTED
        facts, (near, far), chosen = self._facts, ends, list(terms)
        if terms[far]:
            start, end, paths = facts.between(terms[near], terms[far])
            far_type = "kind" if clause.parts[far].role == CALLED else facts.type_of(end)
            chosen[far] = (end,)
            pair = digest(*sorted([start, end])) << 1 | (start > end)
        else:
            value = values[clause.parts[far].span]
            start, paths = facts.to_value(terms[near], value)
            far_type = "date" if value.period else "number"
            pair = digest(start, value.period.start[:4] if value.period else value.number) << 1
        chosen[near] = (start,)
        roles = clause.parts[near].role, clause.parts[far].role
        predicate = Predicate(clause.word, *roles, facts.type_of(start), far_type)
        usage = Usage(1, {path: 1 / len(paths) for path in paths}, {pair})
        self.tally.usages.setdefault(predicate, Usage()).add(usage)
        if not paths:
            return Fate.UNRELATED
        key = digest(self._seed, clause.word, roles, pair)
        self.tally.statements[key] = Statement(predicate, clause, ends, tuple(chosen), tuple(paths))
        return Fate.USABLE
