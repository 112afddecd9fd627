import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from graphqa.commands.main import graphqa

FORMATS = ["text", "json", "dot", "fol", "drs"]


def run(*arguments):
    return CliRunner().invoke(graphqa, ["parse", *arguments], catch_exceptions=False)


def test_text_shows_the_three_stages():
    lines = run("Cameron directed Titanic").stdout.splitlines()
    headings = [line for line in lines if line[:1].isalpha()]
    assert headings == ["Derivation", "Logical form", "Ungrounded graph"]
    assert "  direct.arg1(e, Cameron) ∧ direct.arg2(e, Titanic)" in lines


def test_best_gives_several_parses():
    sentence = "Who painted a bridge in Giverny?"
    assert len(json.loads(run(sentence, "--best", "2", "--format", "json").stdout)["parses"]) == 2
    assert len(set(run(sentence, "--best", "2", "--format", "fol").stdout.splitlines())) == 2
    assert "Parse 2 of 2" in run(sentence, "--best", "2").stdout


@pytest.mark.parametrize("notation", FORMATS)
@pytest.mark.parametrize("sentence", ["of of of", 'Who is "\udcff"?', "word " * 64, "a" * 1000])
def test_odd_sentences_are_shown_in_every_format(sentence, notation):
    result = run(sentence, "--format", notation)
    assert (result.exit_code, result.stderr) == (0, "") and result.stdout.strip()


@pytest.mark.parametrize(
    "sentence, message",
    [
        ("", "no words"),
        (" ?! ", "no words"),
        ("a" * 1001, "1,001 characters, and the most is 1,000"),
        ("word " * 64 + "?", "65 words and punctuation marks, and the most is 64"),
    ],
)
def test_empty_and_long_sentences_are_refused(sentence, message):
    result = run(sentence)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


def test_neither_a_store_nor_the_encoder_is_loaded():
    script = (
        "import sys; from graphqa.commands.main import graphqa;"
        "graphqa(['parse', 'Who sang?'], standalone_mode=False);"
        "assert not {'pyoxigraph', 'onnxruntime', 'networkx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
