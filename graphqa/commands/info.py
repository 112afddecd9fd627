"""`graphqa info`: what was found in a graph, and questions to try on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Unpack

import click

from graphqa.commands.options import EngineOptions, engine_options, open_engine
from graphqa.commands.output.layout import counted, dim, one_line, section, show, table

if TYPE_CHECKING:
    from graphqa.answering.overview import Overview

_SHOWN = 25
_EXAMPLES = """\b
Examples:
  graphqa info --kb staff.ttl
  graphqa info --kb my-kb --vocabulary words.txt --format json
"""


@click.command(epilog=_EXAMPLES)
@engine_options
@click.option(
    "--format",
    "notation",
    type=click.Choice(["text", "json"]),
    default="text",
    help="JSON has every entry, with its IRI. Default: text.",
)
def info(notation: str, **options: Unpack[EngineOptions]) -> None:
    """Show a graph's classes, relations, name properties and mediators, and questions that work.

    A mediator is a node with no name that ties facts together, such as an address or a marriage.
    """
    from graphqa.answering.overview import overview_of
    from graphqa.commands.output.records import emit, json_line

    with open_engine(options) as engine:
        overview = overview_of(engine)
    if notation == "json":
        emit([json_line(overview)])
    else:
        show("\n\n".join(_sections(overview)))


def _sections(overview: Overview) -> Iterator[str]:
    triples, sources = overview["triples"], overview["sources"]
    title = f"{counted(triples, 'triple')} from"
    if overview["sampled"]:
        title = f"A schema and sample of {title}"
    yield section(title, _shortened("\n".join(map(one_line, sources[:_SHOWN])), len(sources)))
    yield _listing(
        "Classes",
        ["members", "class"],
        [[f"{entry['members']:,}", entry["label"]] for entry in overview["classes"]],
    )
    yield _listing(
        "Relations",
        ["facts", "relation", "from", "to"],
        [[f"{r['facts']:,}", r["label"], r["source"], r["target"]] for r in overview["relations"]],
    )
    yield _listing(
        "Name properties",
        ["facts", "property"],
        [[f"{entry['facts']:,}", entry["iri"]] for entry in overview["name_properties"]],
    )
    yield _listing(
        "Mediators",
        ["nodes", "mediator", "relations"],
        [[f"{m['nodes']:,}", m["label"], ", ".join(m["relations"])] for m in overview["mediators"]],
    )
    if overview["examples"]:
        yield section("Questions that work", "\n".join(map(one_line, overview["examples"])))


def _listing(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    body = _shortened(table(rows[:_SHOWN], header, {0}), len(rows)) if rows else dim("none found")
    return section(title, body)


def _shortened(text: str, count: int) -> str:
    more = f"and {count - _SHOWN:,} more; --format json lists them all"
    return f"{text}\n{dim(more)}" if count > _SHOWN else text
