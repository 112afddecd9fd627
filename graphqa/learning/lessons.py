"""All that one question teaches: candidates to rank, trials for confidence, and cuts."""

import datetime
from typing import NamedTuple

import numpy as np

from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import Analysis, Grounder, analyse
from graphqa.learning.confidence import Trial
from graphqa.learning.examples import Example, example_of, grade_readings
from graphqa.learning.model import question_hash
from graphqa.learning.negatives import hidden, swapped
from graphqa.learning.signs import signs_of
from graphqa.learning.thresholds import Cut, cuts

_HIDDEN_WEIGHT = 0.05
_UNANSWERABLE_WEIGHT = 0.6
_SWAPPED = {False: 0.5, True: 0.1}
"""How often a question is asked again about a thing that lacks the fact, if its graph is large."""


class Lesson(NamedTuple):
    examples: list[Example]
    trials: list[Trial]
    """The first, if there is any, is of the question itself."""
    cuts: list[Cut]


def lesson_of(
    grounder: Grounder, question: Question, today: datetime.date, portable: bool
) -> Lesson:
    analysis = analyse(grounder, question.text, today)
    if not analysis.readings:
        return Lesson([], [], [])
    if "unanswerable" in question.tags:
        return Lesson([], [Trial(signs_of(analysis), False, _UNANSWERABLE_WEIGHT)], [])
    grades = grade_readings(analysis, question)
    examples = [example_of(analysis, grades, portable)]
    trials = [_trial(analysis, grades[0])]
    if grades[0] == 1 and question.answers:
        others = [other for other in hidden(analysis, grades) if other.readings]
        trials += [Trial(signs_of(other), False, _HIDDEN_WEIGHT) for other in others]
        random = np.random.default_rng(int(question_hash(question.text), 16))
        wanted = random.random() < _SWAPPED[grounder.weights.large]
        twin = swapped(analysis, question, random) if wanted else None
        if twin and (again := analyse(grounder, twin.text, today)).readings:
            marks = grade_readings(again, twin)
            examples.append(example_of(again, marks, portable))
            trials.append(_trial(again, marks[0]))
    found = [] if portable or grades[0] == 1 else cuts(analysis, question)
    return Lesson([example for example in examples if example], trials, found)


def _trial(analysis: Analysis, grade: float) -> Trial:
    return Trial(signs_of(analysis), grade == 1)
