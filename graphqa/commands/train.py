"""`graphqa train`: a model from example questions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from graphqa.commands.options import PATH
from graphqa.commands.output.layout import one_line
from graphqa.commands.progress import Progress

if TYPE_CHECKING:
    from graphqa.evaluation.questions import Question
    from graphqa.teaching import Outcome

_NAMED = 5
_EXAMPLES = """\b
Examples:
  graphqa train --kb staff.ttl --questions examples.csv --out staff.model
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
    required=True,
    help="Questions with their answers or their SPARQL. May be repeated.",
)
@click.option("--model", metavar="START", type=PATH, help="Start from this model, not the base.")
@click.option("--from-scratch", is_flag=True, help="Start from no model at all.")
@click.option("--vocabulary", metavar="FILE", type=PATH, help="Your own words for the graph.")
@click.option("--seed", metavar="N", default=0, help="Sets the order of the examples. Default: 0.")
@click.option("--epochs", metavar="N", type=int, help="Passes over the examples in each round.")
@click.option("--beam", metavar="N", type=int, help="The width of the search, kept in the model.")
@click.option("--rounds", metavar="N", type=int, help="Times to search for readings and learn.")
def train(out: str, **options: Any) -> None:
    """Train a model on example questions.

    A file may be CSV with the columns question and answer, JSON Lines, or the published format of
    WebQuestions, WebQSP, Free917 or QALD. The same input and seed give the same model. Only an
    earlier model is ever overwritten.
    """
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


def _summary(outcome: Outcome, out: str) -> Iterator[str]:
    total = len(outcome.right) + len(outcome.misread) + len(outcome.unreachable)
    yield (
        f"Wrote {out}. It gets {len(outcome.right):,} of its {total:,} training "
        f"question{'s' * (total != 1)} right."
    )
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
        yield f"  and {len(questions) - _NAMED:,} more"
