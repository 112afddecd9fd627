"""Questions that would get a confident wrong answer if their units or wording were passed over."""

import pytest
from rdflib import Graph

from graphqa import GraphQA

SHOP = """
@prefix : <http://example.org/> .
:Ann a :Employee ; :salary 50000 ; :age 30 ; :skill "Java", "Rust" .
:Bob a :Employee ; :salary 90000 ; :age 45 ; :skill "Java" .
:Cyd a :Employee ; :salary "see contract" ; :skill "Rust" .
:Anvil a :Product ; :price 100 ; :currency "USD" ; :weightKg 20 ; :discount 0.1 ; :status "Sold" .
:Kettle a :Product ; :price 3000 ; :currency "JPY" ; :weightKg 1.5 ;
    :discount 0.25 ; :status "sold" .
:Desk a :Product ; :price 250 ; :currency "USD" ; :weightKg 35 ; :status "reserved" .
"""


@pytest.fixture(scope="module")
def shop():
    with GraphQA(Graph().parse(data=SHOP)) as engine:
        yield engine


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Which products weigh less than 500 g?", "kilograms"),
        ("What is the price of the Kettle in dollars?", "JPY"),
        ("What is the most expensive product?", "JPY, USD"),
        ("Which products have a price over 200 USD?", "JPY, USD"),
        ("Is Cyd older than Ann?", 'no "age"'),
        ("Who has a salary under 60.000?", "60,000"),
        ("Who has a salary of about 50000?", "range"),
        ("Who has more than twice the salary of Ann?", "multiple"),
        ("Do all employees have a salary over 60000?", "of all"),
        ("Isn't Bob older than Ann?", '"not"'),
    ],
)
def test_it_is_declined_with_the_cause(shop, question, cause):
    result = shop.ask(question)
    assert result.status == "declined"
    assert cause in result.reason


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which products weigh less than 2 kg?", ["Kettle"]),
        ("What is the most expensive product with currency USD?", ["Desk"]),
        ("Which product has a discount of 25%?", ["Kettle"]),
        ("Which products have the status sold?", ["Anvil", "Kettle"]),
        ("Who has both Java and Rust skills?", ["Ann"]),
    ],
)
def test_its_sound_neighbour_is_answered(shop, question, expected):
    assert sorted(answer["label"] for answer in shop.ask(question).answers) == expected


def test_a_ranking_says_what_it_passed_over(shop):
    result = shop.ask("Who has the highest salary?")
    assert result.answers[0]["label"] == "Bob"
    assert result.notes == ['Passed over 1 text among the numbers of "salary".']


def test_a_yes_or_no_question_with_no_subject_is_declined():
    with GraphQA() as engine:
        assert engine.ask("does it Peru?").status == "declined"
