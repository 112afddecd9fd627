from graphqa.ccg.logic import Atom, Connective, Word
from graphqa.graphs.ungrounded import ungrounded_graph
from tests.ccg.sentences import graph_of

IO, EUROPA, MOON = Word(0, 1, "Io"), Word(1, 2, "Europa"), Word(2, 3, "moon")


def read(*parts):
    return ungrounded_graph(Connective("and", parts))


def test_an_event_has_an_edge_for_each_pair_of_arguments():
    graph = graph_of("Cameron directed Titanic in 1997")
    roles = {frozenset((edge.source.role, edge.target.role)) for edge in graph.edges()}
    assert roles == {frozenset(p) for p in [("arg1", "arg2"), ("arg1", "in"), ("arg2", "in")]}
    assert {graph.predicate(edge.event) for edge in graph.edges()} == {"direct"}


def test_a_noun_names_the_event_of_its_preposition():
    graph = graph_of("moons of Jupiter")
    (edge,) = graph.edges()
    assert graph.predicate(edge.event) == "moon"
    assert graph.vertices[edge.source.node].has("target")
    assert graph.vertices[edge.target.node].name.lemma == "Jupiter"


def test_a_copula_merges_its_sides():
    graph = read(Atom("name", (0, IO)), Atom("same", (0, 1)), Atom("type", (1, MOON)))
    assert [(v.name, v.types) for v in graph.vertices.values()] == [(IO, [MOON])]


def test_two_names_are_tied_and_not_merged():
    graph = read(Atom("name", (0, IO)), Atom("same", (0, 1)), Atom("name", (1, EUROPA)))
    assert [(tie.operator, tie.node, tie.other) for tie in graph.ties] == [("same", 0, 1)]


def test_what_is_denied_of_a_node_is_not_put_on_it():
    graph = read(Atom("name", (0, IO)), Connective("not", (Atom("type", (0, MOON)),)))
    (tie,) = graph.ties
    assert (graph.vertices[0].types, graph.vertices[tie.other].types) == ([], [MOON])
    assert [branch.operator for branch in tie.scope] == ["not"]
