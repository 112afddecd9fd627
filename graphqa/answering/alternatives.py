"""The readings that come close to the chosen one, and answer differently."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from graphqa.answering.readings import reading_line
from graphqa.graphs.query import Select
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.learning.signs import chances
from graphqa.store.interface import Cell, Entity

Rows: TypeAlias = Sequence[tuple[Cell, ...]]

_CONSIDERED = 8
_OFFERED = 3
_CLOSE = 0.25
"""The least share of the chosen reading's chance that another must have."""
_LONGEST = 1000
"""Longer lists would cost more to spell out than the question took to answer."""


def close_readings(analysis: Analysis, choice: int, rows: Rows) -> dict[int, Rows]:
    """Reading `choice`, which gives `rows`, and then its close rivals. No two answer alike."""
    scene, belief = analysis.scene, chances(analysis)
    chosen = analysis.readings[choice]
    found = {choice: rows}
    for at, reading in enumerate(analysis.readings[:_CONSIDERED]):
        if belief[at] < _CLOSE * belief[choice] or len(found) > _OFFERED:
            break
        if at == choice or _same_terms(reading, chosen) or _too_long(analysis, reading):
            continue
        other = scene.store.run(reading.query, scene.known).rows
        alike = (len(one) == len(other) and set(one) == set(other) for one in found.values())
        if other and not any(alike):
            found[at] = other
    return found


def told_apart(analysis: Analysis, choices: Iterable[int]) -> dict[int, str]:
    """A line for each of some readings. Those that differ only in a namesake give its IRI too."""
    store, readings = analysis.scene.store, analysis.readings
    lines = {at: reading_line(store, readings[at].query) for at in choices}
    terms = {at: {t for m in readings[at].support.mentions for t in m.terms} for at in lines}
    told = {}
    for at, line in lines.items():
        shared = set.intersection(*(terms[other] for other in lines if lines[other] == line))
        own = store.cells(sorted(terms[at] - shared)) if terms[at] != shared else []
        told[at] = line + "".join(f" <{cell.iri}>" for cell in own if isinstance(cell, Entity))
    return told


def _same_terms(one: Reading, other: Reading) -> bool:
    if one.terms is None or other.terms is None:
        return False
    return one.terms.tobytes() == other.terms.tobytes()


def _too_long(analysis: Analysis, reading: Reading) -> bool:
    if reading.terms is not None:
        return len(reading.terms) > _LONGEST
    rows = reading.query.rows if isinstance(reading.query, Select) else None
    return rows is not None and len(analysis.scene.terms(rows)) > _LONGEST
