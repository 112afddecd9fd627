"""Hide one argument of a statement to make a question, with answers that stand in for gold."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from graphqa.evaluation.questions import Question
from graphqa.graphs.query import Among, Path, Related, Step, reverse
from graphqa.learning.sentences.alignment import chances
from graphqa.learning.sentences.clauses import CALLED, Part
from graphqa.learning.sentences.facts import Facts, terms_of
from graphqa.learning.sentences.interrogatives import interrogative, name_nouns, pronoun
from graphqa.learning.sentences.phrasing import phrase
from graphqa.learning.sentences.tally import Statement, Tally
from graphqa.store.interface import Entity, Kind, Terms

_MOST_ANSWERS = 40
_TIGHTNESS = 0.3
"""The power of its number of answers by which a path's chance is divided."""
_RIVALS = 0.6
"""The least chance of a path that stands in for gold, as a share of the predicate's best."""
_EVENNESS = 0.7
"""A wording's share of the questions grows as this power of its number of statements."""
_ASIDES = 0.3
"""How often a question keeps a phrase that has no bearing on its answer."""
_IN_PLACE = 0.4
"""How often "what college did she go to" becomes "where did she go to college"."""
_FULL_NAMES = 0.7
_NARROWED = 0.7
"""How often a question with several answers is also asked with another argument of its mediator."""


class Gap(NamedTuple):
    """A statement with one end hidden, and the grounding that stands in for gold."""

    statement: Statement
    shown: int
    hidden: int
    path: Path
    answers: Terms

    def term(self, at: int) -> int:
        """What a part names. For a value, an answer will do."""
        return (self.statement.terms[at] or self.answers.tolist())[0]


def hidden_questions(tally: Tally, facts: Facts, most: int, seed: int) -> list[Question]:
    """Up to `most` questions. Those of a wording seen only once with its relation come last."""
    random = Random(seed)
    groups: dict[tuple[str, Path], dict[str, Question]] = defaultdict(dict)
    sizes: Counter[tuple[str, Path]] = Counter()
    for _, statement in sorted(tally.statements.items()):
        usage = tally.usages.get(statement.predicate)
        for gap in gaps(statement, chances(usage) if usage else {}, facts):
            wording = statement.predicate.word, gap.path
            sizes[wording] += 1
            groups[wording] |= {q.text: q for q in questions_of(gap, facts, random)}
    ranked = [
        (place / (sizes[wording] - 0.9) ** _EVENNESS, question)
        for wording, group in groups.items()
        for place, question in enumerate(group.values(), 1)
    ]
    return [question for _, question in sorted(ranked, key=lambda pair: pair[0])[:most]]


def gaps(statement: Statement, likely: dict[Path, float], facts: Facts) -> Iterator[Gap]:
    """Each end that a likely path recovers, by the path that is likeliest and tightest.

    A value, or a thing called "the" something, must be the only answer.
    """
    parts, terms = statement.clause.parts, statement.terms
    least = _RIVALS * max(likely.values(), default=0)
    for shown, hidden in (statement.ends, statement.ends[::-1]):
        if not terms[shown] or parts[shown].role == CALLED:
            continue
        most = 1 if parts[hidden].unique or not terms[hidden] else _MOST_ANSWERS
        options = []
        for path in [path for path in statement.paths if likely.get(path, 0) > least]:
            way = path if shown == statement.ends[0] else reverse(path)
            (answers,) = facts.store.follow([(terms_of(*terms[shown]), way)])
            if 0 < len(answers) <= most:
                worth = likely[path] / len(answers) ** _TIGHTNESS
                options.append((worth, Gap(statement, shown, hidden, way, answers)))
        if options:
            yield max(options, key=lambda option: option[0])[1]


def questions_of(gap: Gap, facts: Facts, random: Random) -> Iterator[Question]:
    """A question for the gap, and perhaps a narrower one that uses a shared mediator."""
    clause, terms = gap.statement.clause, gap.statement.terms
    topic, hidden = clause.parts[gap.shown], clause.parts[gap.hidden]
    if random.random() < _FULL_NAMES:
        topic = topic._replace(text=facts.name(gap.term(gap.shown)) or topic.text)
    others = {at: p for at, p in enumerate(clause.parts) if p.role not in (topic.role, hidden.role)}
    fellows = _fellows(gap, facts)
    said = [(at, one) for at in others for one in fellows if one[1] in terms[at]][:1]
    shown = [topic, *(others[at] for at, _ in said)]
    shown += [p for p in others.values() if p.role.startswith("arg") or random.random() < _ASIDES]
    versions = [(shown, _narrowed(gap, *said[0][1], facts) if said else gap.answers)]
    if fellows and not said and len(gap.answers) > 1 and random.random() < _NARROWED:
        step, term = max(fellows, key=lambda one: facts.store.steps.facts[one[0]])
        role = "with" if pronoun(term, facts) == "who" else "in"
        if role != hidden.role:
            aside = Part(role, (0, 0), facts.name(term))
            versions.append(([topic, aside, *shown], _narrowed(gap, step, term, facts)))
    for parts, answers in versions:
        hidden = clause.parts[gap.hidden]
        if hidden.role == CALLED:
            wh = pronoun(gap.term(gap.shown), facts)
        else:
            wh = interrogative(hidden, gap.term(gap.hidden), gap.path, facts, random)
        placed = hidden.role != "arg1" and wh.removeprefix("what ") in name_nouns(hidden, facts)
        if placed and random.random() < _IN_PLACE:
            wh, parts = "where", [*parts, hidden._replace(text=wh.removeprefix("what "))]
            hidden = hidden._replace(role="in")
        if len(answers) and (text := phrase(clause, hidden, parts, wh, random)):
            cells = facts.store.cells(answers.tolist())
            gold = tuple([{"iri": c.iri} if isinstance(c, Entity) else c for c in cells])
            yield Question(0, text, gold)


def _fellows(gap: Gap, facts: Facts) -> list[tuple[Step, int]]:
    """The other things on a mediator that joins the two ends, each with the step to it."""
    if len(gap.path) < 2:
        return []
    store, ends = facts.store, (gap.term(gap.shown), gap.term(gap.hidden))
    near, far = store.follow(
        [(terms_of(ends[0]), gap.path[:1]), (terms_of(ends[1]), reverse(gap.path[1:]))]
    )
    return [
        (step, term)
        for mediator in sorted({*near.tolist()} & {*far.tolist()})[:1]
        for step in facts.steps_from(mediator)
        for term in store.index.neighbours(mediator, step).tolist()[:1]
        if term not in ends and store.index.kinds[term] == Kind.THING
    ]


def _narrowed(gap: Gap, step: Step, fellow: int, facts: Facts) -> Terms:
    """The answers whose mediator has the fellow too."""
    via = Related((step,), (Among((fellow,)),))
    node = Related(reverse(gap.path), (Among((gap.term(gap.shown),)),), (via,))
    return facts.store.select([(node,)], {})[0]
