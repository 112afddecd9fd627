"""Settings, the cache, and what the live mode asks of a server."""

import gzip
import re

import pytest
from click.testing import CliRunner
from joblib import Parallel, delayed

from graphqa import BackendError, Endpoint, GraphQA, InputError
from graphqa.cache import cache_folder
from graphqa.commands.main import graphqa
from graphqa.store.endpoint import chains
from graphqa.store.knowledge_base import open_kb, store_at

URL = "http://127.0.0.1/sparql"


def fetches(mock, **settings):
    """Whether opening the endpoint reads its facts."""
    before = len(mock.queries)
    open_kb(Endpoint(mock.url, **settings)).close()
    return len(mock.queries) > before


def test_settings_come_from_the_environment_unless_given(monkeypatch):
    for name, text in {"GRAPHS": "urn:b urn:a", "TIMEOUT": "2.5", "MODE": "copy"}.items():
        monkeypatch.setenv(f"GRAPHQA_ENDPOINT_{name}", text)
    expected = Endpoint(URL, ["urn:a", "urn:b"], "live", timeout=2.5)
    assert Endpoint.from_environment(URL, mode="live") == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *[("MODE", "fast"), ("TIMEOUT", "soon"), ("TIMEOUT", "nan"), ("RETRIES", "99")],
        *[("GRAPHS", "staff"), ("TEXT_SEARCH", "?s ?p ?o"), ("TOKEN", "a\nb"), ("USER", "a:b")],
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, text):
    monkeypatch.setenv(f"GRAPHQA_ENDPOINT_{name}", text)
    with pytest.raises(InputError, match=f"GRAPHQA_ENDPOINT_{name}"):
        Endpoint.from_environment(URL)


@pytest.mark.parametrize("url", ["http://ann:hush@127.0.0.1/", "http://", "http://127.0.0.1:hush"])
def test_a_bad_url_is_refused_without_being_shown(url):
    with pytest.raises(InputError) as caught:
        Endpoint(url)
    assert "hush" not in str(caught.value)


def test_the_cache_is_by_graph_and_credentials_and_holds_none(mock):
    kinds = [{}, {"token": "hush-1"}, {"token": "hush-2"}, {"graphs": ["urn:a"]}]
    assert [fetches(mock, **kind) for kind in kinds * 2] == [True] * 4 + [False] * 4
    for file in filter(lambda path: path.suffix in (".json", ".gz"), cache_folder().rglob("*")):
        content = file.read_bytes()
        assert b"hush" not in (gzip.decompress(content) if file.suffix == ".gz" else content)


def test_the_cache_expires_and_can_be_refreshed(mock):
    assert [fetches(mock), fetches(mock), fetches(mock, max_age=0)] == [True, False, True]
    mock.store.update("DELETE WHERE { ?s <http://example.org/area> ?o }")
    result = CliRunner().invoke(graphqa, ["cache", "refresh", mock.url])
    assert result.stdout == f"Kept a copy of {mock.url}: {len(mock.store)} triples.\n"
    assert not fetches(mock)


def test_a_failed_copy_is_not_kept(mock):
    empty = 200, {}, b'{"head": {"vars": ["s", "p", "o"]}, "results": {"bindings": []}}'
    mock.respond = lambda query: empty if "OFFSET" in query else mock.answer(query)
    with pytest.raises(BackendError, match="but gave 0"):
        open_kb(mock.url)
    mock.respond = mock.answer
    with open_kb(mock.url) as kb:
        assert kb.triples == len(mock.store)


def test_a_failure_is_no_empty_answer_and_is_not_remembered(mock):
    with GraphQA(Endpoint(mock.url, mode="live")) as engine:
        mock.script = [(500, {}, b"")]
        failed, answered = engine.ask_many(["What is the area of Lund?"] * 2)
    assert (failed.status, answered.answers) == ("error", [26])


def test_a_large_graph_is_asked_live_in_few_requests_that_are_all_anchored(mock):
    with GraphQA(Endpoint(mock.url, copy_limit=10)) as engine:
        assert engine.kb.is_live
        opening = len(mock.queries)
        assert engine.ask("What is the area of Lund?").answers == [26]
    assert len(mock.queries) - opening <= 6
    assert not [q for q in mock.queries if re.search(r"CONTAINS|REGEX", q)]
    anywhere = [q for q in mock.queries if re.search(r"\{ \?\w+ \?\w+ \?\w+ \}", q)]
    assert all(re.search(r"LIMIT \d+", query) for query in anywhere)


def test_a_question_stays_text_in_a_look_up(mock):
    search = "?thing ?property ?name FILTER(CONTAINS(LCASE(STR(?name)), {words}))"
    with GraphQA(Endpoint(mock.url, mode="live", text_search=search), min_confidence=0) as engine:
        result = engine.ask('What is the salary of Dahl" } \\u0022 {words} #?')
    assert result.status != "error"


def test_a_class_with_too_many_subclasses_to_list_is_found_by_a_path(mock, monkeypatch):
    monkeypatch.setattr(chains, "_MOST_CLASSES", 1)
    mock.store.update(
        "PREFIX : <http://example.org/> INSERT DATA { :kista a :Suburb . "
        ":Suburb <http://www.w3.org/2000/01/rdf-schema#subClassOf> :City }"
    )
    with GraphQA(Endpoint(mock.url, mode="live")) as engine:
        result = engine.ask("How many cities are there?")
    assert result.answers == [5] and "subClassOf)*" in result.sparql


def _ask(location):
    return store_at(location).query("ASK { ?s ?p 26 }")


def test_a_worker_reopens_the_endpoint_with_its_credentials(mock):
    with open_kb(Endpoint(mock.url, token="hush")) as kb:
        assert Parallel(2)([delayed(_ask)(kb.location)]) == [[(True,)]]
    assert mock.headers[-1]["Authorization"] == "Bearer hush"
