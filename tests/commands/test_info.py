import json

import pytest
from click.testing import CliRunner

from graphqa import GraphQA
from graphqa.answering.suggestions import example_questions
from graphqa.commands.main import graphqa

pytest_plugins = ["tests.firm"]

EX = "http://example.org/"


def info(kb, *arguments):
    result = CliRunner().invoke(graphqa, ["info", "--kb", str(kb), *arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_json_describes_the_schema(firm_file):
    found = json.loads(info(firm_file, "--format", "json"))
    assert (found["triples"], found["sources"]) == (83, [str(firm_file)])
    assert found["classes"][0] == {"label": "city", "iri": EX + "City", "members": 4}
    located = {"label": "located in", "iri": EX + "locatedIn", "facts": 4}
    assert located | {"source": "city", "target": "country"} in found["relations"]
    assert found["name_properties"][0]["iri"].endswith("rdf-schema#label")
    (contract,) = [entry for entry in found["mediators"] if entry["label"] == "contract"]
    assert (contract["nodes"], set(contract["relations"])) == (2, {"client", "contract", "fee"})


def test_a_vocabulary_changes_what_is_found(firm_file, tmp_path):
    (tmp_path / "words").write_text(f"names are in <{EX}remark>\ntypes are in <{EX}genus>")
    text = info(firm_file, "--vocabulary", str(tmp_path / "words"))
    assert "1  hound" in text and EX + "remark" in text.split("Name properties")[1]


@pytest.mark.parametrize("turtle", ["<urn:a> <urn:p> <urn:b> .", "[] <urn:p> 1 ."])
def test_a_graph_with_no_schema_is_described(tmp_path, turtle):
    (tmp_path / "bare.ttl").write_text(turtle)
    assert info(tmp_path / "bare.ttl").startswith("1 triple from")


def test_example_questions_are_varied_and_answered(firm_file):
    with GraphQA(firm_file) as engine:
        questions = example_questions(engine, 6)
        assert len(set(questions)) == 6 and len({text.split()[0] for text in questions}) >= 3
        assert {engine.ask(text).status for text in questions} == {"answered"}
        assert len(example_questions(engine.setup.grounder, 2)) == 2
        assert example_questions(engine, 0) == []
