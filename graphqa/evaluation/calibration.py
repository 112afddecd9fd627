"""Whether confidence means what it says."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

_BINS = 10


class Forecast(NamedTuple):
    confidence: float
    right: bool


class Point(NamedTuple):
    """What answering only from some confidence upwards gives. Shares are from 0 to 1."""

    threshold: float
    coverage: float
    precision: float


def calibration_error(forecasts: Sequence[Forecast]) -> float | None:
    """The expected gap between confidence and the share right, over ten bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, right in forecasts:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
    return sum(map(abs, gaps.values())) / len(forecasts) if forecasts else None


def precision_curve(forecasts: Sequence[Forecast], total: int) -> list[Point]:
    """A point for each distinct confidence, highest first. Coverage is a share of `total`."""
    points, given, right = [], 0, 0
    for threshold, tied in groupby(sorted(forecasts, reverse=True), lambda one: one.confidence):
        for forecast in tied:
            given, right = given + 1, right + forecast.right
        points.append(Point(threshold, given / total, right / given))
    return points
