import numpy as np
import pytest

from graphqa.grounding.weights import Parameters
from graphqa.language.encoder import DIMENSIONS
from graphqa.learning.examples import Example
from graphqa.learning.perceptron import Schedule, fit

ONCE = Schedule(epochs=1, shuffles=1, margin=1, named_rate=1, pairing_rate=0.5)


def example(f1, names):
    """Candidate i has just the feature names[i], and pairs the cue "q" with that name."""
    count = len(f1)
    return Example(
        f1=np.float32(f1),
        names=list(names),
        large=False,
        values=np.eye(count, dtype=np.float32),
        cues=["q"],
        targets=list(names),
        pairs=np.int32([range(count), [0] * count, range(count)]),
        groups=np.eye(count, dtype=np.float32),
        question=np.zeros(DIMENSIONS, np.float32),
        glosses=np.zeros((0, DIMENSIONS), np.float32),
        projected=np.zeros((count, 0), np.float32),
    )


def test_a_mistake_moves_the_weights_towards_the_right_candidate():
    learned = fit([example([0, 1], "ab")], Parameters({"kept": 3}), ONCE)
    assert learned.named == {"kept": 3, "a": -1, "b": 1}
    pairings = learned.pairings
    assert (pairings.cues, pairings.targets) == (["q"], ["a", "b"])
    assert pairings.weights.tolist() == [-0.5, 0.5]


@pytest.mark.parametrize(("lead", "weight"), [(1.5, 1.5), (0.5, 1.5)])
def test_only_a_lead_within_the_margin_is_widened(lead, weight):
    assert fit([example([0, 1], "ab")], Parameters({"b": lead}), ONCE).named["b"] == weight


def test_the_best_scoring_of_the_right_candidates_is_the_one_learned():
    learned = fit([example([0, 1, 1], "abc")], Parameters({"a": 2, "c": 1}), ONCE)
    assert learned.named == {"a": 1, "c": 2}


def test_a_later_update_counts_for_less_in_the_average():
    learned = fit([example([0, 1], "ab"), example([0, 1], "cd")], Parameters(), ONCE)
    assert sorted([learned.named["b"], learned.named["d"]]) == [0.5, 1]


def test_an_example_with_no_share_teaches_nothing():
    learned = fit([example([0, 1], "ab"), example([0, 1], "cd")], Parameters(), ONCE, [1, 0])
    assert learned.named == {"a": -1, "b": 1}


def test_no_examples_leave_the_start_as_it_is():
    start = Parameters({"a": 1})
    assert fit([], start, ONCE).named == {"a": 1}
