"""`graphqa serve`: a web page and an HTTP API."""

import os
import re
from typing import Unpack

import click

from graphqa.commands.options import EngineOptions, engine_options
from graphqa.commands.serving import make_service, timeout_option
from graphqa.errors import InputError
from graphqa.server.settings import TOKEN_VARIABLE, Access, Limits

_EXAMPLES = f"""\b
Examples:
  graphqa serve --kb staff.ttl
  curl -G localhost:8000/ask --data-urlencode "question=Who manages Sales?"
  {TOKEN_VARIABLE}=secret graphqa serve --kb my-kb --host 0.0.0.0
"""
_LIMITS = Limits()
_ORIGIN = re.compile(r"https?://[^/\s*]+")
_HOST = re.compile(r"[\w.-]+|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*")


@click.command(epilog=_EXAMPLES, context_settings={"show_default": True})
@engine_options
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), default=8000, help="0 takes a free one."
)
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    help=f"Any but loopback needs {TOKEN_VARIABLE} or --no-token.",
)
@click.option("--no-token", is_flag=True, help="Serve anyone who can reach the address.")
@click.option(
    "--sparql/--no-sparql", default=None, help="Serve /sparql. Default: only on loopback."
)
@click.option("--allow-host", metavar="NAME", multiple=True, help="A name that a proxy serves.")
@click.option("--allow-origin", metavar="URL", multiple=True, help="A site whose pages may ask.")
@click.option(
    "--dataset", metavar="IRI", multiple=True, help="What /text2sparql serves, if not any."
)
@click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(1, 256),
    default=_LIMITS.workers,
    help="Processes that answer.",
)
@click.option(
    "--queue",
    metavar="N",
    type=click.IntRange(0),
    default=_LIMITS.queue,
    help="Requests that may wait; more get 503.",
)
@timeout_option
def serve(
    port: int,
    host: str,
    no_token: bool,
    sparql: bool | None,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    dataset: tuple[str, ...],
    workers: int,
    queue: int,
    timeout: float,
    **options: Unpack[EngineOptions],
) -> None:
    """Serve a web page, /ask and /sparql. /docs lists every route.

    When the graph, the model or the vocabulary changes on disk, the server switches to the new one.
    """
    from graphqa.server.running import resolve, run

    hosts = _checked("--allow-host", allow_host, _HOST, "qa.example.org")
    origins = _checked("--allow-origin", allow_origin, _ORIGIN, "https://app.example.org")
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    access = Access(resolve(host), token, no_token, hosts, origins, sparql)
    run(make_service(options, Limits(workers, timeout, queue)), access, port, dataset)


def _checked(
    option: str, given: tuple[str, ...], form: re.Pattern[str], example: str
) -> tuple[str, ...]:
    names = tuple(name.lower().removesuffix("/") for name in given)
    for name in names:
        if not form.fullmatch(name):
            raise InputError(f"{option} takes something like {example}, not {name!r}.")
    return names
