import dataclasses
import datetime
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib

from graphqa import BackendError, GraphQA, InputError
from graphqa.answering import batch, response
from graphqa.evaluation.questions import Mistake
from graphqa.learning.confidence import Verdict
from tests.village import EX, VILLAGE, entity, labels

CAPITAL = "What is the capital of Norway?"
NAMESAKE = "What is the population of Vikby?"


def timeless(result):
    return result.to_json() | {"ms": 0}


def test_a_result_has_the_documented_fields_and_survives_json(engine):
    result = engine.ask(CAPITAL)
    record = json.loads(json.dumps(result.to_json()))
    assert " ".join(record) == (
        "id question status answers columns reading links alternatives sparql confidence ms "
        "reason notes"
    )
    assert (record["status"], record["reason"]) == ("answered", None)
    assert record["answers"] == result.answers == [entity("oslo", "Oslo")]
    assert record["links"] == [{"text": "Norway", **entity("norway", "Norway"), "corrected": False}]
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.status = "empty"


def test_the_sparql_gives_the_answers(engine):
    result = engine.ask("Which countries border Norway?")
    rows = rdflib.Graph().parse(data=VILLAGE, format="turtle").query(result.sparql)
    assert {str(row[0]) for row in rows} == {EX + "finland", EX + "sweden"}
    assert labels(result) == ["Finland", "Sweden"]


@pytest.mark.parametrize(
    ("question", "status", "answers"),
    [
        ("Does Iceland border Norway?", "answered", [False]),
        ("How many countries border Iceland?", "answered", [0]),
        ("Which countries border Iceland?", "empty", []),
    ],
)
def test_no_and_zero_are_answers_and_no_rows_is_empty(engine, question, status, answers):
    result = engine.ask(question)
    assert (result.status, result.answers) == (status, answers)


def test_a_corrected_spelling_is_shown(engine):
    result = engine.ask("What is the capital of Norwey?")
    assert result.notes[0] == 'Took "Norwey" to mean "Norway".'
    assert result.links[0]["corrected"]


@pytest.mark.parametrize(
    ("verdict", "least", "reason"),
    [
        (Verdict(0.4, "", "unsure."), 0.5, "unsure."),
        (Verdict(0.4, "", "unsure."), 0.4, None),
        (Verdict(0.9, "doubtful.", "unsure."), 0.1, "doubtful."),
        (Verdict(0.9, "doubtful.", "unsure."), 0, None),
    ],
)
def test_declining_follows_the_verdict(engine, monkeypatch, verdict, least, reason):
    monkeypatch.setattr(response, "judge", lambda *_: verdict)
    result = engine.ask(CAPITAL, min_confidence=least)
    assert result.reason == reason
    assert (result.status == "declined") == (not result.answers) == (reason is not None)


def test_a_question_with_no_reading_is_declined_even_at_zero(engine, monkeypatch):
    analyse = response.analyse
    monkeypatch.setattr(response, "analyse", lambda *a: analyse(*a)._replace(readings=[]))
    result = engine.ask(CAPITAL, explain=True)
    assert (result.status, result.answers, result.sparql) == ("declined", [], None)
    assert result.reason and result.explanation["derivation"]


def test_namesakes_are_offered_told_apart_and_can_be_chosen(engine):
    result = engine.ask(NAMESAKE)
    offered = [result.answers, *(other["answers"] for other in result.alternatives)]
    assert [2000] in offered and [300] in offered
    lines = [result.reading, *(other["reading"] for other in result.alternatives)]
    assert len(set(lines)) == len(lines)
    for other in result.alternatives:
        assert engine.ask(NAMESAKE, choice=other["choice"]).answers == other["answers"]


def test_a_pin_settles_a_name(engine):
    assert engine.ask(NAMESAKE, pins={"vikby": EX + "vik2"}).answers == [300]
    assert engine.ask(NAMESAKE, pins={"Vikby": EX + "bergen"}).answers == [280000]


def test_an_explanation_has_each_stage(engine):
    explanation = engine.ask(CAPITAL, explain=True).to_json()["explanation"]
    assert all(explanation.values())
    assert explanation["facts"] == [["Norway", "capital", "Oslo"]]
    json.dumps(explanation)


def test_the_clock_can_be_set(village_file):
    question = "Which films were released last year?"
    with GraphQA(village_file, min_confidence=0, today=datetime.date(1998, 3, 1)) as engine:
        assert labels(engine.ask(question)) == ["Fjordland"]
        engine.today = lambda: datetime.date(2010, 3, 1)
        assert labels(engine.ask(question)) == ["Tundria"]


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        ("?!", {}, "no words"),
        (None, {}, "is text"),
        ("why " * 70, {}, "shorter"),
        (CAPITAL, {"min_confidence": 50}, "from 0 to 1"),
        (CAPITAL, {"min_confidence": float("nan")}, "from 0 to 1"),
        (CAPITAL, {"choice": -1}, "from 0 up"),
        (CAPITAL, {"choice": 9999}, "no reading 9999"),
        (CAPITAL, {"pins": {"Norway": EX + "mars"}}, "not in this graph"),
        (CAPITAL, {"pins": {"Nor": EX + "norway"}}, "not in the question"),
    ],
)
def test_bad_input_is_a_typed_error(engine, question, options, message):
    with pytest.raises(InputError, match=message):
        engine.ask(question, **options)


def test_an_rdflib_graph_is_asked_in_silence_until_closed(capfd):
    with GraphQA(rdflib.Graph().parse(data=VILLAGE, format="turtle"), min_confidence=0) as engine:
        assert labels(engine.ask(CAPITAL)) == ["Oslo"]
    assert capfd.readouterr() == ("", "")
    with pytest.raises(InputError, match="closed"):
        engine.ask(CAPITAL)


def test_threads_get_the_same_results(engine):
    questions = [CAPITAL, NAMESAKE, "Who directed Tundria?", "How many cities are there?"] * 4
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(engine.ask, questions))
    assert list(map(timeless, together)) == [timeless(engine.ask(text)) for text in questions]


def test_a_fault_in_one_question_of_a_batch_spoils_no_other(engine, monkeypatch):
    analyse = response.analyse
    monkeypatch.setattr(response, "analyse", lambda *a: 1 / 0 if a[1] == "boom" else analyse(*a))
    results = list(engine.ask_many(["boom", Mistake("m", "line 2: torn"), "", CAPITAL]))
    assert [(result.id, result.status) for result in results] == [
        (1, "error"),
        ("m", "error"),
        (3, "error"),
        (4, "answered"),
    ]
    assert isinstance(results[0].error, BackendError) and "ZeroDivision" in results[0].reason


def test_a_large_batch_keeps_its_order_and_its_answers(engine, monkeypatch):
    questions = [CAPITAL, NAMESAKE, "?", "Who directed Tundria?"] * 26
    alone = list(engine.ask_many(questions[:4], pins={"Vikby": EX + "vik2"}))
    monkeypatch.setattr(batch, "_LARGE", 0)
    spread = list(engine.ask_many(questions, pins={"Vikby": EX + "vik2"}))
    assert [result.id for result in spread] == list(range(1, 105))
    assert [result.answers for result in spread] == [result.answers for result in alone] * 26
    assert alone[1].answers == [300]


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, graphqa; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
