"""From the tally of a corpus to a model: align, learn from denotations, and inherit."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphqa.errors import InputError
from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Grounder, analyse
from graphqa.grounding.glosses import Glosses
from graphqa.grounding.weights import Weights
from graphqa.learning.courses import Course, Plan, Report, survey
from graphqa.learning.examples import Example, example_of, grade_readings
from graphqa.learning.model import Model
from graphqa.learning.perceptron import fit
from graphqa.learning.sentences.alignment import align, with_alignments
from graphqa.learning.sentences.denotations import hidden_questions
from graphqa.learning.sentences.drills import graph_questions
from graphqa.learning.sentences.entailment import entailments, inherit
from graphqa.learning.sentences.facts import Facts
from graphqa.learning.sentences.reading import Fate
from graphqa.learning.sentences.streaming import Job, read_corpus
from graphqa.learning.sentences.tally import Tally
from graphqa.learning.training import train
from graphqa.learning.wordings import Alignment, Wordings
from graphqa.store.local import LocalStore

_MANY_QUESTIONS = 1000
"""Fewer are learned after the sentences. More are learned first, leaving them only new words."""
DRILLS = 0.4
"""How many questions are made from the graph for each that is made from a sentence."""


class Stages(NamedTuple):
    """The model after each stage, and what the perceptron learned from."""

    aligned: Model
    """With the alignment lexicon and no training: the maximum-weighted-graph baseline."""
    trained: Model
    final: Model
    """With the relations that wordings inherit by entailment."""
    questions: list[Question]


def train_on_sentences(
    job: Job, course: Course, start: Model, plan: Plan, checkpoint: Path, report: Report
) -> tuple[Model, dict[str, int]]:
    """The model that they and any questions of `course` make, and each `Fate`'s count."""
    tally = read_corpus(job, checkpoint, report)
    fates = {fate.value: tally.fates[fate] for fate in Fate if tally.fates[fate]}
    if Fate.USABLE not in fates:
        checkpoint.unlink()
        reasons = "".join(f"; {count:,} {fate}" for fate, count in fates.items())
        raise InputError(
            f"No sentence is usable{reasons}. Give text that states facts of the graph, and "
            "names things as the graph does."
        )
    many = len(course.questions) > _MANY_QUESTIONS
    model = train([course], start, plan, report) if many else start
    model = learn_from(tally, job, model, plan, course.glosses, report).final
    return train([course], model, plan, report) if course.questions and not many else model, fates


def learn_from(
    tally: Tally,
    job: Job,
    start: Model,
    plan: Plan,
    glosses: Glosses | None = None,
    report: Report = lambda *_: None,
) -> Stages:
    """Models that begin as `start`. Its confidence and its record of questions stay as they are.

    Real questions are better teachers. A model that has seen any learns only what words mean, and
    one that has seen some about this graph learns only new words.
    """
    store = LocalStore(job.index)
    report("aligning", 0, 1)
    weights = Weights(start.parameters, store)
    supervised = _is_supervised(start, weights)

    def knowing(model: Model, found: list[Alignment]) -> Model:
        if supervised:
            found = [one for one in found if not weights.has_learned(one.predicate.lemma)]
        return replace(model, parameters=with_alignments(model.parameters, found, store.steps))

    alignments = align(tally.usages, store.steps)
    aligned = trained = knowing(start, alignments)
    questions = [] if supervised else _questions(tally, job, Facts(store), not start.seen)
    if questions:
        course = Course(job.index, questions, glosses or Glosses())
        trained = practise(course, aligned, plan, report)
    entailed = entailments(tally.usages)
    inherited = inherit(alignments, entailed)
    record = {"sentences": tally.fates.total(), "sample": len(questions), **asdict(plan.schedule)}
    final = replace(
        knowing(trained, inherited),
        wordings=start.wordings.updated(Wordings((*alignments, *inherited), tuple(entailed))),
        history=(*start.history, record),
    )
    return Stages(aligned, trained, final, questions)


def practise(course: Course, start: Model, plan: Plan, report: Report = lambda *_: None) -> Model:
    """The model after one round of the perceptron on questions that were made, not asked."""
    found = survey([course], start, _example, plan, report, "grounding statements")
    examples = [example for _, example in found if example]
    report("learning from sentences", 0, 1)
    schedule = plan.schedule
    if start.seen:
        examples = list(map(_lexical, examples))
        rate = (1 + len(examples)) ** -0.5  # So few weights move that few examples need long steps.
        schedule = replace(schedule, named_rate=0, pairing_rate=rate, projection_rate=0)
    return replace(start, parameters=fit(examples, start.parameters, schedule))


def _example(grounder: Grounder, question: Question, plan: Plan) -> Example | None:
    analysis = analyse(grounder, question.text, plan.today)
    return example_of(analysis, grade_readings(analysis, question), plan.portable)


def _lexical(example: Example) -> Example:
    """With only the cues of an edge's own words, "=noun" and "verb/role"."""
    own = np.array([cue[0] == "=" or "/" in cue for cue in example.cues], np.bool_)
    return replace(example, pairs=example.pairs[:, own[example.pairs[1]]])


def _is_supervised(model: Model, weights: Weights) -> bool:
    """Whether it has weights for this graph's own relations, last fitted to real questions."""
    own = weights.targets.names[: weights.targets.blank]
    fitted = bool(model.history) and not model.history[-1].get("sample")
    return fitted and not set(own).isdisjoint(model.parameters.pairings.targets)


def _questions(tally: Tally, job: Job, facts: Facts, drilled: bool) -> list[Question]:
    hidden = hidden_questions(tally, facts, job.sample, job.seed)
    topics = [one.terms[one.ends[0]][0] for _, one in sorted(tally.statements.items())]
    return hidden + graph_questions(topics, facts, round(drilled * DRILLS * len(hidden)), job.seed)
