import json

from graphqa.language.tokens import tokenize
from graphqa.notation.records import parse_json
from tests.ccg.sentences import best

SENTENCE = "Which painters did not admire Claude Monet?"


def record():
    return json.loads(json.dumps(parse_json(best(SENTENCE), tokenize(SENTENCE))))


def leaves(tree):
    return [leaf for child in tree.get("children", ()) for leaf in leaves(child)] or [tree]


def test_the_derivation_keeps_text_lemma_and_span():
    (tree,) = record()["derivations"]
    found = [(leaf["text"], leaf["lemma"], leaf["span"]) for leaf in leaves(tree)]
    assert tree["category"] == "ROOT"
    assert (found[1], found[-1]) == (
        ("painters", "painter", [1, 2]),
        ("Claude Monet", "Claude Monet", [5, 7]),
    )


def test_the_logical_form_declares_a_variable_in_its_own_scope():
    form = record()["logical_form"]
    denial = form["conditions"][-1]
    assert (form["variables"], denial["operator"]) == (["x"], "not")
    assert denial["parts"][0]["variables"] == ["e"]
    assert denial["parts"][0]["conditions"][1] == {
        "predicate": "admire.arg2",
        "arguments": [{"event": "e"}, {"entity": "Claude Monet"}],
    }


def test_the_graph_refers_to_nodes_by_number():
    graph = record()["graph"]
    (edge,) = graph["edges"]
    ends = [graph["nodes"][edge[end]]["label"] for end in ("source", "event", "target")]
    assert (ends, edge["labels"]) == (["x", "e", "Claude Monet"], ["admire.arg1", "admire.arg2"])
