"""The readings that come close to the chosen one, and answer differently."""

from collections.abc import Mapping, Sequence

from graphqa.answering.readings import reading_line
from graphqa.answering.result import Alternative, answers_of
from graphqa.graphs.query import Select
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.learning.confidence import chances, judge
from graphqa.store.interface import Cell

_CONSIDERED = 8
_OFFERED = 3
_CLOSE = 0.25
"""The least share of the chosen reading's chance that another must have."""
_LONGEST = 1000
"""Longer lists would cost more to spell out than the question took to answer."""


def alternatives_to(
    analysis: Analysis,
    calibration: Mapping[str, float],
    choice: int,
    rows: Sequence[tuple[Cell, ...]],
) -> list[Alternative]:
    """The close rivals of reading `choice`, which gives `rows`. Each has answers of its own."""
    scene, belief = analysis.scene, chances(analysis)
    chosen = analysis.readings[choice]
    seen = [rows]
    found: list[Alternative] = []
    for at, reading in enumerate(analysis.readings[:_CONSIDERED]):
        if belief[at] < _CLOSE * belief[choice] or len(found) == _OFFERED:
            break
        if at == choice or _same_terms(reading, chosen) or _too_long(analysis, reading):
            continue
        other = scene.store.run(reading.query, scene.known).rows
        if other and not any(len(one) == len(other) and set(one) == set(other) for one in seen):
            seen.append(other)
            found.append(alternative(analysis, calibration, at, other))
    return found


def alternative(
    analysis: Analysis,
    calibration: Mapping[str, float],
    choice: int,
    rows: Sequence[tuple[Cell, ...]],
) -> Alternative:
    """Reading `choice`, which gives `rows`, as something to pick."""
    return Alternative(
        choice=choice,
        reading=reading_line(analysis.scene.store, analysis.readings[choice].query),
        confidence=round(float(judge(analysis, calibration, choice).confidence), 4),
        answers=answers_of(rows),
    )


def _same_terms(one: Reading, other: Reading) -> bool:
    if one.terms is None or other.terms is None:
        return False
    return one.terms.tobytes() == other.terms.tobytes()


def _too_long(analysis: Analysis, reading: Reading) -> bool:
    if reading.terms is not None:
        return len(reading.terms) > _LONGEST
    rows = reading.query.rows if isinstance(reading.query, Select) else None
    return rows is not None and len(analysis.scene.terms(rows)) > _LONGEST
