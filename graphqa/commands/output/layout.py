"""Tables and sections as plain lines. Styles are click's, which leaves them out of a pipe."""

import os
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Collection, Sequence

import click

from graphqa.notation.derivations import printable

_GAP = "  "
_NARROWEST = 12


def show(text: str) -> None:
    """Print for people, with styles only on a terminal whose user has not set NO_COLOR."""
    click.echo(text, color=False if os.environ.get("NO_COLOR") else None)


def one_line(text: str) -> str:
    """Text from a graph or a user, which can neither break the layout nor drive the terminal."""
    return printable(" ".join(text.split()))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def dim(text: str) -> str:
    return click.style(text, dim=True)


def section(title: str, body: str) -> str:
    """A bold title over indented lines."""
    return f"{click.style(title, bold=True)}\n{textwrap.indent(body, '  ')}"


def table(
    rows: Sequence[Sequence[str]], header: Sequence[str] = (), right: Collection[int] = ()
) -> str:
    """Aligned columns, those numbered in `right` to the right. A terminal cuts long cells short."""
    cells = [[one_line(cell) for cell in row] for row in ([header, *rows] if header else rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    if sys.stdout.isatty():
        widths = _fitted(widths, right, shutil.get_terminal_size().columns - len(_GAP))
    lines = [
        _GAP.join(_padded(cell, widths[at], at in right) for at, cell in enumerate(row)).rstrip()
        for row in cells
    ]
    if header:
        rule = _GAP.join("─" * width for width in widths)
        lines[:1] = [click.style(lines[0], bold=True), dim(rule)]
    return "\n".join(lines)


def _fitted(widths: list[int], whole: Collection[int], room: int) -> list[int]:
    """Narrow the widest columns until all fit, but never those that must stay whole."""
    room -= len(_GAP) * (len(widths) - 1)
    for most in range(room, _NARROWEST - 1, -1):
        narrowed = [width if at in whole else min(width, most) for at, width in enumerate(widths)]
        if sum(narrowed) <= room:
            return narrowed
    return widths


def _padded(cell: str, width: int, right: bool) -> str:
    if _width(cell) > width:
        cell = cell[:width]
        while _width(cell) >= width:
            cell = cell[:-1]
        cell += "…"
    padding = " " * (width - _width(cell))
    return padding + cell if right else cell + padding


def _width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    spacing = (c for c in text if unicodedata.category(c) != "Mn")
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in spacing)
