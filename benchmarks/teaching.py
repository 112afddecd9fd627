"""What a few dozen examples, or questions made from the graph itself, do to a model.

    python -m benchmarks.teaching DATA MODELS

MODELS is the folder that benchmarks.base_model wrote with --held-out. Each graph's model starts
with no question about it, and learns from every other one of its first 72 questions.
"""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from benchmarks import graphs
from graphqa import GraphQA, evaluate
from graphqa.evaluation.questions import Question
from graphqa.learning.courses import Plan
from graphqa.learning.model import Model, read_model
from graphqa.learning.sentences.drills import graph_questions
from graphqa.learning.sentences.facts import Facts
from graphqa.learning.sentences.training import practise
from graphqa.learning.training import train
from graphqa.store.interface import Kind

_EXAMPLES = slice(0, 72, 2)
_GENERATED = 200
_COLUMNS = ("The examples", "Other questions on the graph", "Questions on another graph")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path, models: Path) -> None:
    marks: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    subjects, elsewhere = graphs.fresh_subjects(), graphs.table_subjects(data)
    for at, subject in enumerate(subjects):
        asked, other = (
            graphs.questions(subject.graph, *subject.files),
            elsewhere[at % len(elsewhere)],
        )
        examples = asked[_EXAMPLES]
        sets = (
            (subject.graph, examples),
            (subject.graph, [question for question in asked if question not in examples]),
            (other.graph, graphs.questions(other.graph, *other.files)),
        )
        start = read_model(models / f"{subject.name}.model")
        for row, model in {
            "Before": start,
            "After the examples": train([graphs.course(subject.graph, examples)], start, Plan()),
            "After generated questions": practise(
                graphs.course(subject.graph, _generated(subject.graph)), start, Plan()
            ),
        }.items():
            for column, (graph, questions) in zip(_COLUMNS, sets, strict=True):
                marks[row][column] += _exact(graph, model, questions)
    counted = [f"{column} ({len(found)})" for column, found in marks["Before"].items()]
    click.echo(f"| Exact | {' | '.join(counted)} |\n|---|---|---|---|")
    for row, columns in marks.items():
        click.echo(f"| {row} | {' | '.join(f'{100 * fmean(m):.1f}' for m in columns.values())} |")


def _generated(graph: Path) -> list[Question]:
    store = graphs.opened(graph).store
    things = np.flatnonzero(store.index.kinds == Kind.THING).tolist()
    return graph_questions(things, Facts(store), _GENERATED, seed=0)


def _exact(graph: Path, model: Model, questions: list[Question]) -> list[bool]:
    with GraphQA(graph, model) as engine:
        return [one.grade.exact for one in evaluate(engine, questions, min_confidence=0).outcomes]


if __name__ == "__main__":
    main()
