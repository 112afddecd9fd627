"""The same questions and queries, on the local store and on both servers in both modes."""

import pytest

from graphqa import Conversation, InputError
from graphqa.graphs.query import Among, Ask, Function, IsA, Measure, Related, Select
from tests.store.endpoint.graphs import CROWD

EX = "http://example.org/"


def names(result):
    return sorted(a["label"] if isinstance(a, dict) else a for a in result.answers)


class Excerpt:
    """Builds and runs queries on what the search would see of some words."""

    def __init__(self, engine, words):
        self.store = engine.setup.grounder.about(words).store

    def step(self, name):
        return list(self.store.steps.keys).index(EX + name)

    def among(self, spelling):
        return (Among((self.store.index.term(spelling),)),)

    def is_a(self, name):
        return (IsA(list(self.store.classes.keys).index(EX + name)),)

    def run(self, query):
        return sorted(getattr(cell, "label", cell) for (cell,) in self.store.run(query, {}).rows)


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("What is the capital of Norway?", ["Oslo"]),
        ("which cities are located in norway?", ["Alta", "Bergen", "Oslo"]),
        ("How many cities are there?", [4]),
        ("Which city has the largest population?", ["Oslo"]),
        ("What is the total salary of the employees?", [160_000]),
        ("What is the hire date of Bo Dahl?", ["2010-06-15"]),
        ("Is Bergen located in Norway?", [True]),
        ("Is Lund located in Norway?", [False]),
        ("Which employees have the occupation painter?", ["Bo Dahl"]),
    ],
)
def test_plain_questions(engine_for, question, answers):
    assert names(engine_for("firm").ask(question)) == answers


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("What is the capital of Peru?", ["Lima"]),
        ("How many cities are there?", [3]),
        ("What is the place of marriage of Marie Curie?", ["Sceaux"]),
    ],
)
def test_wikidata_has_labelled_claims_subclasses_and_qualifiers(engine_for, question, answers):
    assert names(engine_for("wikidata").ask(question)) == answers


def test_follow_ups_lean_on_earlier_turns(engine_for):
    talk = Conversation(engine_for("firm"))
    assert names(talk.ask("What is the capital of Norway?")) == ["Oslo"]
    assert names(talk.ask("What is its population?")) == [700_000]
    assert names(talk.ask("And Bergen?")) == [280_000]


def test_a_pin_names_a_thing_that_the_words_do_not(engine_for):
    result = engine_for("firm").ask("What is the area of Home?", pins={"Home": EX + "lund"})
    assert result.answers == [26]


def test_a_path_leads_through_a_blank_node(engine_for):
    graph = Excerpt(engine_for("firm"), "Ann Berg")
    fee = Measure(attribute=(graph.step("contract"), graph.step("fee")))
    assert graph.run(Select(graph.among(f"<{EX}ann>"), (fee,))) == [900]


def test_a_string_matches_with_or_without_its_datatype(engine_for):
    graph = Excerpt(engine_for("odd"), "teal")
    teal = (Related((graph.step("colour"),), graph.among('"teal"')),)
    assert graph.run(Select(teal)) == ["Lamp", "Radio"]
    assert graph.run(Ask(teal)) == [True]


def test_doubles_keep_their_digits(engine_for):
    graph = Excerpt(engine_for("odd"), "products Lamp")
    weight, products = (graph.step("weight"),), graph.is_a("Product")
    assert graph.run(Select(products, (Measure(attribute=weight),))) == [0.00001, 1234.56789]
    total = Measure(Function.SUM, weight, None, products)
    assert graph.run(Select(None, (total,))) == [pytest.approx(1234.5679, rel=1e-12)]


def test_a_class_holds_its_subclasses_and_names_keep_their_letters(engine_for):
    graph = Excerpt(engine_for("odd"), "products")
    assert graph.run(Select(graph.is_a("Product"))) == ["Lamp", "Radio", 'Zoë\'s "kettle"']


def test_a_chain_is_followed_with_or_without_a_fixed_end(engine_for):
    graph = Excerpt(engine_for("odd"), "Lamp")
    part_of = (graph.step("partOf"),)
    for whole in (graph.among(f"<{EX}lamp>"), (), graph.is_a("Product")):
        assert graph.run(Select((Related(part_of, whole),))) == ["Bulb", "Tip", "Wire"]


def test_a_list_past_the_row_cap_is_whole(engine_for):
    graph = Excerpt(engine_for("crowded"), "Hive")
    members = (Related((graph.step("member") ^ 1,), graph.among(f"<{EX}hive>")),)
    ranks = Select(members, (Measure(attribute=(graph.step("rank"),)),))
    assert graph.run(ranks) == list(range(CROWD))


def test_a_users_own_sparql_may_only_read(engine_for):
    query = engine_for("firm").kb.query
    assert query('ASK { ?city rdfs:label "Lund" }') == [(True,)]
    assert query('ASK { ?city rdfs:label "Rome" }') == [(False,)]
    for other in ("CLEAR ALL", "CONSTRUCT WHERE { ?s ?p ?o }"):
        with pytest.raises(InputError, match="Only SELECT and ASK"):
            query(other)
