"""The example questions about the bundled graph, under default settings."""

from pathlib import Path

import pytest

from graphqa import GraphQA
from graphqa.evaluation.questions import read_questions
from graphqa.evaluation.scoring import Gold

EXAMPLES = read_questions(Path(__file__).parent.parent / "queries/world.jsonl")


@pytest.fixture(scope="module")
def engine():
    with GraphQA() as opened:
        yield opened


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.text)
def test_an_example_gets_its_answers_and_so_do_both_queries(engine, example):
    result, gold = engine.ask(example.text), Gold(example)
    assert gold.grade(result.answers, result.status).exact, result
    for sparql in (example.sparql, result.sparql) if example.sparql else ():
        rows = [row if row[1:] else row[0] for row in engine.kb.query(sparql)]
        assert gold.grade(rows, result.status).exact, sparql
