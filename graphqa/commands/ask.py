"""`graphqa ask`: answer one question, or a file of them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Unpack

import click

from graphqa.commands.options import PATH, EngineOptions, engine_options, open_engine
from graphqa.commands.progress import Progress
from graphqa.errors import BackendError, GraphQAError, InputError

if TYPE_CHECKING:
    from graphqa.answering.result import Result

_EXAMPLES = """\b
Examples:
  graphqa ask "What is the capital of Peru?"
  graphqa ask "What did Cameron direct in 1997?" --explain
  graphqa ask --kb staff.ttl "Who manages the Berlin office?" --sparql
  graphqa ask --kb my-kb --batch questions.csv --format jsonl > answers.jsonl

Exits with 0 if answered or empty, 1 if declined, 2 on bad input, 3 if the back end failed. A batch
exits with 0 unless one of its questions was an error.
"""
_DECLINED = 1


@click.command(epilog=_EXAMPLES)
@click.argument("words", metavar="[QUESTION]", nargs=-1)
@engine_options
@click.option(
    "--batch",
    metavar="FILE",
    type=PATH,
    help="Questions as JSON Lines, CSV or one a line; - is standard input.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "jsonl", "csv"]),
    default="text",
    help="Only text shortens long lists.",
)
@click.option("--explain", is_flag=True, help="Show each stage, and the supporting triples.")
@click.option("--sparql", is_flag=True, help="Show the query too.")
@click.option("--all", "whole", is_flag=True, help="List every answer, however many.")
@click.option("--pin", metavar="WORDS=IRI", multiple=True, help="Say what some words stand for.")
@click.option("--choice", metavar="N", type=int, help="Take the reading with this number.")
def ask(
    words: tuple[str, ...],
    batch: str | None,
    form: str,
    explain: bool,
    sparql: bool,
    whole: bool,
    pin: tuple[str, ...],
    choice: int | None,
    **options: Unpack[EngineOptions],
) -> None:
    """Answer a question in English, or each question of a file."""
    if bool(words) == (batch is not None):
        raise InputError('Give a question or --batch FILE, as in: graphqa ask "Who directed Jaws?"')
    if batch is not None and choice is not None:
        raise InputError("--choice picks a reading of one question. Leave it out with --batch.")
    if explain and form == "csv":
        raise InputError("An explanation does not fit in CSV. Use --format text, json or jsonl.")
    if choice is not None and options["min_confidence"] is None:
        options["min_confidence"] = 0.0
    pins = dict(map(_pin, pin))

    from graphqa.answering.response import check_question
    from graphqa.commands.output.results import Display
    from graphqa.evaluation.questions import read_entries

    display = Display(form, sparql, whole)
    if batch is None:
        question = check_question(" ".join(words))
        with open_engine(options) as engine:
            result = engine.ask(question, choice=choice or 0, pins=pins, explain=explain)
        display.one(result)
        if result.status == "declined":
            sys.exit(_DECLINED)
        return
    entries = read_entries(batch)
    with open_engine(options) as engine, Progress() as progress:
        if not sys.stdout.isatty():
            progress("Answering")
        errors: list[GraphQAError] = []
        results = engine.ask_many(entries, pins=pins, explain=explain)
        display.many(_watched(results, len(entries), progress, errors))
    if errors:
        kind = InputError if all(isinstance(e, InputError) for e in errors) else BackendError
        raise kind(f"{len(errors):,} of {len(entries):,} questions failed. The first: {errors[0]}")


def _pin(argument: str) -> tuple[str, str]:
    words, _, iri = (part.strip() for part in argument.partition("="))
    if not (words and iri):
        raise InputError(f"--pin takes WORDS=IRI, such as Paris=http://..., not {argument!r}.")
    return words, iri


def _watched(
    results: Iterable[Result], total: int, progress: Progress, errors: list[GraphQAError]
) -> Iterator[Result]:
    """Pass the results on, moving the bar and collecting their errors."""
    for done, result in enumerate(results, 1):
        progress.advance(done, total)
        if result.error:
            errors.append(result.error)
        yield result
