"""A result as people read it."""

import re
from collections import Counter
from collections.abc import Sequence

import click

from graphqa.answering.result import Alternative, Result, cells_of, name_of
from graphqa.commands.output.layout import dim, one_line, table
from graphqa.evaluation.questions import Answer

SHOWN = 20
_INLINE = 3
_NOT_A_QUANTITY = re.compile(
    r"\b(id|identifier|code|zip|postcode|isbn|sku|phone|telephone|fax|serial|extension|year|no"
    r"|number(?! of))\b",
    re.IGNORECASE,
)
_SIGNIFICANT = 10


def result_text(result: Result, pick: str, limit: int | None = SHOWN) -> str:
    """The answers, how the question was read, and any close readings.

    `pick` is what the user types before a reading's number to take it.
    """
    if result.status == "answered":
        lines = [_answers_text(result.answers, result.columns, limit)]
    elif result.status == "empty":
        lines = ["None: the graph holds no answer to this."]
    else:
        start, colour = (
            ("No answer:", "yellow") if result.status == "declined" else ("Error:", "red")
        )
        lines = [f"{click.style(start, fg=colour)} {one_line(result.reason or '')}"]
    if result.reading is not None:
        lines.append(dim(f"Read as: {one_line(result.reading)} ({result.confidence:.0%} sure)"))
    lines += [click.style(one_line(note), fg="yellow") for note in result.notes]
    if result.alternatives:
        lines.append("It may mean:" if result.status == "declined" else "It may also mean:")
        lines += [_alternative_text(other, pick) for other in result.alternatives]
    return "\n".join(lines)


def cell_text(cell: Answer, column: str = "") -> str:
    """A cell with its thousands marked, unless its column holds years or identifiers.

    >>> cell_text(31989256), cell_text(1997), cell_text(40123, "order id"), cell_text(2 / 3)
    ('31,989,256', '1997', '40123', '0.6666666667')
    """
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return name_of(cell)
    if isinstance(cell, float) and abs(cell) < 10**_SIGNIFICANT:
        cell = float(f"{cell:.{_SIGNIFICANT}g}")
    number = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
    return str(number) if abs(number) < 10_000 or _NOT_A_QUANTITY.search(column) else f"{number:,}"


def inline(answers: Sequence[Answer]) -> str:
    """The first few answers, on one line."""
    names = [" / ".join(map(cell_text, cells_of(answer))) for answer in answers[:_INLINE]]
    more = f" and {len(answers) - _INLINE:,} more" if len(answers) > _INLINE else ""
    return ", ".join(names) + more


def _answers_text(answers: Sequence[Answer], columns: Sequence[str], limit: int | None) -> str:
    shown = [cells_of(answer) for answer in answers[:limit]]
    if len(columns) == 1:
        text = "\n".join(_list_lines([row[0] for row in shown], columns[0]))
    else:
        numeric = [
            at
            for at in range(len(columns))
            if all(type(row[at]) in (int, float, type(None)) for row in shown)
        ]
        text = table([list(map(cell_text, row, columns)) for row in shown], columns, numeric)
    if len(shown) < len(answers):
        text += dim(f"\n… and {len(answers) - len(shown):,} more, {len(answers):,} in all")
    return text


def _list_lines(cells: list[Answer], column: str) -> list[str]:
    """A line for each cell. Namesakes are told apart by their IRIs."""
    names = [one_line(cell_text(cell, column)) for cell in cells]
    counts = Counter(names)
    return [
        click.style(name, bold=len(cells) == 1)
        + (dim(f"  {one_line(cell['iri'])}") if counts[name] > 1 and isinstance(cell, dict) else "")
        for name, cell in zip(names, cells, strict=True)
    ]


def _alternative_text(other: Alternative, pick: str) -> str:
    answers = inline(other["answers"]) or "none"
    how = dim(f"({other['confidence']:.0%} sure; {pick} {other['choice']})")
    return f"  {one_line(other['reading'])}: {one_line(answers)} {how}"
