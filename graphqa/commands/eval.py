"""`graphqa eval`: score the answers to questions whose gold is known."""

import os
from pathlib import Path
from typing import Unpack

import click

from graphqa.commands.options import PATH, EngineOptions, engine_options, open_engine
from graphqa.commands.progress import Progress
from graphqa.errors import InputError
from graphqa.files import atomic_write

_EXAMPLES = """\b
Examples:
  graphqa eval --kb my-kb questions.csv
  graphqa eval --kb my-kb --model my.model dev.jsonl --min-confidence 0 --format json
  graphqa eval --kb my-kb dev.jsonl --results results.jsonl --plot curve.svg
"""
_SIGNATURE = 1 << 12
"""How much of a file's end says whether an earlier evaluation wrote it."""


@click.command(epilog=_EXAMPLES)
@click.argument("file", type=PATH)
@engine_options
@click.option("--tag", metavar="TAG", help="Score only the questions with this tag.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@click.option(
    "--results",
    metavar="FILE",
    type=PATH,
    help="Write each question's result and the stage that lost it, as JSON Lines.",
)
@click.option("--plot", metavar="FILE", type=PATH, help="Draw precision against coverage, as SVG.")
def eval(
    file: str,
    tag: str | None,
    form: str,
    results: str | None,
    plot: str | None,
    **options: Unpack[EngineOptions],
) -> None:
    """Score the answers to the questions in FILE against their gold.

    FILE is JSON Lines or CSV with answers or SPARQL, or the published JSON of WebQuestions, WebQSP,
    Free917 or QALD.
    """
    from graphqa.assessment.plot import curve_svg
    from graphqa.assessment.report import evaluate
    from graphqa.commands.output.figures import figures_text
    from graphqa.commands.output.layout import show
    from graphqa.commands.output.records import emit, json_line
    from graphqa.evaluation.advice import date_advice
    from graphqa.evaluation.questions import read_questions

    if plot is not None and (plot == results or not plot.lower().endswith(".svg")):
        raise InputError(f"{plot}: the plot is SVG. Give it a name of its own that ends in .svg.")
    for output, signature in ((results, b'"lost": '), (plot, b"Precision: exactly right")):
        if output is not None:
            _check_output(Path(output), signature)
    questions = read_questions(file)
    with open_engine(options) as engine, Progress() as progress:
        progress("Scoring")
        report = evaluate(engine, questions, tag=tag, progress=progress.advance)
    figures = report.to_json()
    if form == "json":
        emit([json_line(figures)])
    else:
        show(figures_text(figures, [question.text for question in report.overlap]))
    if advice := date_advice(one.question for one in report.outcomes if not one.grade.exact):
        click.echo(advice, err=True)
    if results is not None:
        with atomic_write(Path(results)) as out:
            out.writelines(json_line(record).encode() for record in report.records())
    if plot is not None:
        with atomic_write(Path(plot)) as out:
            out.write(curve_svg(report.curve(), report.min_confidence, figures["n"]).encode())


def _check_output(path: Path, signature: bytes) -> None:
    """Refuse, before the work is done, a place that holds anything but an earlier output."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _SIGNATURE, 0))
            if not size or signature in file.read():
                return
    raise InputError(f"{path} exists, and eval did not write it. Choose another name.")
