"""Whole questions through the base model, with answers worked out from company.ttl."""

import datetime
from pathlib import Path

import pytest

from graphqa import GraphQA

ANN, BO, CY, DI = "Ann Berg", "Bo Berg", "Cy Eide", "Di Moe"
ANSWERS = {
    # Chains, intersections, types and gender
    "What is the population of the capital of Norway?": [700000],
    "cities in countries that border Norway": ["Lund", "Turku"],
    "Which employees in Sales speak German?": [ANN],
    "Who is the brother of Ann Berg?": [BO],
    "Who is Ann Berg's grandmother?": ["Gro Lie"],
    "List all employees": [ANN, BO, CY, DI],
    "Which employees are remote?": [BO, DI],
    # Counts and aggregates
    "How many cities are in Norway?": [3],
    "How many employees are in Legal?": [0],
    "What is the total salary of employees in Sales?": [120000],
    "What is the average age of the employees?": [37.75],
    "What is the minimum salary?": [20000],
    "What is the difference between the population of Oslo and the population of Bergen?": [420000],
    "What is the difference in population between Oslo and Turku?": [500000],
    "What is the ratio of the population of Oslo to the population of Alta?": [35],
    # Ranks
    "Which city has the largest area?": ["Alta"],
    "Who is the youngest employee?": [CY],
    "Which country has the most cities?": ["Norway"],
    "Which countries border the most countries?": ["Norway", "Sweden", "Finland"],
    "the 2 most populous cities": ["Oslo", "Bergen"],
    "Which employee has the second highest salary?": [BO],
    "Who was hired first?": [ANN],
    # Comparisons
    "cities with a population over 250k": ["Oslo", "Bergen"],
    "Which cities have a population between 90,000 and 0.25 million?": ["Lund", "Turku"],
    "Which employees are older than Bo Berg?": [ANN],
    "Which employees have a salary above the average?": [ANN, BO],
    "Which departments have more than two employees?": ["Sales"],
    "Which departments have more than one employee?": ["Sales"],
    "cities with population > 250k": ["Oslo", "Bergen"],
    "cities w/ area <= 250": ["Lund", "Turku"],
    "Which employees are between 30 and 45 years old?": [BO, DI],
    "Who is older, Bo Berg or Cy Eide?": [BO],
    "Is Bergen the city with the largest area?": [False],
    # Time
    "Who was hired in 2010?": [BO],
    "Which employees were hired before 3 May 2010?": [ANN],
    "Who was hired last month?": [DI],
    "Who was Treasurer in 2012?": [ANN],
    "Who is the current Treasurer?": [BO],
    "Who is a former Treasurer?": [ANN],
    "When was Acme's purchase of Zeta?": ["2006-10-09"],
    # Logic
    "Which cities are not in Norway?": ["Lund", "Turku"],
    "Which countries does Norway not border?": ["Norway", "Iceland"],
    "Which departments have no employees?": ["Legal"],
    "Which employees speak only German?": [BO],
    "Which employees speak both Danish and German?": [ANN],
    "Which employees speak German but not Danish?": [BO],
    "Which employees speak Polish or German?": [ANN, BO, DI],
    "Which countries do Norway and Sweden both border?": ["Finland"],
    "Which countries border Iceland?": [],
    "Is Oslo the capital of Norway?": [True],
    "Is Lund in Norway?": [False],
    "Is Bo Berg older than Ann Berg?": [False],
    # Text
    'Which cities start with "B"?': ["Bergen"],
    "Which products have a name that contains 'bolt'?": ["Steel Bolt"],
    "Which product has the code AB-1044?": ["Brass Nut"],
    # Tables
    "Show the population and area of Lund": [(94000, 26)],
    "What is the minimum and maximum salary?": [(20000, 70000)],
    "How many employees are in each department?": [(3, "Sales"), (1, "Design")],
    "average salary by department": [(40000, "Sales"), (50000, "Design")],
    # As typed
    "the three most populous cities": ["Oslo", "Bergen", "Turku"],
    "# of cities in norway pls": [3],
    "Oslo is in Norway, isn't it?": [True],
    "wich citys are in sweden": ["Lund"],
    "I need the salary of Dr. Eide, please": [30000],
    "Which Swedish cities do we have?": ["Lund"],
}
DECLINED = {
    "Who is the mayor of Oslo?": "mayor",
    "What is the population of Narnia?": "Narnia",
    "Which cities in Norway have an airport?": "airport",
    "What was the population of Oslo in 1900?": "1900",
    "Who was hired after 03/04/2010?": "03/04/2010",
    "What is the total cost of all products?": "EUR",
    "Which product has the code AB-1043?": "1043",
    "Who founded Oslo?": "",
    "Which coastal cities are in Norway?": "coastal",
    "Which is the warmest city in Norway?": "",
    "What is the salary of Ann Moe?": "Ann Moe",
}


@pytest.fixture(scope="module")
def engine():
    with GraphQA(
        Path(__file__).with_name("company.ttl"), today=datetime.date(2023, 6, 9)
    ) as engine:
        yield engine


def plain(answer):
    if isinstance(answer, list | tuple):
        return tuple(map(plain, answer)) if answer[1:] else plain(answer[0])
    return answer["label"] if isinstance(answer, dict) else getattr(answer, "label", answer)


@pytest.mark.parametrize(("question", "expected"), ANSWERS.items())
def test_the_answers_are_right_and_the_sparql_gives_them(engine, question, expected):
    result = engine.ask(question, min_confidence=0)
    assert set(map(plain, result.answers)) == set(expected), result.reading
    assert set(map(plain, engine.kb.query(result.sparql))) == set(expected)


@pytest.mark.parametrize(("question", "cause"), DECLINED.items())
def test_what_the_graph_cannot_answer_is_declined_with_the_cause(engine, question, cause):
    result = engine.ask(question)
    assert (result.status, result.answers) == ("declined", [])
    assert cause in result.reason


def test_rows_come_in_the_order_asked_for(engine):
    result = engine.ask("List the cities in descending order of area", min_confidence=0)
    assert list(map(plain, result.answers)) == ["Alta", "Bergen", "Oslo", "Turku", "Lund"]


def test_tell_me_about_gives_a_row_of_properties(engine):
    (row,) = engine.ask("Tell me about Lund").answers
    assert set(plain(row)) == {"Lund", 94000, 26, "Sweden"}


def test_a_search_cut_short_is_declined(engine, monkeypatch):
    monkeypatch.setattr("graphqa.grounding.scene.MOST_WORK", 5)
    assert "too many readings" in engine.ask("How many cities are in Norway?").reason
