from graphqa.graphs.phrases import request_of
from tests.ccg.sentences import graph_of


def request(sentence):
    return request_of(graph_of(sentence))


def lemmas(words):
    return [word.lemma for word in words]


def test_a_question_hangs_from_its_target():
    (column,) = request("Which painters admired Monet?").columns
    (link,) = column.links
    assert (lemmas(column.nouns), lemmas(link.words)) == (["painter"], ["admire"])
    assert (link.near, link.far, link.child.name.lemma) == ("arg1", "arg2", "Monet")


def test_a_chain_nests():
    (column,) = request("Who admired the father of Mozart?").columns
    father = column.links[0].child
    assert (lemmas(father.nouns), father.links[0].child.name.lemma) == (["father"], "Mozart")


def test_a_question_with_no_target_is_polar():
    assert request("Did Monet admire Turner?").polar
    assert not request("Who admired Turner?").polar


def test_negation_falls_on_the_link():
    (column,) = request("Which painters did not admire Monet?").columns
    assert [link.negated for link in column.links] == [True]


def test_alternative_names_are_choices_of_one_link():
    (column,) = request("Who admired Monet or Turner?").columns
    (link,) = column.links
    assert {choice.name.lemma for choice in link.child.choices} == {"Monet", "Turner"}


def test_coordinated_nouns_are_columns():
    columns = request("List the height and weight of Tom").columns
    assert [lemmas(column.nouns) for column in columns] == [["height"], ["weight"]]


def test_a_comparison_is_a_link_with_an_operator():
    (column,) = request("Which planets are heavier than Mars?").columns
    assert [(link.operator, link.child.name.lemma) for link in column.links] == [(">", "Mars")]
