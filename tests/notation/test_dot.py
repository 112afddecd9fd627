from graphqa.ccg.logic import Atom, Connective, Word
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.notation.dot import export_graph, graph_dot
from tests.ccg.sentences import graph_of


def test_an_event_points_at_its_arguments():
    graph = export_graph(graph_of("Cameron directed Titanic"))
    labels = graph.nodes(data="label")
    assert {(labels[a], role, labels[b]) for a, b, role in graph.edges(data="label")} == {
        ("e", "direct.arg1", "Cameron"),
        ("e", "direct.arg2", "Titanic"),
    }


def test_text_cannot_escape_its_label():
    atoms = Atom("name", (0, Word(0, 1, 'a"]; \\N &lt;\n'))), Atom("type", (0, Word(1, 2, "\\")))
    assert graph_dot(ungrounded_graph(Connective("and", atoms))).splitlines()[2:] == [
        r'  n0 [label="a\"]; \\N &amp;lt;\\n\n\\", shape=box];',
        "}",
    ]
