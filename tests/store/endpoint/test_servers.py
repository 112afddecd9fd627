"""What the real servers do at their limits, and how changes on them show."""

import json
import urllib.request

import pytest
from click.testing import CliRunner

from benchmarks import servers
from graphqa import BackendError, Endpoint, GraphQA
from graphqa.commands.main import graphqa
from graphqa.graphs.query import Among, Function, Measure, Related, Select
from graphqa.store.endpoint.client import Client
from graphqa.store.knowledge_base import open_kb
from graphqa.store.spelling import value
from tests.store.endpoint.graphs import CROWD

EX = "http://example.org/"
CAPITAL = "What is the capital of Norway?"


def labels(result):
    return sorted(answer["label"] for answer in result.answers)


def test_sorted_rows_past_the_cap_come_whole_and_in_order(url):
    query = f"SELECT DISTINCT ?rank WHERE {{ ?bee <{EX}rank> ?rank }} ORDER BY DESC(?rank)"
    rows = Client(Endpoint(url, ["urn:crowded"])).select(query)
    assert [value(rank) for (rank,) in rows] == list(range(CROWD))[::-1]


def test_distinct_rows_past_the_cap_stay_distinct(url):
    query = "SELECT DISTINCT ?s WHERE { ?s ?p ?o }"
    rows = Client(Endpoint(url, ["urn:crowded"])).select(query)
    assert len(rows) == len(set(rows)) == CROWD + 1


def test_named_graphs_are_read_as_one_and_no_other_is(url):
    with open_kb(Endpoint(url, ["urn:firm", "urn:odd"])) as kb:
        found = [kb.query(f'ASK {{ ?s ?p "{name}" }}')[0][0] for name in ("Oslo", "Lamp", "Hive")]
    assert found == [True, True, False]


def test_a_graph_that_is_not_there_is_an_error(url):
    for mode in ("auto", "live"):
        with pytest.raises(BackendError, match=r"no facts.*GRAPHQA_ENDPOINT_GRAPHS"):
            open_kb(Endpoint(url, ["urn:absent"], mode))


def test_virtuosos_own_triples_are_left_out(virtuoso):
    query = "SELECT DISTINCT ?p WHERE { ?s ?p ?o }"
    properties = [verb for (verb,) in Client(Endpoint(virtuoso)).select(query)]
    assert f"<{EX}capital>" in properties
    assert not [verb for verb in properties if "openlinksw" in verb or "sparql" in verb]


def test_a_date_that_virtuoso_zones_is_shown_and_matched_without_the_zone(virtuoso):
    with open_kb(Endpoint(virtuoso, ["urn:odd"])) as kb:
        day = kb.store.index.term('"2004-03-01"^^<http://www.w3.org/2001/XMLSchema#date>')
        launch = list(kb.store.steps.keys).index(EX + "launch")
        sparql = kb.store.sparql(Select((Related((launch,), (Among((day,)),)),)))
        assert sorted(thing.label for (thing,) in kb.query(sparql)) == ["Lamp", "Radio"]


def test_doubles_that_are_asked_for_again_stay_in_order(virtuoso):
    query = f"SELECT ?weight WHERE {{ ?thing <{EX}weight> ?weight }} ORDER BY DESC(?weight)"
    rows = Client(Endpoint(virtuoso, ["urn:odd"])).select(query)
    assert [value(weight) for (weight,) in rows] == [1234.56789, 0.00001]


def test_what_virtuoso_gets_wrong_is_rechecked(virtuoso):
    """It takes booleans for numbers, and so has a sum where there is none."""
    with open_kb(Endpoint(virtuoso, ["urn:firm"])) as kb:
        remote = (list(kb.store.steps.keys).index(EX + "remote"),)
        query = Select(None, (Measure(Function.SUM, remote, None, (Related(remote),)),))
        assert kb.store.run(query, {}).rows == []


def test_a_text_search_finds_part_of_a_name_once_the_server_has_an_index(virtuoso_server):
    endpoint = Endpoint(virtuoso_server.url, ["urn:firm"], "live", text_search=servers.TEXT_SEARCH)
    with pytest.raises(BackendError, match="finds nothing by its text search"):
        GraphQA(endpoint)
    virtuoso_server.index_text("urn:firm")
    with GraphQA(endpoint, min_confidence=0) as engine:
        assert engine.ask("What is the salary of Dahl?").answers == [50_000]


@pytest.mark.usefixtures("oxigraph")
def test_oxigraphs_timeout_is_an_error(files, tmp_path):
    slow = "SELECT ?a WHERE { ?a ?b ?c . ?d ?e ?f FILTER(CONTAINS(STR(?c), STR(?d))) }"
    with (
        servers.oxigraph(tmp_path, {"": files["urn:crowded"]}, timeout=1) as url,
        pytest.raises(BackendError, match="time limit"),
    ):
        Client(Endpoint(url, retries=0)).select(slow)


def test_virtuosos_partial_count_is_an_error(virtuoso):
    slow = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f FILTER(CONTAINS(STR(?c), STR(?d))) }"
    with pytest.raises(BackendError, match="only part of a result"):
        Client(Endpoint(f"{virtuoso}?timeout=1000", ["urn:crowded"])).select(slow)


def test_answers_are_those_of_the_endpoint_now(url, request):
    question = "Which cities are located in Sweden?"
    engines = [GraphQA(Endpoint(url, ["urn:changing"], mode)) for mode in ("copy", "live")]
    assert [labels(engine.ask(question)) for engine in engines] == [["Lund"]] * 2
    facts = f'<{EX}ystad> a <{EX}City> ; <{EX}locatedIn> <{EX}sweden> ; rdfs:label "Ystad"'
    prefix = "PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>"
    update = f"{prefix} INSERT DATA {{ GRAPH <urn:changing> {{ {facts} }} }}"
    if url.endswith("/query"):
        form = {"Content-Type": "application/sparql-update"}
        post = urllib.request.Request(url.replace("query", "update"), update.encode(), form)
        urllib.request.urlopen(post).close()
    else:
        request.getfixturevalue("virtuoso_server").run(f"SPARQL {update};")
    for engine in engines:
        with engine:
            assert labels(engine.ask(question)) == ["Lund", "Ystad"]


@pytest.mark.parametrize("mode", ["copy", "live"])
def test_the_commands_take_a_url(oxigraph, mode, tmp_path):
    runner = CliRunner(env={"GRAPHQA_ENDPOINT_GRAPHS": "urn:firm", "GRAPHQA_ENDPOINT_MODE": mode})

    def run(command, *arguments, **options):
        result = runner.invoke(
            graphqa, [command, "--kb", oxigraph, *map(str, arguments)], **options
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    examples, model = tmp_path / "examples.jsonl", tmp_path / "firm.model"
    gold = f"SELECT ?city WHERE {{ <{EX}norway> <{EX}capital> ?city }}"
    examples.write_text(json.dumps({"id": 1, "question": CAPITAL, "sparql": gold}))
    assert "Oslo" in run("ask", "--explain", CAPITAL)
    assert "Oslo" in run("shell", input=f"{CAPITAL}\n")
    assert json.loads(run("eval", examples, "--format", "json"))["n"] == 1
    assert "1 of its 1" in run("train", "--questions", examples, "--out", model, "--rounds", 1)
    assert ("sample" in run("info")) == (mode == "live")
