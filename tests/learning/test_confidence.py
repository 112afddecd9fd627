import numpy as np
import pytest

from graphqa.learning.confidence import Trial, calibrate, probability
from graphqa.learning.signs import PRIORS


def signs(odds):
    """A reading with only the constant sign and its odds among the readings."""
    return [1.0, odds] + [0.0] * (len(PRIORS) - 2)


def test_calibration_recovers_how_often_each_kind_of_reading_is_right():
    chance = np.random.default_rng(0)
    rates = {-2.0: 0.1, 0.0: 0.3, 2.0: 0.62}
    trials = [
        Trial(signs(odds), chance.random() < rate) for odds, rate in list(rates.items()) * 1000
    ]
    assert probability(signs(2.0), {}) > 0.8
    fitted = calibrate(trials, {})
    for odds, rate in rates.items():
        assert probability(signs(odds), fitted) == pytest.approx(rate, abs=0.04)


@pytest.mark.parametrize("outcomes", [[True, False] * 20, [True] * 500])
def test_few_or_one_sided_trials_keep_the_earlier_calibration(outcomes):
    assert calibrate([Trial(signs(1.0), right) for right in outcomes], {"any": 3}) == {"any": 3}
