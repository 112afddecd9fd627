import csv
import io
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from graphqa.answering import response
from graphqa.commands.main import graphqa
from tests.village import EX, entity

CAPITAL = "What is the capital of Norway?"
NAMESAKE = "What is the population of Vikby?"


def test_an_answer_comes_with_its_reading_and_no_colour_in_a_pipe(command):
    run = command("ask", "What is the population of Oslo?", "--sparql")
    answer, reading, *_ = run.stdout.splitlines()
    assert (run.exit_code, answer, run.stderr) == (0, "700,000", "")
    assert reading.startswith("Read as: the population of Oslo")
    assert "SELECT" in run.stdout and "\x1b" not in run.stdout


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["Which countries border Iceland?"], 0),
        ([NAMESAKE, "--min-confidence", "1"], 1),
        ([], 2),
        ([" "], 2),
        ([CAPITAL, "--batch", "-"], 2),
        ([CAPITAL, "--pin", "Norway"], 2),
        ([CAPITAL, "--model", "absent"], 2),
        ([CAPITAL, "--min-confidence", "80"], 2),
        (["--batch", "absent.txt"], 2),
    ],
)
def test_exit_codes(command, arguments, status):
    run = command("ask", *arguments)
    assert run.exit_code == status
    assert (bool(run.stdout), bool(run.stderr)) == (status < 2, status == 2)


@pytest.mark.parametrize("arguments", [[CAPITAL], ["--batch", "-"]])
def test_a_fault_exits_with_3(command, monkeypatch, arguments):
    monkeypatch.setattr(response, "analyse", lambda *_: 1 / 0)
    run = command("ask", *arguments, typed=CAPITAL)
    assert run.exit_code == 3 and "ZeroDivisionError" in run.stderr


def test_a_pin_and_the_date_reach_the_engine(command):
    assert command("ask", NAMESAKE, "--pin", f"Vikby={EX}vik2").stdout.startswith("300\n")
    run = command("ask", "Which films were released last year?", "--today", "2010-01-01")
    assert run.stdout.startswith("Tundria\n")


def test_explain_shows_every_stage(command):
    lines = command("ask", CAPITAL, "--explain").stdout.split("\n\n", 1)[1].splitlines()
    assert ", ".join(line for line in lines if line[:1].strip()) == (
        "Mentions, Derivation, Logical form, Ungrounded graph, Grounded graph, Deciding features, "
        "SPARQL, Supporting triples, Runners-up"
    )


@pytest.mark.parametrize("option", ["--explain", "--format=json", "--format=csv"])
def test_a_control_character_in_the_graph_never_reaches_the_terminal(command, option):
    output = command("ask", "What is the motto of Ann Berg?", option).stdout
    assert "=1+1" in output and "\x1b" not in output and "[31m" in output


def test_a_batch_has_a_result_for_each_line_in_order(command):
    lines = [json.dumps({"id": "a", "question": CAPITAL}), "{torn", json.dumps(NAMESAKE)]
    Path("q.jsonl").write_text("\n".join(lines))
    run = command("ask", "--batch", "q.jsonl", "--format", "jsonl")
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert [(r["id"], r["status"]) for r in results] == [
        ("a", "answered"),
        (2, "error"),
        (3, "answered"),
    ]
    assert run.exit_code == 2 and "q.jsonl, line 2" in run.stderr


def test_a_batch_with_a_declined_question_exits_with_0(command):
    run = command("ask", "--batch", "-", "--format=json", "--min-confidence=1", typed=NAMESAKE)
    assert (run.exit_code, [r["status"] for r in json.loads(run.stdout)]) == (0, ["declined"])


def test_a_csv_batch_gives_a_row_for_each_question(command):
    Path("q.csv").write_text(f"id,question\n=A1,{CAPITAL}\n")
    output = command("ask", "--batch", "q.csv", "--format", "csv").stdout
    (row,) = csv.DictReader(io.StringIO(output))
    assert (row["id"], row["status"], row["answers"]) == ("'=A1", "answered", "Oslo")


def test_one_json_result_is_an_object(command):
    result = json.loads(command("ask", CAPITAL, "--format", "json").stdout)
    assert result["answers"] == [entity("oslo", "Oslo")]


def test_a_shell_completes_options():
    asked = {
        "_GRAPHQA_COMPLETE": "bash_complete",
        "COMP_WORDS": "graphqa ask --ex",
        "COMP_CWORD": "2",
    }
    assert CliRunner().invoke(graphqa, env=asked).stdout == "plain,--explain\n"
