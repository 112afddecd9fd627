"""Results for programs and spreadsheets: always whole, and always UTF-8."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence

import click

from graphqa.answering.result import Result, cells_of, name_of
from graphqa.commands.output.layout import one_line
from graphqa.evaluation.questions import Answer

_HEADER = ("id", "question", "status", "answers", "reading", "confidence", "reason", "notes")
_CONTROL = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
"""What `json.dumps` leaves bare, though it can drive a terminal, end a line or fail to encode."""
_FORMULA = re.compile(r"[=+\-@]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")
_RETYPED = re.compile(r"0\d+|\d{16,}|\d+[eE]\d+")
"""Codes that a spreadsheet would turn into some other number."""


def emit(pieces: Iterable[str]) -> None:
    """Write each piece as soon as it is made."""
    for piece in pieces:
        click.echo(piece.encode(), nl=False)


def json_line(record: object) -> str:
    text = json.dumps(record, ensure_ascii=False)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def json_array(results: Iterable[Result]) -> Iterator[str]:
    """One array, with a result on each line."""
    yield "["
    for at, result in enumerate(results):
        yield ("," if at else "") + "\n" + json_line(result.to_json()).rstrip()
    yield "\n]\n"


def answers_csv(result: Result) -> Iterator[str]:
    """The answers of one question as a table."""
    if result.columns:
        yield _csv_line(result.columns)
    yield from (_csv_line(cells_of(answer)) for answer in result.answers)


def results_csv(results: Iterable[Result], sparql: bool) -> Iterator[str]:
    """A row for each question. Answers are parted by " | ", and the cells of a row by "; "."""
    header = (*_HEADER, "sparql") if sparql else _HEADER
    yield _csv_line(header)
    for result in results:
        rows = ["; ".join(map(name_of, cells_of(answer))) for answer in result.answers]
        single = len(rows) == 1 and len(result.columns) == 1
        answers = result.answers[0] if single else " | ".join(rows)
        record = result.to_json() | {"answers": answers, "notes": " ".join(result.notes)}
        yield _csv_line([record[name] for name in header])


def _csv_line(cells: Sequence[Answer]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_csv_cell, cells))
    return line.getvalue()


def _csv_cell(cell: Answer) -> str:
    """A cell that a spreadsheet shows as it is: an apostrophe marks text that it would evaluate."""
    text = one_line(name_of(cell))
    if isinstance(cell, int | float) or _NUMBER.fullmatch(text):
        return text
    return f"'{text}" if _FORMULA.match(text) or _RETYPED.fullmatch(text) else text
