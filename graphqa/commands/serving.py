"""What `serve` and `mcp` share: the service that their options describe, and its log."""

from __future__ import annotations

import logging
import math
from functools import partial
from typing import TYPE_CHECKING

import click

from graphqa.commands.options import EngineOptions, open_engine
from graphqa.errors import InputError
from graphqa.server.settings import Limits

if TYPE_CHECKING:
    from graphqa.server.service import Service

timeout_option = click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=Limits().seconds,
    show_default=True,
    help="The longest that a question or a query may run.",
)


def make_service(options: EngineOptions, limits: Limits) -> Service:
    from graphqa.server.service import Service

    if math.isnan(limits.seconds):
        raise InputError("--timeout takes a number of seconds, such as 30.")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("graphqa.server").setLevel(logging.INFO)
    watched = [path for path in (options["kb"], options["model"], options["vocabulary"]) if path]
    return Service(partial(open_engine, options, _report), watched, limits)


def _report(stage: str) -> None:
    """Indexing is told in lines, which suit a log as a bar does not."""
    click.echo(f"{stage[:1].upper()}{stage[1:]}...", err=True)
