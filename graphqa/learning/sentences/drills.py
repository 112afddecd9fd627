"""Questions made from the graph alone, in the words of its labels.

They teach how names are linked and what answers look like, for relations that no sentence states.
"""

from collections.abc import Sequence
from random import Random

from graphqa.evaluation.questions import Question
from graphqa.graphs.query import Path
from graphqa.learning.sentences.clauses import Clause, Part
from graphqa.learning.sentences.denotations import Gap, questions_of
from graphqa.learning.sentences.facts import Facts, terms_of
from graphqa.learning.sentences.tally import Statement
from graphqa.learning.wordings import Predicate
from graphqa.store.interface import Kind

_MOST_ANSWERS = 14


def graph_questions(topics: Sequence[int], facts: Facts, most: int, seed: int) -> list[Question]:
    """Up to `most` questions, each about one relation of a topic. Common relations are likelier."""
    random, steps = Random(seed), facts.store.steps
    found: dict[str, Question] = {}
    for topic in random.choices(topics, k=most) if topics else ():
        paths = [
            path
            for path in facts.paths_from(topic, _MOST_ANSWERS, Kind.THING, Kind.DATE)
            if not any(steps.backwards[step] or steps.naming[step] for step in path)
        ]
        if paths and facts.name(topic):
            (path,) = random.choices(paths, [min(steps.facts[list(p)]) ** 0.5 for p in paths])
            if gap := _gap(topic, path, facts, random):
                found |= {q.text: q for q in questions_of(gap, facts, random)}
    return list(found.values())[:most]


def _gap(topic: int, path: Path, facts: Facts, random: Random) -> Gap | None:
    """As if a sentence had said that some answer is the so-and-so of the topic."""
    (answers,) = facts.store.follow([(terms_of(topic), path)])
    if not len(answers):
        return None
    labels = [facts.store.steps.labels[step] for step in random.choice([path, path[-1:]])]
    noun = " ".join(dict.fromkeys(" ".join(labels).split()))
    parts = Part("of", (0, 0), facts.name(topic)), Part("arg1", (0, 0), "")
    terms = (topic,), (random.choice(answers.tolist()),)
    clause = Clause(f"={noun}", noun, parts)
    predicate = Predicate(clause.word, "of", "arg1", "", "")
    return Gap(Statement(predicate, clause, (0, 1), terms, (path,)), 0, 1, path, answers)
