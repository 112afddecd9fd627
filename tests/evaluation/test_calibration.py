import pytest

from graphqa.evaluation.calibration import Forecast, calibration_error, precision_curve

FORECASTS = [Forecast(1.0, True), Forecast(0.9, False), Forecast(0.2, True), Forecast(0.2, False)]


def test_the_error_is_the_weighted_gap_of_each_bin():
    assert calibration_error(FORECASTS) == pytest.approx(0.5 * 0.45 + 0.5 * 0.3)
    assert calibration_error([]) is None


def test_equal_confidences_make_one_point():
    assert precision_curve(FORECASTS, 8) == [(1.0, 1 / 8, 1), (0.9, 2 / 8, 0.5), (0.2, 4 / 8, 0.5)]
