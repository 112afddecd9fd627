"""How likely the best reading is to be right, and why it should not be trusted if it is not."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from graphqa.grounding.candidates import Analysis

DEFAULT_CONFIDENCE = 0.5


class Verdict(NamedTuple):
    confidence: float
    """The probability that the reading's answers are exactly right."""
    doubt: str
    """Why the question should be declined whatever the confidence, or ""."""
    advice: str
    """The reason to give, with something to try, if the confidence is too low."""


def chances(analysis: Analysis) -> list[float]:
    """Each reading's share of the ranker's belief. They sum to one."""
    scores = np.array([reading.support.total for reading in analysis.readings])
    weights = np.exp(scores - scores.max(initial=-np.inf))
    return (weights / weights.sum()).tolist()  # type: ignore[no-any-return]


def judge(analysis: Analysis, calibration: Mapping[str, float], choice: int = 0) -> Verdict:
    """Weigh reading number `choice`. With no readings at all, the verdict is a doubt."""
    if not analysis.readings:
        return Verdict(0.0, "nothing in this graph matches the question.", "")
    return Verdict(chances(analysis)[choice], "", "no reading of the question is likely enough.")
