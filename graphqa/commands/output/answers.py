"""A result as people read it."""

import re
from collections import Counter
from collections.abc import Sequence

import click

from graphqa.answering.result import Alternative, Result, cells_of, name_of
from graphqa.commands.output.layout import dim, one_line, table
from graphqa.evaluation.questions import Answer

_SHOWN = 20
_INLINE = 3
_NOT_A_QUANTITY = re.compile(
    r"\b(id|identifier|code|zip|postcode|isbn|sku|phone|telephone|fax|serial|extension|year|no"
    r"|number(?! of))\b",
    re.IGNORECASE,
)
_PLACES = 4


def result_text(result: Result, pick: str, more: str | None) -> str:
    """The answers, how the question was read, and any close readings.

    `pick` is what the user types before a reading's number to take it, and `more` what they type
    to see the whole of a long list. Without `more`, every list is whole.
    """
    if result.status == "answered":
        lines = [_answers_text(result.answers, result.columns, more)]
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


def column_text(cells: Sequence[Answer], name: str = "") -> list[str]:
    """A column's cells, with thousands marked unless they may be years or identifiers.

    >>> column_text([31989256, 1100]), column_text([1997]), column_text([40123], "order id")
    (['31,989,256', '1,100'], ['1997'], ['40123'])
    """
    large = any(_is_number(cell) and abs(cell) >= 10_000 for cell in cells)
    marks = "," if large and not _NOT_A_QUANTITY.search(name) else ""
    return [f"{_rounded(cell):{marks}}" if _is_number(cell) else name_of(cell) for cell in cells]


def inline(answers: Sequence[Answer]) -> str:
    """The first few answers, on one line."""
    names = [
        " / ".join(column_text([c])[0] for c in cells_of(answer)) for answer in answers[:_INLINE]
    ]
    more = f" and {len(answers) - _INLINE:,} more" if len(answers) > _INLINE else ""
    return "; ".join(names) + more


def _answers_text(answers: Sequence[Answer], columns: Sequence[str], more: str | None) -> str:
    shown = [cells_of(answer) for answer in answers[: _SHOWN if more else None]]
    if len(columns) == 1:
        text = "\n".join(_list_lines([row[0] for row in shown], columns[0]))
    else:
        cells = list(zip(*shown, strict=True))
        numeric = [at for at, column in enumerate(cells) if any(map(_is_number, column))]
        text = table(list(zip(*map(column_text, cells, columns), strict=True)), columns, numeric)
    if len(shown) < len(answers):
        text += "\n" + dim(f"… {len(answers):,} in all; {more} lists them")
    return text


def _list_lines(cells: list[Answer], column: str) -> list[str]:
    """A line for each cell. Namesakes are told apart by their IRIs."""
    names = list(map(one_line, column_text(cells, column)))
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


def _is_number(cell: Answer) -> bool:
    return type(cell) in (int, float)


def _rounded(number: float) -> float:
    """Four decimal places, or four digits of a small number, are as many as people read."""
    if isinstance(number, int):
        return number
    number = round(number, _PLACES) if abs(number) >= 1 else float(f"{number:.{_PLACES}g}")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
