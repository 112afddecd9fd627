from pathlib import Path

import pytest

from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import read_questions
from graphqa.store.knowledge_base import open_kb

KB = Path(__file__).parents[2] / "kb"
SETS = {"world": (None, KB / "training.jsonl")} | {
    graph.parent.name: (graph, graph.with_name("questions.jsonl"))
    for graph in sorted(KB.glob("practice/*/graph.ttl"))
}


@pytest.mark.parametrize("name", SETS)
def test_gold_is_empty_only_where_it_is_tagged_so(name):
    graph, path = SETS[name]
    with open_kb(graph) as kb:
        for question in read_questions(path):
            resolved = resolve_gold(question, kb.query)
            assert resolved is not None, question.place
            assert (not resolved.answers) == ("empty" in question.tags), question.place
