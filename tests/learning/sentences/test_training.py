import json
from pathlib import Path

import networkx as nx
import pytest
from click.testing import CliRunner

from graphqa import GraphQA
from graphqa.assessment.nbest import n_best
from graphqa.commands.main import graphqa
from graphqa.evaluation.questions import Question
from graphqa.learning.model import Model, read_model
from graphqa.teaching import train_model

NOTES = """
Ann Berg stems from Bergen. Bo Dahl stems from Alta. Cy Eide does not stem from Oslo.
Ann Berg dwells in Oslo. Bo Dahl dwells in Bergen. The canteen opens at noon.
Ann Berg shadows Bo Dahl. Cy Eide shadows Ann Berg. Ann Berg shadows Cy Eide.
Cy Eide admires Ann Berg. Ann Berg admires Cy Eide. Bo Dahl admires Ann Berg.
"""


def run(*arguments):
    return CliRunner().invoke(graphqa, list(map(str, arguments)))


@pytest.fixture(scope="module")
def trained(firm_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "notes").write_text(NOTES)
    done = run("train", "--kb", firm_file, "--sentences", folder / "notes", "--out", folder / "m")
    return folder / "m", done.stdout


def test_train_says_how_many_sentences_were_usable(trained):
    model, said = trained
    assert said.splitlines()[2:7] == [
        "Read 12 sentences:",
        "  6 usable",
        "  4 about things that the graph does not relate",
        "  1 negated or hypothetical",
        "  1 naming too few things in the graph",
    ]
    assert sorted(path.name for path in model.parent.iterdir()) == ["m", "notes"]
    assert read_model(model).seen == read_model().seen


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Where does Cy Eide stem from?", "Lund"), ("Where does Cy Eide dwell?", "Alta")],
)
def test_a_wording_carries_over_to_facts_that_no_sentence_states(
    trained, firm_file, question, answer
):
    with GraphQA(firm_file, trained[0]) as engine:
        assert [one["label"] for one in engine.ask(question).answers] == [answer]


def test_the_lexicon_is_listed_and_the_entailment_graph_exported(trained):
    listing = run("lexicon", "--model", trained[0], "dwells").stdout
    assert listing.splitlines()[3:] == [
        "  dwell(arg1: employee, in: city)  residence    0.67      2.0"
    ]
    records = json.loads(run("lexicon", "--model", trained[0], "--format", "json").stdout)
    assert {one["predicate"]["word"] for one in records["alignments"]} >= {"stem", "dwell"}
    graph = nx.parse_graphml(run("lexicon", "--model", trained[0], "--format", "graphml").stdout)
    words = graph.nodes(data="word")
    assert ("admire", "shadow") in {(words[one], words[other]) for one, other in graph.edges}


def test_useless_text_is_refused_and_leaves_nothing(firm_file, tmp_path):
    (tmp_path / "notes").write_text("It rains.")
    done = run(
        "train", "--kb", firm_file, "--sentences", tmp_path / "notes", "--out", tmp_path / "m"
    )
    assert done.exit_code == 2 and "No sentence is usable; 1 naming too few" in done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "notes"]


def test_a_feature_of_ones_own_is_trained_and_exported(firm_file, tmp_path):
    def small(scene, reading):
        return {
            "is 26": float(reading.terms is not None and 26 in scene.store.cells(reading.terms))
        }

    Path(tmp_path, "q.csv").write_text("question,answer\nWhat is the size of Lund?,26\n")
    start = Model(features=(small,))
    model = train_model(firm_file, tmp_path / "m", [tmp_path / "q.csv"], model=start).model
    assert model.parameters.named["is 26"] > 0
    with GraphQA(firm_file, model) as engine:
        (record,) = n_best(engine, [Question(1, "What is the area of Lund?", (26,))], 2)
    best, second = json.loads(json.dumps(record))["candidates"]
    assert (best["f1"], best["features"]["is 26"]) == (1, 1) and "area" in best["sparql"]
    assert best["score"] == pytest.approx(sum(best["contributions"].values()), abs=0.01)
    assert best["score"] >= second["score"]


def test_lexicon_entries_of_ones_own_are_kept_in_the_model(firm_file, tmp_path):
    entries = (
        r'"tally up" => WH[n]/N : \n p. ?x. n x & mark(x, "target", $) & mark(x, "count", $) & p x'
    )
    (tmp_path / "notes").write_text(NOTES)
    train_model(
        firm_file, tmp_path / "m", sentences=[tmp_path / "notes"], model=Model(entries=entries)
    )
    with GraphQA(firm_file, tmp_path / "m", min_confidence=0) as engine:
        assert engine.ask("Tally up cities are in Norway").answers == [3]
