import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper

from benchmarks.serving import served
from graphqa.errors import InputError
from graphqa.server import queries
from graphqa.store.knowledge_base import open_kb
from tests.server.library import AUSTEN, EMMA, ENDLESS, EX, TRIPLES

PAGES = f"SELECT ?n {{ <{EX}emma> <{EX}pages> ?n }}"
ALL = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"


def number(reply):
    return int(reply.json()["results"]["bindings"][0]["n"]["value"])


@pytest.mark.parametrize(
    ("method", "encoding"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)]
)
def test_sparqlwrapper_queries_in_all_three_ways(server, method, encoding):
    client = SPARQLWrapper(f"{server.url}/sparql", returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(encoding)
    client.setQuery(PAGES)
    assert client.queryAndConvert()["results"]["bindings"][0]["n"]["value"] == "474"


def test_rdflib_reads_it_as_a_store(server):
    store = SPARQLStore(f"{server.url}/sparql")
    graph = rdflib.Graph(store, identifier=rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    assert len(graph) == TRIPLES
    assert graph.value(rdflib.URIRef(EX + "emma"), rdflib.URIRef(EX + "pages")).toPython() == 474
    assert graph.query(f"ASK {{ <{EX}emma> ?p <{EX}joyce> }}").askAnswer is False
    assert len(graph.query(f"DESCRIBE <{EX}emma>").graph) == 4


@pytest.mark.parametrize("media_type", queries.GRAPHS)
def test_a_graph_comes_in_each_notation(get, server, media_type):
    reply = get(server, "/sparql", {"Accept": media_type}, query="CONSTRUCT WHERE { ?s ?p ?o }")
    assert reply.headers["Content-Type"].startswith(media_type)
    assert len(rdflib.Graph().parse(data=reply.text, format=media_type)) == TRIPLES


@pytest.mark.parametrize(
    ("accept", "start"),
    [
        ("*/*", '{"head"'),
        ("text/csv", "n\r\n474\r\n"),
        ("text/csv;q=0.5, text/tab-separated-values", "?n\n474\n"),
        ("*/*, application/sparql-results+xml", "<?xml"),
        ("text/*, text/csv;q=0", "?n\n474\n"),
        ("image/png", '{"status": "error"'),
    ],
)
def test_a_table_comes_as_negotiated(get, server, accept, start):
    reply = get(server, "/sparql", {"Accept": accept}, query=PAGES)
    assert reply.text.startswith(start)
    assert reply.status_code == (406 if accept == "image/png" else 200)


def test_updates_are_refused_however_they_are_sent(web):
    update = "DELETE WHERE { ?s ?p ?o }"
    direct = {"Content-Type": "application/sparql-update"}
    assert web.post("/sparql", content=update, headers=direct).status_code == 403
    assert web.post("/sparql", data={"update": update}).status_code == 403
    assert "update" in web.post("/sparql", data={"query": update}).json()["reason"]
    assert number(web.post("/sparql", data={"query": ALL})) == TRIPLES


@pytest.mark.parametrize(
    "query",
    [
        "",
        "query=SELECT",
        "query=ASK{}&query=ASK{}",
        "query=%ff",
        "query=ASK{}&default-graph-uri=a:b",
    ],
)
def test_a_malformed_request_gets_400(web, query):
    assert web.get(f"/sparql?{query}").status_code == 400


@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { sErViCe#\nSILENT<URL>{ ?s ?p ?o } }",
        "ASK { \\u0053ERVICE <URL> { ?s ?p ?o } }",
        "ASK { VALUES ?u { <URL> } FILTER EXISTS { SERVICE ?u { ?s ?p ?o } } }",
        "PREFIX : <URL> CONSTRUCT { ?s ?p ?o } { SERVICE:a { ?s ?p ?o } }",
        "SELECT * FROM <URL> { ?s ?p ?o }",
        "DESCRIBE <URL>",
        "LOAD <URL>",
    ],
)
def test_no_query_reaches_another_server(web, query):
    with socket.create_server(("127.0.0.1", 0)) as other:
        url = f"http://127.0.0.1:{other.getsockname()[1]}/"
        reply = web.post("/sparql", data={"query": query.replace("URL", url)})
        assert reply.status_code == (200 if "FROM" in query or "DESCRIBE" in query else 400)
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_no_query_reads_a_file(web, library):
    query = f"SELECT (COUNT(*) AS ?n) FROM <{library.as_uri()}> {{ ?s ?p ?o }}"
    assert number(web.post("/sparql", data={"query": query})) == 0


def test_a_runaway_is_stopped_and_others_are_served_meanwhile(get, cramped):
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(get, cramped, "/sparql", query=ENDLESS)
        assert number(get(cramped, "/sparql", query=PAGES)) == 474
        assert runaway.result().status_code == 504


def test_a_query_that_aborts_its_process_harms_no_other(web):
    too_deep = "ASK { FILTER(" + "(" * 200_000 + "1" + ")" * 200_000 + ") }"
    headers = {"Content-Type": "application/sparql-query"}
    reply = web.post("/sparql", content=too_deep, headers=headers)
    assert (reply.status_code, "ended the process" in reply.json()["reason"]) == (500, True)
    assert number(web.post("/sparql", data={"query": PAGES})) == 474
    assert web.get("/ask", params={"question": EMMA}).json()["answers"] == [AUSTEN]


def test_a_query_is_given_up_when_its_client_leaves(server):
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        head = "POST /sparql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/sparql-query"
        client.sendall(f"{head}\r\nContent-Length: {len(ENDLESS)}\r\n\r\n{ENDLESS}".encode())
    server.said("POST /sparql 499")


def test_a_huge_result_is_an_error_and_not_a_part(library, monkeypatch):
    monkeypatch.setattr(queries, "MOST_RESULT_BYTES", 10_000)
    with open_kb(library) as kb, pytest.raises(InputError, match="over 10,000 bytes"):
        store = queries.open_store(kb.facts)
        queries._run_locally(store, "SELECT * { ?a ?b ?c . ?d ?e ?f }", "")


def test_it_serves_an_endpoint_too(get, server):
    with served("--kb", f"{server.url}/sparql", "--workers", 1) as front:
        assert get(front, "/ask", question=EMMA).json()["answers"] == [AUSTEN]
        assert get(front, "/sparql", {"Accept": "text/csv"}, query=PAGES).text == "n\r\n474\r\n"
        assert get(front, "/sparql", query="ASK { ?s ?s ?s }").json()["boolean"] is False
        assert get(front, "/sparql", query="SELECT * {}").status_code == 400
        assert get(front, "/sparql", query="CLEAR ALL").status_code == 400
