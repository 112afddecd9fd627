"""Learn from sentences alone, and report accuracy, speed and memory.

    python -m benchmarks.sentences DATA [NAME...] [--kb KB] [--test]

A NAME is accuracy, supervised or speed. With none, all are run.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import click

from benchmarks import graphs
from benchmarks.timing import GRAPHQA
from graphqa import GraphQA, evaluate
from graphqa.evaluation.questions import Question, read_questions
from graphqa.evaluation.scoring import Grade, paired_interval, summarise
from graphqa.learning.courses import Plan
from graphqa.learning.model import Model, question_hash
from graphqa.learning.sentences.corpus import read_sentences
from graphqa.learning.sentences.drills import graph_questions
from graphqa.learning.sentences.facts import Facts
from graphqa.learning.sentences.streaming import Job, read_corpus
from graphqa.learning.sentences.tally import Tally
from graphqa.learning.sentences.training import DRILLS, Stages, learn_from, practise
from graphqa.learning.training import train
from graphqa.store.interface import Kind

RULES = Path(__file__).with_name("paraphrases.txt")
_TAG = "graphparser"
_TOPICS = 30_000
Rows = Iterator[str]


@dataclass
class Bench:
    data: Path
    graph: Path
    corpus: Path
    test: bool
    _tally: Tally | None = None
    _stages: Stages | None = None

    def asked(self, *names: str) -> list[Question]:
        files = [self.data / f"freebase/{name}.jsonl" for name in names]
        return [q for file in files for q in read_questions(file) if _TAG in q.tags]

    def job(self) -> Job:
        location = graphs.opened(self.graph).location
        assert isinstance(location, Path)
        return Job([self.corpus], location)

    def learned(self, start: Model) -> Stages:
        with graphs.reporting() as report:
            self._tally = self._tally or read_corpus(self.job(), None, report)
            return learn_from(self._tally, self.job(), start, Plan(), None, report)

    def from_scratch(self) -> Stages:
        self._stages = self._stages or self.learned(Model())
        return self._stages

    def grades(self, model: Model, asked: list[Question], words: Path | None = None) -> list[Grade]:
        with GraphQA(self.graph, model, vocabulary=words) as engine:
            return [one.grade for one in graphs.unseen(evaluate(engine, asked, min_confidence=0))]


def accuracy(bench: Bench) -> Rows:
    stages = bench.from_scratch()
    models = {
        "Priors, untrained": (Model(), None),
        "No sentences": (_without_sentences(bench), None),
        "MWG": (stages.aligned, None),
        "Perceptron": (stages.trained, None),
        "+ entailment": (stages.final, None),
        "+ two paraphrase rules": (stages.final, RULES),
    }
    sets = {"WebQuestions dev": bench.asked("webquestions/dev")}
    if bench.test:
        sets["WebQuestions test"] = bench.asked("webquestions/test")
        sets["Free917 on-slice"] = bench.asked("free917/train-on-slice", "free917/test-on-slice")
    made = {question_hash(question.text) for question in stages.questions}
    for name, asked in sets.items():
        grades = {row: bench.grades(model, asked, words) for row, (model, words) in models.items()}
        yield from _table(f"{name}, {len(asked)} questions", grades, "No sentences")
        final = zip(asked, grades["+ entailment"], strict=True)
        rest = [grade.f1 for question, grade in final if question_hash(question.text) not in made]
        yield (
            f"{len(asked) - len(rest)} have the words of a question that was made for training. "
            f"On the others, + entailment has a mean F1 of {100 * fmean(rest):.1f}.\n"
        )


def supervised(bench: Bench) -> Rows:
    courses = [graphs.course(bench.graph, bench.asked("webquestions/train"))]
    with graphs.reporting() as report:
        alone = train(courses, Model(), Plan(), report)
    before = bench.from_scratch().final
    with graphs.reporting() as report:
        both = train(courses, before, Plan(), report)
    models = {
        "Questions": alone,
        "Sentences, then questions": both,
        "Questions, then sentences": bench.learned(alone).final,
    }
    asked = bench.asked("webquestions/dev")
    grades = {row: bench.grades(model, asked) for row, model in models.items()}
    yield from _table(f"WebQuestions dev, {len(asked)} questions", grades, "Questions")


def speed(bench: Bench) -> Rows:
    """The whole command on one core, on the corpus and on ten copies of it."""
    count = sum(1 for _ in read_sentences(bench.corpus))
    yield "| Sentences | CPU seconds | Sentences a second | Peak memory, MB |\n|---|---|---|---|"
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            command = [*GRAPHQA, "train", "--from-scratch"]
            command += ["--kb", str(bench.graph), "--out", f"{folder}/model"]
            command += ["--sentences", str(bench.corpus)] * copies
            one_core = os.environ | {"LOKY_MAX_CPU_COUNT": "1", "OPENBLAS_NUM_THREADS": "1"}
            child = subprocess.Popen(command, env=one_core, stdout=sys.stderr)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                raise click.ClickException("Training failed.")
            seconds, total = usage.ru_utime + usage.ru_stime, copies * count
            cells = total, seconds, total / seconds, usage.ru_maxrss / 1024
            yield "".join(f"| {cell:,.0f} " for cell in cells) + "|"


BENCHMARKS: dict[str, Callable[[Bench], Rows]] = {
    run.__name__: run for run in (speed, accuracy, supervised)
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--kb", type=click.Path(exists=True, path_type=Path), help="Another Freebase.")
@click.option("--corpus", type=click.Path(exists=True, path_type=Path), help="Other sentences.")
@click.option("--test", is_flag=True, help="Score the test sets too.")
def main(
    data: Path, names: tuple[str, ...], kb: Path | None, corpus: Path | None, test: bool
) -> None:
    graph = kb or data / "freebase/graph.ttl.gz"
    bench = Bench(data, graph, corpus or data / "freebase/sentences.jsonl.gz", test)
    graphs.opened(graph)
    for name in names or BENCHMARKS:
        for row in BENCHMARKS[name](bench):
            click.echo(row)


def _without_sentences(bench: Bench) -> Model:
    """The same perceptron on as many questions from the graph, about its best-connected things."""
    store, job = graphs.opened(bench.graph).store, bench.job()
    ranked = (-store.index.degrees).argsort(kind="stable")[:_TOPICS]
    topics = ranked[store.index.kinds[ranked] == Kind.THING].tolist()
    questions = graph_questions(topics, Facts(store), round(DRILLS * job.sample), job.seed)
    with graphs.reporting() as report:
        return practise(graphs.course(bench.graph, questions), Model(), Plan(), report)


def _table(title: str, grades: dict[str, list[Grade]], baseline: str) -> Rows:
    yield f'| {title} | Mean F1 | Lead over "{baseline}", 95% | P | R | F |\n' + "|---" * 6 + "|"
    for row, found in grades.items():
        low, high = paired_interval([g.f1 for g in found], [g.f1 for g in grades[baseline]])
        lead = "" if row == baseline else f"{100 * low:+.1f} to {100 * high:+.1f}"
        s = summarise(found)
        paper = f"{s.paper_precision:.1f} | {s.paper_recall:.1f} | {s.paper_f:.1f}"
        yield f"| {row} | {s.f1:.1f} | {lead} | {paper} |"
    yield ""


if __name__ == "__main__":
    main()
