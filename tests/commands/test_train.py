import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from graphqa import GraphQA, InputError, teaching
from graphqa.commands.main import graphqa
from graphqa.learning import training
from graphqa.learning.model import read_model
from graphqa.teaching import train_model

pytest_plugins = ["tests.firm"]

EXAMPLES = {
    "What does Ann Berg make?": 100,
    "What does Cy Eide make?": 500,
    "What is the size of Oslo?": 450,
    "What is the size of Lund?": 26,
    "What is the salary of Bo Dahl?": 50000,
}


@pytest.fixture
def train(firm_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{question},{answer}\n" for question, answer in EXAMPLES.items())
    Path("examples.csv").write_text(f"question,answer\n{rows}")

    def train(*arguments, out="model", questions="examples.csv"):
        given = ["--kb", str(firm_file), "--questions", questions, "--out", out, *arguments]
        return CliRunner().invoke(graphqa, ["train", *given])

    return train


@pytest.mark.parametrize("start", [(), ("--from-scratch",)])
def test_a_csv_of_examples_trains_a_model_that_gets_them_right(train, firm_file, start):
    assert train(*start).stdout == "Wrote model. It gets 5 of its 5 training questions right.\n"
    with GraphQA(firm_file, "model", min_confidence=0) as engine:
        for question, answer in (EXAMPLES | {"What is the size of Alta?": 3800}).items():
            assert engine.ask(question).answers == [answer]


def test_the_same_seed_gives_the_same_bytes(train):
    for out, seed in (("one", "7"), ("two", "7"), ("three", "8")):
        train("--seed", seed, "--from-scratch", out=out)
    assert Path("one").read_bytes() == Path("two").read_bytes() != Path("three").read_bytes()


def test_a_model_can_be_trained_further_in_place(train):
    train("--from-scratch", "--beam", "9", "--rounds", "1")
    assert train("--model", "model", "--epochs", "2").exit_code == 0
    model = read_model("model")
    assert (model.settings.beam, len(model.history), len(model.seen)) == (9, 2, 5)
    assert (model.history[0]["rounds"], model.history[1]["epochs"]) == (1, 2)


def test_a_foreign_file_is_refused_before_anything_is_read(train):
    Path("notes").write_text("mine")
    failed = train(out="notes", questions="absent.csv")
    assert (failed.exit_code, Path("notes").read_text()) == (2, "mine")
    assert failed.stderr.startswith("notes exists and is not a GraphQA model")


def test_what_cannot_be_learned_is_named(train):
    query = "SELECT ?x {{ <http://example.org/{}> <http://example.org/capital> ?x }}".format
    records = [
        {"question": "What is the capital of Norway?", "sparql": query("norway")},
        {"question": "What is the capital of Peru?", "sparql": query("peru")},
        {"question": "What is the capital of Sweden?", "answers": ["Stockholm"]},
    ]
    Path("q.jsonl").write_text("\n".join(map(json.dumps, records)))
    right, unscorable, unreachable = train(questions="q.jsonl").stdout.split("\n\n")
    assert right == "Wrote model. It gets 1 of its 2 training questions right."
    assert unscorable.startswith("1 left out as unscorable") and "q.jsonl, line 2" in unscorable
    assert unreachable.startswith("1 that no reading can answer") and "line 3" in unreachable


def test_a_vocabulary_is_used_in_training(train):
    Path("words").write_text("zed means City with area over 460")
    Path("q.csv").write_text("question,answer\nList the zeds,Alta|Bergen\n")
    assert "gets 0 of" in train(questions="q.csv").stdout
    assert "gets 1 of" in train("--vocabulary", "words", questions="q.csv").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--epochs", "0"), "epochs must be from 1"),
        (("--seed", "-1"), "seed must be from 0"),
        (("--from-scratch", "--model", "other"), "not both"),
        (("--model", "examples.csv"), "examples.csv is not a GraphQA model"),
        (("--questions", "bare.txt"), "bare.txt, line 1: the question has no gold"),
    ],
)
def test_bad_input_writes_nothing(train, arguments, cause):
    Path("bare.txt").write_text("Who is Ann Berg?\n")
    failed = train(*arguments)
    assert (failed.exit_code, Path("model").exists()) == (2, False) and cause in failed.stderr


@pytest.mark.usefixtures("train")
def test_python_trains_the_same_way(firm_file, capsys):
    outcome = train_model(firm_file, "model", ["examples.csv"])
    assert [question.text for question in outcome.right] == list(EXAMPLES)
    assert capsys.readouterr() == ("", "")
    with pytest.raises(InputError, match="nothing to train on"):
        train_model(firm_file, "model", [])


def test_a_date_that_is_compared_as_text_is_pointed_out(train):
    dated = {"question": "When was Bo Dahl hired?", "answers": ["15/06/2010"]}
    sound = {"question": "What is the size of Lund?", "answers": [26]}
    Path("q.jsonl").write_text(f"{json.dumps(sound)}\n{json.dumps(dated)}")
    assert 'line 2: the answer "15/06/2010" is compared' in train(questions="q.jsonl").stderr


def test_many_questions_are_searched_once_and_checked_by_a_sample(train, firm_file, monkeypatch):
    for module in (teaching, training):
        monkeypatch.setattr(module, "MANY", 4)
    monkeypatch.setattr(teaching, "_CHECKED", 2)
    assert (
        "It gets 2 of a sample of 2 of its 5 training questions" in train("--from-scratch").stdout
    )
    model = read_model("model")
    assert (model.history[0]["rounds"], len(model.seen)) == (1, 5)
    with GraphQA(firm_file, model, min_confidence=0) as engine:
        assert engine.ask("What is the size of Alta?").answers == [3800]


def test_examples_count_from_the_given_day(train):
    Path("g.ttl").write_text(
        '@prefix : <http://example.org/> . :Ann :hired "2019-05-01" . :Bob :hired "2020-05-01" .'
    )
    Path("q.csv").write_text("question,answer\nWho was hired last year?,Ann\n")
    for today, right in (("2020-08-01", 1), ("2021-08-01", 0)):
        said = train("--kb", "g.ttl", "--today", today, questions="q.csv").stdout
        assert f"gets {right} of" in said
