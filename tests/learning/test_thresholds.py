from graphqa.grounding.glosses import Threshold
from graphqa.learning.thresholds import Cut, thresholds


def cuts(*gaps):
    return [Cut("major", "City", "population", ">", *gap) for gap in gaps]


def test_the_roundest_number_in_every_gap_is_learned():
    found = thresholds(cuts((120_000, 158_000), (141_000, 400_000), (90_000, 171_000)))
    assert found == (Threshold("major", "City", "population", ">", 150_000),)


def test_two_questions_are_too_few():
    assert thresholds(cuts((1, 9), (2, 8))) == ()


def test_questions_that_disagree_teach_nothing():
    assert thresholds(cuts(*[(1, 9)] * 3, *[(50, 60)] * 3)) == ()
