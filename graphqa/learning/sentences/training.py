"""From the tally of a corpus to a model: align, learn from denotations, and inherit."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from graphqa.errors import InputError
from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Grounder, analyse
from graphqa.grounding.glosses import Glosses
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
from graphqa.learning.training import Course, Plan, Report, survey
from graphqa.learning.wordings import Wordings
from graphqa.store.local import LocalStore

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
    job: Job, start: Model, plan: Plan, glosses: Glosses, checkpoint: Path, report: Report
) -> tuple[Model, dict[str, int]]:
    """The model, and how many sentences met each `Fate`."""
    tally = read_corpus(job, checkpoint, report)
    fates = {fate.value: tally.fates[fate] for fate in Fate if tally.fates[fate]}
    if Fate.USABLE not in fates:
        checkpoint.unlink()
        reasons = "".join(f"; {count:,} {fate}" for fate, count in fates.items())
        raise InputError(
            f"No sentence is usable{reasons}. Give text that states facts of the graph, and "
            "names things as the graph does."
        )
    return learn_from(tally, job, start, plan, glosses, report).final, fates


def learn_from(
    tally: Tally,
    job: Job,
    start: Model,
    plan: Plan,
    glosses: Glosses | None = None,
    report: Report = lambda *_: None,
) -> Stages:
    """Models that begin as `start`. Its confidence and its record of questions stay as they are."""
    store = LocalStore(job.index)
    report("aligning", 0, 1)
    alignments = align(tally.usages, store.steps)
    aligned = replace(start, parameters=with_alignments(start.parameters, alignments, store.steps))
    facts = Facts(store)
    questions = hidden_questions(tally, facts, job.sample, job.seed)
    topics = [one.terms[one.ends[0]][0] for _, one in sorted(tally.statements.items())]
    questions += graph_questions(topics, facts, round(DRILLS * len(questions)), job.seed)
    trained = practise(Course(job.index, questions, glosses or Glosses()), aligned, plan, report)
    entailed = entailments(tally.usages)
    inherited = inherit(alignments, entailed)
    record = {"sentences": tally.fates.total(), "sample": len(questions), **asdict(plan.schedule)}
    final = replace(
        start,
        parameters=with_alignments(trained.parameters, inherited, store.steps),
        wordings=start.wordings.updated(Wordings((*alignments, *inherited), tuple(entailed))),
        history=(*start.history, record),
    )
    return Stages(aligned, trained, final, questions)


def practise(course: Course, start: Model, plan: Plan, report: Report = lambda *_: None) -> Model:
    """The model after one round of the perceptron on questions that were made, not asked."""
    found = survey([course], start, _example, plan, report, "grounding statements")
    examples = [example for _, example in found if example]
    report("learning from sentences", 0, 1)
    return replace(start, parameters=fit(examples, start.parameters, plan.schedule))


def _example(grounder: Grounder, question: Question, plan: Plan) -> Example | None:
    analysis = analyse(grounder, question.text, plan.today)
    return example_of(analysis, grade_readings(analysis, question), plan.portable)
