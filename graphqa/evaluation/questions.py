"""Read a file of questions, with whatever it says about their answers."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from graphqa.errors import InputError
from graphqa.evaluation import published, spreadsheets
from graphqa.evaluation.fields import Record, field_named

Answer: TypeAlias = Any
"""As in JSON: a string, number or boolean, `{"iri", "label"}`, or a list of those for a row."""
_Item: TypeAlias = tuple[str, Record | InputError]
"""Where in the file a question is, and its fields or what is wrong with it."""

_JSON_DOCUMENT = re.compile(r'\s*(\[\s*[{"\]]|\{[ \t]*\n)')
_JSON_LINE = re.compile(r'^\s*\{\s*["\']', re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Question:
    """A question and its gold: answers, a query that yields them, both or neither."""

    id: str | int
    text: str
    answers: tuple[Answer, ...] | None = None
    """None if the file gives none, which differs from an answer that is empty."""
    alternatives: tuple[tuple[Answer, ...], ...] = ()
    """Other lists of answers that are just as right."""
    sparql: str | None = None
    formula: str | None = None
    """A logical form in lambda DCS, as Free917 has."""
    tags: tuple[str, ...] = ()
    place: str = ""
    """The file and line, for messages."""


@dataclass(frozen=True, slots=True)
class Mistake:
    """An entry that could not be read. Its message names the file, the line and the cause."""

    id: str | int
    message: str


def read_questions(path: str | PathLike[str]) -> list[Question]:
    """The questions in a file, or in standard input for "-". Any mistake is an `InputError`.

    The file may be JSON Lines, CSV or TSV, one question a line, or the published JSON of
    WebQuestions, WebQSP, Free917 or QALD.
    """
    questions = []
    for entry in read_entries(path):
        if isinstance(entry, Mistake):
            raise InputError(entry.message)
        questions.append(entry)
    return questions


def read_entries(
    path: str | PathLike[str], *, may_be_empty: bool = False
) -> list[Question | Mistake]:
    """Like `read_questions`, but a bad entry takes its turn as a `Mistake` and spoils no other."""
    name = _name(path)
    text = _read_text(path, name)
    try:
        items = list(_items(text, Path(path).suffix.lower()))
    except InputError as error:
        raise InputError(f"{name}, {error}") from error
    if not (items or may_be_empty):
        raise InputError(f"{name}: there are no questions in it.")
    return [_entry(record, at, f"{name}, {where}") for at, (where, record) in enumerate(items, 1)]


def entry_of(item: object, position: int) -> Question | Mistake:
    """The entry for a JSON value, at some position in a list of questions."""
    return _entry(_record(item), position, f"Question {position}")


def _name(path: str | PathLike[str]) -> str:
    return "standard input" if str(path) == "-" else str(path)


def _read_text(path: str | PathLike[str], name: str) -> str:
    advice = "Save it as UTF-8 text; in a spreadsheet, that is CSV UTF-8."
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8. {advice}") from error
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file. {advice}")
    return StringIO(text, newline=None).read()


def _items(text: str, suffix: str) -> Iterator[_Item]:
    if not text.strip():
        return
    tabular = suffix in (".csv", ".tsv")
    if not tabular and (
        suffix in (".json", ".jsonl", ".ndjson")
        or _JSON_DOCUMENT.match(text)
        or _JSON_LINE.search(text)
    ):
        yield from _json_items(text, suffix)
    elif tabular or spreadsheets.has_header(text):
        yield from ((f"line {line}", record) for line, record in spreadsheets.records(text))
    else:
        yield from ((where, {"question": line}) for where, line in _lines(text))


def _lines(text: str) -> Iterator[tuple[str, str]]:
    return ((f"line {at}", line) for at, line in enumerate(text.split("\n"), 1) if line.strip())


def _json_items(text: str, suffix: str) -> Iterator[_Item]:
    try:
        items = published.items(_decoded(text))
    except json.JSONDecodeError as error:
        line_by_line = error.msg == "Extra data" or suffix != ".json"
        if _JSON_DOCUMENT.match(text) or not line_by_line:
            raise InputError(f"line {error.lineno}: {_bad_json(error)}") from error
    else:
        if items is not None:
            yield from ((f"question {at}", _record(item)) for at, item in enumerate(items, 1))
            return
        if _JSON_DOCUMENT.match(text):
            yield "line 1", _record(_decoded(text))
            return
    for where, line in _lines(text):
        try:
            yield where, _record(_decoded(line))
        except json.JSONDecodeError as error:
            yield where, InputError(_bad_json(error))


def _decoded(text: str) -> object:
    """As `json.loads`, whose limits on depth and digits are raised as any other bad JSON is."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        raise
    except RecursionError as error:
        raise json.JSONDecodeError("Too deep a nesting in the value", text, 0) from error
    except ValueError as error:
        raise json.JSONDecodeError("Too long a number in the value", text, 0) from error


def _bad_json(error: json.JSONDecodeError) -> str:
    return f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."


def _record(item: object) -> Record | InputError:
    if isinstance(item, str):
        return {"question": item}
    if not isinstance(item, dict):
        return InputError('expected an object such as {"question": "Who directed Titanic?"}.')
    try:
        record = published.convert(item)
    except InputError as error:
        return error
    if record is None:
        record = {field_named(key) or key: value for key, value in item.items()}
        record |= {key: value for key, value in item.items() if field_named(key) == key}
    return record


def _entry(record: Record | InputError, position: int, place: str) -> Question | Mistake:
    if isinstance(record, InputError):
        return Mistake(position, f"{place}: {record}")
    given = record.get("id")
    if isinstance(given, float) and given.is_integer():  # As a data frame saves whole numbers.
        given = int(given)
    if isinstance(given, bool | float | list | dict):
        return Mistake(position, f'{place}: "id" must be text or a whole number, not {given}.')
    name = position if given in (None, "") else given
    try:
        return _question(record, name, place)
    except InputError as error:
        return Mistake(name, f"{place}: {error}")


def _question(record: Record, name: str | int, place: str) -> Question:
    text = _text(record, "question")
    if text is None:
        raise InputError('there is no question. Put its text under "question".')
    tags = tuple(str(tag).strip().lower() for tag in _listed(record.get("tags")))
    answers = None if record.get("answers") is None else _answers(record["answers"])
    if answers is None and {"empty", "unanswerable"} & set(tags) and not record.get("sparql"):
        answers = ()
    alternatives = tuple(map(_answers, _listed(record.get("alternatives"))))
    sparql, formula = _text(record, "sparql"), _text(record, "formula")
    return Question(name, text, answers, alternatives, sparql, formula, tags, place)


def _text(record: Record, field: str) -> str | None:
    value = record.get(field)
    if value is None:
        return None
    if not isinstance(value, str):
        raise InputError(f'"{field}" must be text, not {json.dumps(value)}.')
    return value.strip() or None


def _listed(value: object) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _answers(value: object) -> tuple[Answer, ...]:
    answers = _listed(value)
    for cell in (cell for answer in answers for cell in _listed(answer)):
        named = isinstance(cell, Mapping) and isinstance(cell.get("iri"), str)
        if isinstance(cell, list | Mapping) and not named:
            raise InputError(
                f"{json.dumps(cell)} is not an answer. Write text, a number, true or false, "
                '{"iri": ...}, or a list of those for a row.'
            )
    return tuple(answers)
