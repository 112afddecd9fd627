"""Say so when a question may have been missed only for the way that its gold is written."""

from collections.abc import Iterable, Iterator

from graphqa.errors import InputError
from graphqa.evaluation.questions import Question
from graphqa.evaluation.spreadsheets import iso_date

_LONGEST_DATE = 40


def date_advice(missed: Iterable[Question]) -> str | None:
    """A warning about gold such as "25/12/2024", which no date of a graph equals.

    JSON is not read as loosely as a spreadsheet, since published scores compare its text as it is.
    """
    found = [(question, day) for question in missed if (day := next(_odd_dates(question), None))]
    if not found:
        return None
    question, day = found[0]
    others = f" {len(found):,} missed questions have such an answer." * (len(found) > 1)
    return (
        f'{question.place or question.id}: the answer "{day}" is compared as text. '
        f"If the graph holds a date, write it like 2024-12-25.{others}"
    )


def _odd_dates(question: Question) -> Iterator[str]:
    for answer in question.answers or ():
        for cell in answer if isinstance(answer, list) else [answer]:
            if isinstance(cell, str) and len(cell) <= _LONGEST_DATE and _is_odd_date(cell.strip()):
                yield " ".join(cell.split())


def _is_odd_date(text: str) -> bool:
    try:
        day = iso_date(text)
    except InputError:
        return True
    return day is not None and not text.startswith(day)
