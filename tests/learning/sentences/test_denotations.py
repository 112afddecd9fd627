import pytest

from graphqa.learning.sentences.denotations import gaps, hidden_questions
from graphqa.learning.sentences.drills import graph_questions


def gold(question):
    return {a["iri"].rpartition("/")[2] if isinstance(a, dict) else a for a in question.answers}


def hidden(found, facts):
    """The answers that stand in for gold, by the text of the hidden part."""
    (statement,) = found.statements.values()
    return {
        statement.clause.parts[gap.hidden].text: set(map(facts.name, gap.answers.tolist()))
        for gap in gaps(statement, dict.fromkeys(statement.paths, 0.5), facts)
    }


def test_each_end_is_hidden_in_turn(read, facts):
    first, second = hidden_questions(read("Ann Berg hails from Bergen."), facts, 10, 0)
    assert first.text.endswith((" did ann berg hail from?", " does ann berg hail from?"))
    assert second.text.endswith(" hails from bergen?")
    assert (gold(first), gold(second)) == ({"bergen"}, {"ann"})


def test_the_tighter_of_two_equally_likely_paths_stands_in_for_gold(read, facts):
    assert hidden(read("Oslo adorns Norway."), facts) == {"Oslo": {"Oslo"}, "Norway": {"Norway"}}


@pytest.mark.parametrize(("article", "answers"), [("a", {"Oslo", "Bergen", "Alta"}), ("the", None)])
def test_the_demands_a_single_answer(read, facts, article, answers):
    found = read(f"Alta is {article} jewel of Norway.")
    assert hidden(found, facts).get("Alta") == answers


def test_a_date_is_asked_for_but_never_asked_about(read, facts):
    (question,) = hidden_questions(read("Ann Berg arrived in 2004."), facts, 10, 0)
    assert question.text.startswith(("when", "what year")) and gold(question) == {"2004-03-01"}


def test_wordings_with_more_support_are_asked_first(read, facts):
    found = read("Ann Berg likes Oslo.", "Ann Berg hails from Bergen.", "Bo Dahl hails from Alta.")
    assert all("hail" in question.text for question in hidden_questions(found, facts, 4, 0))


def test_the_graph_gives_questions_in_the_words_of_its_labels(facts):
    sales = facts.store.index.term("<http://example.org/sales>")
    (question,) = graph_questions([sales], facts, 1, 0)
    assert "site" in question.text and "sales" in question.text and gold(question) == {"oslo"}
