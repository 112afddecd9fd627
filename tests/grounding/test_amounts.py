"""Properties whose labels or values make plain wording misleading: "total", and amounts of zero."""

import pytest
from rdflib import Graph

from graphqa import GraphQA

BOOKS = """
@prefix : <http://example.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Alpha a :Invoice ; :total 100 ; :status "paid" ; :date "2024-03-01"^^xsd:date .
:Bravo a :Invoice ; :total 250 ; :status "overdue" ; :date "2024-07-09"^^xsd:date .
:Delta a :Invoice ; :total 40 ; :status "overdue" ; :date "2025-01-05"^^xsd:date .
:Anvil a :Product ; :unitsInStock 7 ; :discontinued false .
:Kettle a :Product ; :unitsInStock 0 ; :discontinued true .
:Desk a :Product ; :unitsInStock 2 ; :discontinued false .
"""


@pytest.fixture(scope="module")
def books():
    with GraphQA(Graph().parse(data=BOOKS)) as engine:
        yield engine


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the total of all invoices?", [390]),
        ("What is the total amount of all invoices?", [390]),
        ("What is the total of the overdue invoices?", [290]),
        ("What is the total of Bravo?", [250]),
        ("Which products are in stock?", ["Anvil", "Desk"]),
        ("Which products are out of stock?", ["Kettle"]),
        ("Do we have the Kettle in stock?", [False]),
        ("Do we have the Desk in stock?", [True]),
        ("which products arent discontinued", ["Anvil", "Desk"]),
    ],
)
def test_totals_are_added_up_and_zero_is_none(books, question, expected):
    found = books.ask(question, min_confidence=0).answers
    assert sorted(one["label"] if isinstance(one, dict) else one for one in found) == expected


def test_a_yes_shows_the_fact_that_it_rests_on(books):
    result = books.ask("Is the Kettle discontinued?")
    assert result.answers == [True]
    assert "discontinued" in result.sparql


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("How many invoices per year?", "group dates by year"),
        ("When was the Kettle discontinued?", "asks for a date"),
    ],
)
def test_a_date_is_no_year_and_a_flag_is_no_date(books, question, cause):
    result = books.ask(question)
    assert result.status == "declined"
    assert cause in result.reason
