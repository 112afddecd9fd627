"""Wordings that no query can say yet, and that would pass for simpler ones."""

from collections.abc import Iterator

from graphqa.ccg.logic import Word
from graphqa.graphs.query import Ask, Best, Function, Measure, Select
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.store.interface import Kind

_ROUGHLY = ("about", "around", "approximately", "roughly", "nearly", "almost")
_PERIODS = {"century": 0, "decade": 0, "year": 4, "quarter": 0, "month": 7, "week": 0}
"""How long a date may be and still be one such period."""
_UNIONS = ("and: any of them", "and: any of them, after a verb", "and: either value", "union")


def pitfalls(analysis: Analysis, reading: Reading) -> Iterator[str]:
    """A reason to decline for each that the question has."""
    words = [token.word for token in analysis.tokens]
    yield from _of_numbers(analysis, words)
    yield from _of_periods(analysis, reading)
    if "only" in words and not reading.support.cover[words.index("only")]:
        yield 'it is not clear what "only" applies to. Say it in other words.'
    if "both" in words and reading.support.notes(*_UNIONS):
        yield 'it is not clear what "both" applies to. Say it in other words.'
    if not analysis.request.columns:
        yield "it is not clear what the question is about. Say it in other words."
    elif isinstance(reading.query, Ask) and analysis.request.polar:
        subject, kinds = analysis.request.columns[0], analysis.scene.wording.kinds
        if subject.mark("all", "each"):
            yield "it cannot tell whether something holds of all. Ask which it does not hold of."
        if subject.name and any(kinds[at] for at, w in enumerate(words) if w in ("not", "n't")):
            yield '"yes" and "no" have no single meaning after "not". Ask without it.'


def _of_periods(analysis: Analysis, reading: Reading) -> Iterator[str]:
    """Groups of dates would pass for groups of years or months."""
    scene, query, request = analysis.scene, reading.query, analysis.request
    if not (isinstance(query, Select) and query.rows):
        return
    measures = [*query.columns, *(part.measure for part in query.rows if isinstance(part, Best))]
    grouped = any(isinstance(m, Measure) and m.function is not Function.VALUE for m in measures)
    rows = scene.terms(query.rows)
    if not grouped or scene.kind(rows) is not Kind.DATE:
        return
    (date,) = scene.store.cells(rows[:1].tolist())
    for phrase in filter(None, (request.key, *request.columns)):
        for noun in phrase.nouns[-1:]:
            if len(str(date)) > _PERIODS.get(noun.lemma, len(str(date))):
                yield f"it cannot group dates by {noun.lemma}. Ask about one at a time."


def _of_numbers(analysis: Analysis, words: list[str]) -> Iterator[str]:
    for value in analysis.scene.values.values():
        text = analysis.scene.wording.text(Word(value.start, value.end, ""))
        before = words[value.start - 1] if value.start else ""
        after = [*words[value.end : value.end + 3], "", ""]
        times = after[0] == "times"
        if (times or text.lower() == "twice") and (
            after[times] in ("the", "as") or "than" in after
        ):
            yield f'it cannot compare with a multiple, such as "{text}". Give the number itself.'
        if after[0] in ("more", "less", "fewer") and after[1] == "than":
            yield f'it cannot compare by a margin, such as "{text} {after[0]}". Give the number.'
        if before in _ROUGHLY and not value.period:
            yield f'"{before} {text}" has no single meaning. Give a range, with "between".'
        if after[0] in ("bc", "bce"):
            yield "dates before the year 1 cannot be asked about."
