"""The options of every command that answers questions, and the engine that they describe."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

import click

from graphqa.commands.progress import Progress

if TYPE_CHECKING:
    from graphqa.answering.engine import GraphQA

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(readable=False)
"""Completes as a path in a shell, and leaves the checking to whatever reads it."""

TODAY = click.option(
    "--today",
    metavar="YYYY-MM-DD",
    type=click.DateTime(["%Y-%m-%d"]),
    help='The date that "last year" and "current" count from.',
)
_OPTIONS = (
    click.option(
        "--kb",
        metavar="KB",
        type=PATH,
        help="A folder made by load, an RDF file or a SPARQL URL. Default: the bundled graph.",
    ),
    click.option(
        "--model",
        metavar="MODEL",
        type=PATH,
        help="A model made by train. Default: the bundled one.",
    ),
    click.option("--vocabulary", metavar="FILE", type=PATH, help="Your own words for the graph."),
    click.option(
        "--min-confidence",
        metavar="P",
        type=float,
        help="Decline below this confidence, from 0 to 1. 0 turns declining off.",
    ),
    TODAY,
)


class EngineOptions(TypedDict):
    kb: str | None
    model: str | None
    vocabulary: str | None
    min_confidence: float | None
    today: datetime.datetime | None


def engine_options(command: Command) -> Command:
    """Give a command the `EngineOptions`, as keyword arguments."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def open_engine(options: EngineOptions, report: Callable[[str], None] | None = None) -> GraphQA:
    """The engine, with the progress of any indexing on stderr, or else told to `report`."""
    from graphqa.answering.engine import GraphQA
    from graphqa.learning.confidence import DEFAULT_CONFIDENCE

    least = options["min_confidence"]
    with Progress() as progress:
        return GraphQA(
            options["kb"],
            options["model"],
            vocabulary=options["vocabulary"],
            min_confidence=DEFAULT_CONFIDENCE if least is None else least,
            today=options["today"],
            progress=report or progress,
        )
