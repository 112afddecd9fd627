import pytest

from graphqa.commands.editing import completions
from graphqa.evaluation.questions import read_questions


def test_a_session_follows_up_survives_mistakes_and_quits(command):
    typed = (
        "Who directed Tundria?\n:pick x\n:nope\n\nWhere was she born?\n:sparql\n:save\n:quit\nOslo"
    )
    run = command("shell", typed=typed)
    turns = run.stdout.strip().split("\n\n")
    assert (run.exit_code, turns[0].split("\n")[0]) == (0, "Ann Berg")
    assert "\nBergen\n" in run.stdout and "SELECT" in run.stdout
    assert turns[-1].startswith("Saved.")
    assert ":pick 1" in run.stderr and ":nope" in run.stderr
    assert [q.text for q in read_questions("examples.jsonl")] == ["Where was Ann Berg born?"]


def test_every_command_works_on_the_last_question(command):
    typed = "Who directed Tundria?\n:readings\n:pick 1\n:all\n:explain\n:help\n:reset\n"
    run = command("shell", typed=typed)
    assert (run.exit_code, run.stderr) == (0, "")
    assert all(part in run.stdout for part in ("choice  score", "Derivation", ":save [FILE]"))


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("capital of nor", ["capital of Norway"]),
        ("where was ann b", ["where was Ann Berg"]),
        ("capital of s", ["capital of stockholm", "capital of sweden"]),
        ("capital of zz", []),
        (":p", [":pick"]),
    ],
)
def test_names_and_commands_are_completed(engine, line, offered):
    assert sorted(completions(engine.kb.store, [":pick", ":quit"], line)) == offered
