"""How likely a reading is to be right: a logistic model over its signs."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from graphqa.grounding.candidates import Analysis
from graphqa.learning.doubts import doubt, suggestion, unexplained
from graphqa.learning.signs import PRIORS, signs_of

DEFAULT_CONFIDENCE = 0.6
_FEWEST_TRIALS = 150
_TRUST = 10.0
"""How much more freely the earlier calibration is rescaled than any one sign is reweighed."""


class Verdict(NamedTuple):
    confidence: float
    """The probability that the reading's answers are exactly right."""
    doubt: str
    """Why the question should be declined whatever the confidence, or ""."""
    advice: str
    """The reason to give, with something to try, if the confidence is too low."""


class Trial(NamedTuple):
    """The signs of a best reading, chosen by weights that had not seen its question."""

    signs: list[float]
    right: bool
    weight: float = 1.0


def judge(analysis: Analysis, calibration: Mapping[str, float], choice: int = 0) -> Verdict:
    """Weigh reading number `choice`. With no readings at all, the verdict is a doubt."""
    if not analysis.readings:
        return Verdict(
            0.0, f"nothing in this graph matches the question. {suggestion(analysis)}", ""
        )
    reading = analysis.readings[choice]
    confidence = probability(signs_of(analysis, choice), calibration)
    advice = "no one reading of the question is likely enough. Say more, or pick a reading."
    if confidence < 0.9:
        kinds = "name", "noun", "noun or verb", "adjective"
        for word in unexplained(analysis, reading, *kinds, under=0.6)[:1]:
            advice = f'it is not clear what "{word.lemma}" means here. {suggestion(analysis)}'
    return Verdict(confidence, doubt(analysis, reading), advice)


def probability(signs: Sequence[float], calibration: Mapping[str, float]) -> float:
    odds = sum(
        calibration.get(n, p) * sign for (n, p), sign in zip(PRIORS.items(), signs, strict=True)
    )
    return 1 / (1 + math.exp(-max(odds, -30)))


def calibrate(trials: Sequence[Trial], earlier: Mapping[str, float]) -> dict[str, float]:
    """Refit an earlier calibration to some trials, if they are enough to tell anything."""
    from sklearn.linear_model import LogisticRegression

    outcomes = [trial.right for trial in trials]
    if len(trials) < _FEWEST_TRIALS or len(set(outcomes)) < 2:
        return dict(earlier)
    before = np.array([earlier.get(name, prior) for name, prior in PRIORS.items()])
    signs = np.array([trial.signs for trial in trials])
    inputs = np.column_stack([_TRUST * (signs @ before), signs])
    fitted = LogisticRegression(C=0.3, max_iter=2000).fit(
        inputs, outcomes, [t.weight for t in trials]
    )
    weights = _TRUST * fitted.coef_[0, 0] * before + fitted.coef_[0, 1:]
    weights[0] += fitted.intercept_[0]
    return dict(zip(PRIORS, weights.round(4).tolist(), strict=True))
