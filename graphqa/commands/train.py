"""`graphqa train`: a model from example questions, or from plain sentences."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from graphqa.commands.options import PATH, TODAY
from graphqa.commands.output.layout import counted, one_line
from graphqa.commands.progress import Progress

if TYPE_CHECKING:
    from graphqa.evaluation.questions import Question
    from graphqa.teaching import Outcome

_NAMED = 5
_EXAMPLES = """\b
Examples:
  graphqa train --kb staff.ttl --questions examples.csv --out staff.model
  graphqa train --kb staff.ttl --sentences handbook.txt --out staff.model
  graphqa ask --kb staff.ttl --model staff.model "Who looks after Acme?"
"""


@click.command(epilog=_EXAMPLES)
@click.option("--kb", metavar="KB", type=PATH, help="The graph. Default: the bundled one.")
@click.option("--out", metavar="MODEL", type=PATH, required=True, help="The model to write.")
@click.option(
    "--questions",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Questions with their answers or their SPARQL. May be repeated.",
)
@click.option(
    "--sentences",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Text that states facts of the graph, plain or linked. May be repeated.",
)
@click.option("--model", metavar="START", type=PATH, help="Start from this model, not the base.")
@click.option("--from-scratch", is_flag=True, help="Start from no model at all.")
@click.option("--vocabulary", metavar="FILE", type=PATH, help="Your own words for the graph.")
@TODAY
@click.option("--seed", metavar="N", default=0, help="Sets the order of the examples. Default: 0.")
@click.option("--epochs", metavar="N", type=int, help="Passes over the examples in each round.")
@click.option("--beam", metavar="N", type=int, help="The width of the search, kept in the model.")
@click.option("--rounds", metavar="N", type=int, help="Times to search for readings and learn.")
@click.option("--sample", metavar="N", type=int, help="How many questions to make of sentences.")
@click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
def train(out: str, **options: Any) -> None:
    """Train a model on example questions, on plain sentences, or on both.

    A file of questions may be CSV with the columns question and answer, JSON Lines, or the
    published format of WebQuestions, WebQSP, Free917 or QALD. The same input and seed give the same
    model. Only an earlier model is ever overwritten. If the reading of sentences is cut short, the
    same command resumes it.
    """
    from graphqa.evaluation.advice import date_advice
    from graphqa.teaching import train_model

    with Progress() as progress:
        current = ""

        def report(stage: str, done: int, total: int) -> None:
            nonlocal current
            if stage != current:
                progress(current := stage)
            if total > 1:
                progress.advance(done, total)

        outcome = train_model(out=out, report=report, **options)
    for line in _summary(outcome, one_line(out)):
        click.echo(line)
    if advice := date_advice(outcome.unreachable):
        click.echo(advice, err=True)


def _summary(outcome: Outcome, out: str) -> Iterator[str]:
    total = len(outcome.right) + len(outcome.misread) + len(outcome.unreachable)
    asked = counted(total + outcome.unchecked, "training question")
    sample = f"a sample of {total:,} of " * bool(outcome.unchecked)
    right = f" It gets {len(outcome.right):,} of {sample}its {asked} right."
    yield f"Wrote {out}.{right * bool(total)}"
    if outcome.sentences:
        wordings = {one.predicate for one in outcome.model.wordings.alignments}
        yield ""
        yield f"Read {counted(sum(outcome.sentences.values()), 'sentence')}:"
        width = len(f"{max(outcome.sentences.values()):,}")
        yield from (f"  {count:>{width},} {fate}" for fate, count in outcome.sentences.items())
        listing = f"graphqa lexicon --model {shlex.quote(out)}"
        yield f"It knows {counted(len(wordings), 'wording')}. To list them: {listing}"
    yield from _listed(outcome.unscorable, "left out as unscorable: the graph lacks what they name")
    yield from _listed(outcome.misread, "with a right reading that loses; try more --epochs")
    yield from _listed(
        outcome.unreachable,
        "that no reading can answer; check the answers, or define the words in a --vocabulary",
    )


def _listed(questions: Sequence[Question], heading: str) -> Iterator[str]:
    if questions:
        yield ""
        yield f"{len(questions):,} {heading}:"
        yield from ("  " + one_line(f"{q.place}: {q.text}") for q in questions[:_NAMED])
    if len(questions) > _NAMED:
        yield f"  and {len(questions) - _NAMED:,} more; graphqa eval --results FILE writes them all"
