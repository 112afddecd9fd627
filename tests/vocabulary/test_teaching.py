"""Each kind of line changes an answer, with no training: the same question is taught two ways."""

import pytest

from graphqa import GraphQA

pytest_plugins = ["tests.firm"]

PREFIX = "prefix ex: <http://example.org/>\n"
MAJOR = "major city means City with population over 150,000"

LESSONS = [
    ("crew means ex:Company", "List the crew", ["Acme"]),
    ('"hands", "folk" are Department', "How many hands are there?", [2]),
    ("pay means bonus", "Which employee has the highest pay?", ["Bo Dahl"]),
    ("pay means bonus", "Which employees have pay under 200?", ["Ann Berg"]),
    ("size means area", "What is the size of Oslo?", [450]),
    ("HQ means Bergen", "What is the population of HQ?", [280000]),
    ("the rainy town means ex:bergen", "Who was born in the rainy town?", ["Ann Berg"]),
    ("Chief means Cy Eide", "What is Chief's salary?", [40000]),
    ("come from means residence", "Where does Ann Berg come from?", ["Oslo"]),
    ("come from means residence", "Who came from Bergen?", ["Bo Dahl"]),
    ("come from means residence", "Does Bo Dahl come from Bergen?", [True]),
    ("do means bonus", "What does Cy Eide do?", [500]),
    ("coach means mentor backwards", "Who does Bo Dahl coach?", ["Ann Berg"]),
    ("pupil means mentor backwards", "Who is Bo Dahl's pupil?", ["Ann Berg"]),
    ("work in means department then site", "Which city does Bo Dahl work in?", ["Lund"]),
    ("work in means department then site", "Who works in Oslo?", ["Ann Berg", "Cy Eide"]),
    ("homeland means birthplace then located in", "What is the homeland of Cy Eide?", ["Sweden"]),
    (MAJOR, "What are the major cities in Norway?", ["Bergen", "Oslo"]),
    (MAJOR, "How many major cities are there?", [2]),
    (MAJOR, "Who was born in a major city?", ["Ann Berg"]),
    ("big city means City with area over 1000", "Which city has the biggest population?", ["Oslo"]),
    ("big means area", "What is the biggest city?", ["Alta"]),
    ("major means City with area over 1000", "Which cities are major?", ["Alta"]),
    ("major means City with area over 460", "major Norwegian cities", ["Alta", "Bergen"]),
    ("veteran means Employee with hire date before 2010", "List the veterans", ["Ann Berg"]),
    ("veteran means Employee with hire date before 2011", "veterans in Sales", ["Ann Berg"]),
    ("nomadic means Employee with remote is yes", "Which employees are nomadic?", ["Bo Dahl"]),
    ("artist means anyone with occupation is buyer", "Who are the artists?", ["Ann Berg"]),
    ("elder means Employee without mentor", "Who are the elders?", ["Cy Eide"]),
    ("names are in ex:remark", "Which things have Ann Berg as keeper?", ["slow"]),
    (
        "names are in ex:moniker\ntypes are in ex:keeper\nbeast means ex:ann",
        "List the beasts",
        ["Dobbin"],
    ),
    ("types are in ex:mentor\nbeast means ex:bo", "List the beasts", ["Ann Berg"]),
    ("names are in ex:moniker", "Which things have Ann Berg as keeper?", ["Dobbin"]),
    ("crew means Country", "List the crew", ["Norway", "Sweden"]),
    ("pay means salary", "Which employee has the highest pay?", ["Ann Berg"]),
    ("size means population", "What is the size of Oslo?", [700000]),
    ("HQ means Lund", "What is the population of HQ?", [94000]),
    ("come from means birthplace", "Where does Ann Berg come from?", ["Bergen"]),
    ("do means occupation", "What does Cy Eide do?", ["driver"]),
    ("coach means mentor", "Who does Bo Dahl coach?", ["Cy Eide"]),
    ("work in means birthplace", "Which city does Bo Dahl work in?", ["Alta"]),
    (
        "major city means City with area over 460",
        "What are the major cities in Norway?",
        ["Alta", "Bergen"],
    ),
]


def answers(engine, question):
    found = engine.ask(question, min_confidence=0).answers
    return sorted(a["label"] if isinstance(a, dict) else a for a in found)


@pytest.fixture
def taught(firm_file, tmp_path):
    def engine(lines):
        (tmp_path / "words.txt").write_text(PREFIX + lines, encoding="utf-8")
        return GraphQA(firm_file, vocabulary=tmp_path / "words.txt")

    return engine


@pytest.mark.parametrize(("lines", "question", "expected"), LESSONS)
def test_a_line_decides_the_answer(taught, lines, question, expected):
    with taught(lines) as engine:
        assert answers(engine, question) == expected


def test_a_paraphrase_leaves_an_auxiliary_alone(taught):
    with taught("do means bonus") as engine:
        assert answers(engine, "Which countries does Norway border?") == ["Sweden"]
        assert answers(engine, "What salary does Cy Eide have?") == [40000]


def test_another_name_is_linked(taught):
    with taught("HQ means Bergen") as engine:
        (link,) = engine.ask("What is the population of HQ?").links
    assert (link["text"], link["iri"]) == ("HQ", "http://example.org/bergen")
