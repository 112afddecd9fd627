import pytest

from graphqa.evaluation.questions import Question
from graphqa.evaluation.scoring import Gold, Grade, bootstrap_interval, paired_interval, summarise
from graphqa.store.interface import Entity

LIMA = {"iri": "ex:lima", "label": "Lima"}


def gold(*answers, **fields):
    return Gold(Question(1, "?", answers, **fields))


@pytest.mark.parametrize(
    ("right", "given", "f1"),
    [
        (["a", "b", "c"], ["b", "x"], 0.4),
        (["New  York"], ["new york", "NEW YORK"], 1),
        (["Lima"], [LIMA], 1),
        ([LIMA], [Entity("ex:lima", None)], 1),
        ([LIMA], [Entity("ex:lima-ohio", "Lima")], 0),
        ([LIMA], ["Lima"], 0),
        (["1997"], [1997.0], 1),
        (["007"], [7], 0),
        ([1 / 3], [0.3333333], 1),
        ([1 / 3], [0.333], 0),
        ([10_000_000], [10_000_001], 0),
        ([True], [1], 0),
        ([True], [(True,)], 1),
        ([["Ann", 30], ["Bo", 40]], [(40, "Bo"), (30, "Ann")], 1),
        ([["Ann", 30], ["Bo", 40]], [["Ann", 30], [40, "Bo"]], 0.5),
        ([["Ann", 30]], ["Ann"], 0),
        ([], [], 1),
        ([], ["a"], 0),
        (["a"], [], 0),
    ],
)
def test_f1(right, given, f1):
    assert gold(*right).grade(given).f1 == f1


def test_a_hit_is_a_right_first_answer():
    assert gold("a").grade(["a", "x"]).hit
    assert not gold("a").grade(["x", "a"]).hit


def test_the_best_alternative_counts():
    assert gold("a", alternatives=(("b", "c"),)).grade(["c", "b"]) == Grade(1, True, True)


def test_tags_demand_their_status():
    statuses = ["answered", "empty", "declined", "error"]
    assert [gold(tags=("empty",)).grade([], s).f1 for s in statuses] == [0, 1, 0, 0]
    assert [gold(tags=("unanswerable",)).grade([], s).f1 for s in statuses] == [0, 0, 1, 0]
    assert gold("a").grade(["a"], "declined") == Grade(0, False, False)


def test_summary():
    grades = [Grade(1, True, True), Grade(0.5, True, True), *[Grade(0, False, False)] * 2]
    assert summarise(grades, [40, 10, 30, 20]).rounded() == {
        "n": 4,
        "f1": 37.5,
        "exact": 25,
        "hits1": 50,
        "answered": 50,
        "answered_f1": 75,
        "paper_precision": 50,
        "paper_recall": 25,
        "paper_f": 33.3,
        "p50_ms": 30,
        "p95_ms": 40,
    }
    assert summarise([]).f1 == 0


def test_the_interval_of_a_fair_coin_is_the_textbook_one():
    interval = bootstrap_interval([0, 1] * 200)
    assert interval == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.006)
    assert interval == bootstrap_interval([0, 1] * 200)


def test_pairing_removes_the_noise_that_two_systems_share():
    assert paired_interval([0.25, 1, 0.5], [0, 0.75, 0.25]) == (0.25, 0.25)
