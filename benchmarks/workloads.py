"""Harder kinds of question, each beside the time that pyoxigraph takes to run just its answer."""

import random
from collections.abc import Sequence
from pathlib import Path

from benchmarks.timing import each
from graphqa import GraphQA
from graphqa.evaluation.questions import read_questions

HUBS = (
    "what is the capital of france",
    "what is the capital of the united states",
    "who was born in new york city",
    "which films are in english",
    "how many people are male",
    "which actors are from the united states of america",
    "what is the largest city in the united states",
    "which female politicians were born in london",
    "how many drama films were made in the united kingdom",
    "which countries speak english",
    "what is the population of california",
)
ORDERS = (
    "What is the city of Customer Abab?",
    "How many orders are there?",
    "Which order has the highest amount?",
    "What is the average amount of all orders?",
    "How many orders have an amount over 9000?",
    "Which customer has the most orders?",
)
"""In both lists the first question only warms the engine."""


def nested(data: Path) -> list[str]:
    """Geo880's questions of twelve words or more, which nest their clauses."""
    questions = read_questions(data / "geo/train.jsonl")
    return [q.text for q in questions if len(q.text.split()) >= 12][:100]


def grouped(data: Path) -> list[str]:
    """Questions with a table for an answer, about the largest of the table databases."""
    questions = read_questions(data / "tables/world_1/questions.jsonl")
    return [q.text for q in questions if "multi-column" in q.tags]


def write_orders(path: Path, orders: int = 1_000_000) -> None:
    """A class of orders, each with an amount and one of 625 customers, some far busier."""
    chance = random.Random(0)
    syllables = [vowel + consonant for vowel in "aeiou" for consonant in "bdklm"]
    names = [(first + second).title() for first in syllables for second in syllables]
    with path.open("w", encoding="utf-8") as file:
        file.write("@prefix : <http://example.org/shop/> .\n")
        for name in names:
            file.write(f':{name} a :Customer ; :name "Customer {name}" ; :city "Oslo" .\n')
        for number in range(orders):
            buyer, amount = names[int(len(names) * chance.random() ** 3)], chance.randrange(10_000)
            file.write(f":o{number} a :Order ; :amount {amount} ; :customer :{buyer} .\n")


def ask_and_query(kb: Path, texts: Sequence[str], queried: int) -> tuple[list[float], list[float]]:
    """The seconds for each question but the first, and for the SPARQL of the first few of those."""
    queries: list[str | None] = []
    with GraphQA(kb, min_confidence=0) as engine:
        ours = each(lambda text: queries.append(engine.ask(text).sparql), texts)
        return ours[1:], each(engine.kb.query, list(filter(None, queries[: queried + 1])))[1:]
