import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

QUESTIONS = """question,answer,tags
What is the capital of Norway?,Oslo,easy
Which countries border Norway?,Sweden|Finland|Stockholm|Oslo,
"""


@pytest.fixture
def evaluate(command):
    Path("q.csv").write_text(QUESTIONS)
    return lambda *arguments: command("eval", "q.csv", *arguments)


def test_the_figures_are_printed_for_people_and_as_json(evaluate):
    assert " 83.3 " in evaluate().stdout  # (1 + 2/3) / 2
    figures = json.loads(evaluate("--format", "json", "--tag", "Easy").stdout)
    assert (figures["n"], figures["f1"]) == (1, 100.0)


def test_results_and_the_plot_replace_only_earlier_ones(evaluate):
    for _ in range(2):
        assert evaluate("--results", "r.jsonl", "--plot", "p.svg").exit_code == 0
    records = [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]
    assert [(r["f1"], r["lost"] is None) for r in records] == [(1.0, True), (0.6667, False)]
    assert ElementTree.parse("p.svg").find("{*}polyline").get("points")
    assert evaluate("--results", "q.csv").exit_code == 2
    assert Path("q.csv").read_text() == QUESTIONS


def test_an_unknown_tag_lists_the_known_ones(evaluate):
    run = evaluate("--tag", "hard")
    assert run.exit_code == 2 and "The tags are: easy." in run.stderr


@pytest.mark.parametrize(
    ("gold", "warned"),
    [("1/5/1997", True), ("May 1, 1997", True), ("1997-05-01", False), ("1998-05-01", False)],
)
def test_a_date_that_is_compared_as_text_is_pointed_out(command, gold, warned):
    record = {"question": "When was Fjordland released?", "answers": [gold]}
    Path("q.jsonl").write_text(json.dumps(record))
    run = command("eval", "q.jsonl")
    assert run.exit_code == 0
    assert (f'q.jsonl, line 1: the answer "{gold}" is compared as text' in run.stderr) == warned
