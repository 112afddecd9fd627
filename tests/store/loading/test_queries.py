import pytest
from pyoxigraph import RdfFormat, Store

from graphqa.errors import InputError
from graphqa.store.loading.queries import run_query

PREFIX = "PREFIX : <http://example.org/>\n"


@pytest.fixture
def store():
    store = Store()
    store.load(
        f'{PREFIX}:a :service "SERVICE :x.y.z" ; <http://example.org/x.y.z> :b .', RdfFormat.TURTLE
    )
    return store


def test_service_is_allowed_as_a_name_or_in_a_string(store):
    query = 'SELECT ?service { ?service :service "SERVICE :x.y.z" } # SERVICE'
    assert run_query(store, PREFIX + query) == [("<http://example.org/a>",)]


def test_names_with_several_dots_are_understood(store):
    assert run_query(store, PREFIX + "ASK { :a :x.y.z :b. }") is True


@pytest.mark.parametrize("clause", ["SERVICE <{}>", "service silent<{}>", "?a ?b 1SERVICE<{}>"])
def test_service_is_refused_without_a_connection(store, listener, clause):
    with pytest.raises(InputError, match="uses SERVICE"):
        run_query(store, f"ASK {{ {clause.format(listener)} {{ ?s ?p ?o }} }}")


@pytest.mark.parametrize(
    "query, message",
    [
        ("DELETE WHERE { ?s ?p ?o }", "is an update"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", "makes a graph"),
        ("SELECT ?s { ?s ?p", "not valid SPARQL"),
        ("ASK { FILTER(:unknown(1)) }", "cannot be run"),
    ],
)
def test_other_queries_are_refused_with_the_reason(store, query, message):
    with pytest.raises(InputError, match=message):
        run_query(store, PREFIX + query)
