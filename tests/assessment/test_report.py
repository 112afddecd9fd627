from dataclasses import replace

import pytest

from graphqa import GraphQA, InputError, evaluate
from graphqa.evaluation.questions import Question
from graphqa.learning.model import question_hash
from tests.village import EX, entity

CAPITAL = "What is the capital of Norway?"
RIGHT = Question(1, CAPITAL, ("Oslo",))
UNSCORABLE = Question(2, CAPITAL, sparql=f"SELECT ?x {{ <{EX}mars> <{EX}capital> ?x }}")


@pytest.mark.parametrize(
    ("question", "stage"),
    [
        (RIGHT, None),
        (Question(1, CAPITAL, (entity("atlantis", "Atlantis"),)), "graph"),
        (Question(1, CAPITAL, sparql=f"SELECT ?x {{ <{EX}bo> <{EX}gender> ?x }}"), "linking"),
        (Question(1, CAPITAL, (123456,)), "search"),
        (Question(1, CAPITAL, (), tags=("unanswerable",)), "declining"),
        (Question(1, "?", ("Oslo",)), "error"),
    ],
)
def test_a_wrong_result_names_the_stage_that_lost_it(engine, question, stage):
    assert evaluate(engine, [question]).outcomes[0].lost == stage


def test_of_two_namesakes_the_one_passed_over_is_lost_in_ranking(engine):
    asked = [Question(size, "What is the population of Vikby?", (size,)) for size in (2000, 300)]
    lost = [outcome.lost for outcome in evaluate(engine, asked, min_confidence=0).outcomes]
    assert "ranking" in lost


def test_declining_a_right_reading_costs_the_score_but_not_the_ceiling(engine):
    question = Question(1, "What is the population of Vikby?", (2000,), ((300,), (2000, 300)))
    report = evaluate(engine, [question], min_confidence=1)
    figures = report.to_json()
    assert (figures["f1"], figures["ceiling"], figures["ece"]) == (0, 100, None)
    assert figures["lost"]["declining"] == 1
    assert [point[1:] for point in report.curve()] == [(1.0, 1.0)]


def test_unscorable_gold_is_counted_and_left_out(engine):
    report = evaluate(engine, [RIGHT, UNSCORABLE])
    figures = report.to_json()
    assert (figures["n"], figures["f1"], figures["unscorable"]) == (1, 100, 1)
    assert [record["status"] for record in report.records()] == ["answered", "unscorable"]
    with pytest.raises(InputError, match="can be scored"):
        evaluate(engine, [UNSCORABLE])


def test_questions_behind_the_model_are_reported(engine, village_file):
    model = replace(engine.model, seen=frozenset({question_hash("what is the capital of norway")}))
    with GraphQA(village_file, model) as trained:
        report = evaluate(trained, [RIGHT, Question(2, "Who directed Tundria?", ("Ann Berg",))])
    assert report.overlap == [RIGHT]
