"""Read questions from CSV or TSV, as people save it from a spreadsheet."""

import csv
import datetime
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from graphqa.errors import InputError
from graphqa.evaluation.fields import Record, field_named
from graphqa.language.quantities import find_values
from graphqa.language.tokens import tokenize

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_BOOLEANS = {"yes": True, "no": False, "true": True, "false": False}
_IRI = re.compile(r"<?((?:https?://|urn:)[^\s<>]+)>?")
_AMOUNT = re.compile(r"([-−]?)[$€£¥]?\s?(\d[\d.,'’\s]*?)\s?[%$€£¥]?")
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_POINTED = re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}([,'’\s]\d{3})+)(\.\d+)?")
_SLASHED_DATE = re.compile(r"\d\d?([/.-])\d\d?\1\d{4}|\d\d?/\d\d?/\d\d")
_ASKS_DATE = re.compile(r"when (is|was|were|did|does|do|will)\b|(on )?(what|which) date\b", re.I)


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str] | None
    """Without the empty ones at the end. None if the row's quotes do not pair up."""


class _Header(NamedTuple):
    delimiter: str
    row: _Row
    fields: list[str | None]


def has_header(text: str) -> bool:
    """Whether some row near the top names a column of questions."""
    return _find_header(text.split("\n")) is not None


def records(text: str) -> Iterator[tuple[int, Record | InputError]]:
    """Each question's line, and its fields or what is wrong with it."""
    lines = text.split("\n")
    header = _find_header(lines)
    if header is None or len(header.fields) == 1:
        yield from _one_column(lines, header)
        return
    for row in _rows(lines, header.delimiter):
        if row.line > header.row.line and row.cells != header.row.cells:
            try:
                yield row.line, _record(row, header)
            except InputError as error:
                yield row.line, error


def _rows(lines: list[str], delimiter: str) -> Iterator[_Row]:
    """The rows that are not blank. A stray quote spoils its own line and no other."""
    at = 0
    while at < len(lines):
        rest = (lines[line].rstrip(" ") + "\n" for line in range(at, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error:
            yield _Row(at + 1, lines[at], None)
            at += 1
            continue
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield _Row(at + 1, "\n".join(lines[at : at + reader.line_num]), cells)
        at += reader.line_num


def _find_header(lines: list[str]) -> _Header | None:
    """The row that names the most fields, since a title may well be "Questions" too."""
    candidates = (
        _Header(delimiter, row, [field_named(cell) for cell in row.cells or ()])
        for delimiter in _DELIMITERS
        for row in islice(_rows(lines, delimiter), _ROWS_ABOVE_HEADER)
    )
    return max(
        (header for header in candidates if "question" in header.fields),
        key=lambda header: (len(set(header.fields) - {None}), len(header.fields)),
        default=None,
    )


def _one_column(lines: list[str], header: _Header | None) -> Iterator[tuple[int, Record]]:
    """Whole lines as questions, since nobody quotes the commas in a list typed by hand."""
    top = header.row.line if header else 0
    for delimiter in ",;\t":
        rows = [row for row in _rows(lines, delimiter) if row.line > top]
        split = [row for row in rows if _has_columns(row, delimiter)]
        if 2 * len(split) > len(rows):
            raise InputError(
                f"line {split[0].line}: there are several columns, and no header says which is "
                'which. Name them in a first row, such as "question,answer".'
            )
    for row in _rows(lines, ","):
        text = row.cells[0] if row.cells and len(row.cells) == 1 else row.text
        if row.line > top and (text := text.strip(";\t ")):
            yield row.line, {"question": text}


def _has_columns(row: _Row, delimiter: str) -> bool:
    """Whether the delimiter parts cells here, unlike the commas of "Paris, France" or 1,500."""
    boundary = rf"[?\"]{delimiter}|{delimiter}(?! |\d{{3}}\b)"
    return len(row.cells or ()) > 1 and re.search(boundary, row.text) is not None


def _record(row: _Row, header: _Header) -> Record:
    if row.cells is None:
        raise InputError('a quote is not closed. Quote the whole cell, and double any " inside it.')
    if len(row.cells) > len(header.fields):
        raise InputError(
            f"there are {len(row.cells)} cells, but the header has {len(header.fields)}. "
            f"Put quotes around any cell that holds {header.delimiter!r}."
        )
    record: Record = {}
    typed: list[str] = []
    for field, heading, cell in zip(header.fields, header.row.cells or (), row.cells, strict=False):
        if field == "answers":
            typed += _parts(cell, r"[|\n]")
        elif field == "tags":
            record[field] = _parts(cell, r"[|,;]")
        elif field == "alternatives" and cell:
            record[field] = [_parts(cell, r"[|\n]")]
        elif field and (field not in record or heading.lower() == field):
            record[field] = cell
    if typed:
        _refuse_day_numbers(record.get("question", ""), typed)
        record["answers"] = [_answer(text, header.delimiter) for text in typed]
        # A graph may hold "yes", a URL or "25/12/2024" as plain text, so that is right too.
        if list(map(str, record["answers"])) != typed:
            record.setdefault("alternatives", []).append(typed)
    return record


def _refuse_day_numbers(question: str, answers: list[str]) -> None:
    """A date in a cell that is formatted as a number is saved as its count of days since 1900."""
    for answer in answers:
        if _ASKS_DATE.match(question) and re.fullmatch(r"[1-6]\d{4}", answer):
            raise InputError(
                f'the answer "{answer}" looks like a spreadsheet\'s number for a date. '
                "Format the cell as a date, such as 2024-12-25."
            )


def _parts(cell: str, separator: str) -> list[str]:
    return [part.strip() for part in re.split(separator, cell) if part.strip()]


def _answer(text: str, delimiter: str) -> object:
    """What a cell stands for, whichever way the spreadsheet chose to show it."""
    if text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    if found := _IRI.fullmatch(text):
        return {"iri": found[1]}
    if (found := _AMOUNT.fullmatch(text)) and (size := _size(found[2], delimiter)) is not None:
        return -size if found[1] else size
    return iso_date(text) or text


def _size(digits: str, delimiter: str) -> int | float | None:
    """Semicolons are the delimiter where the decimal mark may be a comma."""
    if delimiter == ";" and _EITHER_MARK.fullmatch(digits):
        whole, rest = digits[:-4], digits[-3:]
        raise InputError(
            f'the answer "{digits}" may be thousands or a fraction. '
            f"Write {whole}{rest} or {whole}.{rest}0."
        )
    for spelling in (digits, digits.translate(str.maketrans(".,", ",."))):
        if _POINTED.fullmatch(spelling):
            plain = re.sub(r"[^\d.]", "", spelling)
            return float(plain) if "." in plain else int(plain)
    return None


def iso_date(text: str) -> str | None:
    """The day that all of a text spells, if any. Raises `InputError` if it may be either of two."""
    text = re.sub(r"[ T]0?0:00(:00)?$", "", text)
    if not re.search(r"\d{4}|/\d\d$", text):
        return None
    tokens = tokenize(text)
    for value in find_values(tokens, datetime.date.today()):
        if (value.start, value.end) != (0, len(tokens)):
            break
        if value.doubt and _SLASHED_DATE.fullmatch(text):
            raise InputError(f"the answer {value.doubt}")
        if value.period:
            ends = (value.period.start, value.period.end)
            start, end = (datetime.date.fromisoformat(f"{day}-01-01"[:10]) for day in ends)
            return start.isoformat() if (end - start).days == 1 else None
    return None
