"""Faults that the real servers cannot be made to show."""

import base64
import json
import re
import socket
import time
from itertools import count

import pytest

from graphqa import BackendError, Endpoint
from graphqa.store.endpoint import client, transport
from graphqa.store.endpoint.client import Client
from graphqa.store.knowledge_base import open_kb
from tests.store.endpoint.mock import mock_server

CITIES = "SELECT DISTINCT ?city WHERE { ?city a <http://example.org/City> }"
NOTHING = b'{"head": {"vars": ["city"]}, "results": {"bindings": []}}'


@pytest.fixture
def pauses(monkeypatch):
    found = []
    monkeypatch.setattr(transport.time, "sleep", found.append)
    return found


def cities(mock, **settings):
    return Client(Endpoint(mock.url, **settings)).select(CITIES)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {}, b"<!DOCTYPE html><title>Sign in</title>"), "a web page"),
        ((200, {}, b"Error: out of memory\x1b[2J"), r"\(Error: out of memory \[2J\)"),
        ((200, {}, b'{"exception": "Query timed out"}'), "Query timed out"),
        ((200, {}, b""), r"\(nothing\)"),
        ((200, {}, b"\xff\xfe"), "other than SPARQL results"),
        ((200, {}, NOTHING[:-3]), "cut short"),
        ((200, {}, NOTHING + b" timed out"), "cut short"),
        ((200, {"Content-Length": "999"}, NOTHING), "broke off"),
        ((206, {}, NOTHING), "only part of a result"),
        ((401, {}, b""), "status 401.*GRAPHQA_ENDPOINT_TOKEN"),
        ((404, {}, b"<html>"), "status 404.*the URL that takes queries"),
        ((500, {}, b"No memory."), "status 500: No memory"),
    ],
)
def test_a_bad_reply_is_an_error_and_never_an_empty_result(mock, reply, message):
    mock.script = [(200, {}, NOTHING), reply]
    with pytest.raises(BackendError, match=message):
        cities(mock, retries=0)


def test_retries_wait_as_long_as_the_server_asks(mock, pauses):
    mock.script = [(429, {"Retry-After": "7"}, b""), (503, {}, b"")]
    assert len(cities(mock)) == 4
    assert pauses == [7, 0.5]


def test_retries_are_bounded(mock, pauses):
    mock.respond = lambda query: (503, {}, b"")
    with pytest.raises(BackendError, match="is busy"):
        cities(mock, retries=2)
    assert (len(mock.queries), pauses) == (3, [0.25, 0.5])


@pytest.mark.parametrize("wait", ["3600", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_wait_past_the_time_limit_is_not_begun(mock, pauses, wait):
    mock.script = [(429, {"Retry-After": wait}, b"")]
    with pytest.raises(BackendError, match="asks for a wait of"):
        cities(mock)
    assert not pauses


def test_a_reply_that_trickles_meets_the_time_limit(mock):
    mock.script = [(200, {}, (time.sleep(0.02) or b" " for _ in count()))]
    with pytest.raises(BackendError, match=r"within 0\.2 s"):
        cities(mock, timeout=0.2)


def test_a_server_that_is_down_is_named_without_its_key(pauses):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/sparql"
        with pytest.raises(BackendError, match=f"{url} cannot be reached"):
            open_kb(f"{url}?key=hush")


def test_a_long_query_is_posted_under_our_own_name(mock):
    assert len(Client(Endpoint(mock.url)).select(CITIES + " " * 100_000)) == 4
    assert mock.headers[-1]["User-Agent"].startswith("GraphQA/")


@pytest.mark.parametrize(
    ("settings", "header"),
    [
        ({"user": "ann", "password": "hush"}, "Basic " + base64.b64encode(b"ann:hush").decode()),
        ({"token": "hush"}, "Bearer hush"),
    ],
)
def test_credentials_are_sent_but_not_shown(mock, settings, header):
    mock.script = [(403, {}, f"{header} and hush are wrong".encode())]
    with pytest.raises(BackendError) as caught:
        cities(mock, **settings)
    assert mock.headers[0]["Authorization"] == header
    shown = f"{caught.value} {Endpoint(mock.url, **settings)}"
    assert "hush" not in shown and header not in shown


def test_a_redirect_is_followed_only_on_the_same_server(mock):
    mock.script = [(301, {"Location": "/moved"}, b"")]
    assert len(cities(mock, token="hush")) == 4
    with mock_server() as other:
        mock.script = [(307, {"Location": other.url}, b"")]
        with pytest.raises(BackendError, match="redirects to another server"):
            cities(mock, token="hush")
        assert not other.queries


def capped(mock, cap, rewrite=lambda query: query):
    """Make the mock cut its results silently, and label blank nodes afresh in each."""

    def respond(query):
        document, labels = json.loads(mock.answer(rewrite(query))[2]), {}
        del document["results"]["bindings"][cap:]
        for term in (term for row in document["results"]["bindings"] for term in row.values()):
            if term["type"] == "bnode":
                term["value"] = f"b{labels.setdefault(term['value'], len(labels))}"
        return 200, {}, json.dumps(document).encode()

    mock.respond = respond


def test_a_cap_that_is_not_announced_is_noticed(mock, monkeypatch):
    monkeypatch.setattr(client, "_ROUND", 3)
    capped(mock, 3)
    assert len(set(cities(mock))) == 4


def test_pages_that_overlap_are_an_error(mock, monkeypatch):
    monkeypatch.setattr(client, "_ROUND", 2)
    capped(mock, 2, lambda query: re.sub(r"OFFSET \d+", "", query))
    with pytest.raises(BackendError, match="counted 4 results but gave 2"):
        cities(mock)


def test_blank_nodes_stay_whole_across_the_pages_of_a_copy(mock):
    capped(mock, 8)
    with open_kb(mock.url) as kb:
        sizes = dict(zip(kb.store.classes.labels, kb.store.classes.sizes, strict=True))
        degrees = kb.store.degrees(kb.store.index.members(list(sizes).index("contract")))
        assert (kb.triples, degrees.tolist()) == (len(mock.store), [3, 3])
