"""Real servers, started once, and a mock for the faults that they cannot be made to show."""

import os
from contextlib import ExitStack

import pytest

from benchmarks import servers
from graphqa import Endpoint, GraphQA
from tests.store.endpoint.graphs import GRAPHS
from tests.store.endpoint.mock import mock_server


def _folder(tmp_path_factory, program, server):
    for name in servers.PROGRAMS[server]:
        program(name)
    return tmp_path_factory.mktemp(server)


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in [name for name in os.environ if name.startswith("GRAPHQA_ENDPOINT_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="package")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    for name, turtle in GRAPHS.items():
        (folder / f"{name}.ttl").write_text(turtle, encoding="utf-8")
    return {f"urn:{name}": folder / f"{name}.ttl" for name in GRAPHS}


@pytest.fixture(scope="package")
def virtuoso_server(tmp_path_factory, program, files):
    with servers.virtuoso(_folder(tmp_path_factory, program, "virtuoso"), files) as server:
        yield server


@pytest.fixture(scope="package")
def virtuoso(virtuoso_server):
    return virtuoso_server.url


@pytest.fixture(scope="package")
def oxigraph(tmp_path_factory, program, files):
    with servers.oxigraph(_folder(tmp_path_factory, program, "oxigraph"), files) as url:
        yield url


@pytest.fixture(params=["oxigraph", "virtuoso"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(
    scope="package",
    params=["local", "oxigraph copy", "oxigraph live", "virtuoso copy", "virtuoso live"],
)
def engine_for(request, files):
    """Gives the engine for a graph, on each back end in turn."""
    server, _, mode = request.param.partition(" ")
    url, engines = mode and request.getfixturevalue(server), {}

    def engine(name):
        if name not in engines:
            kb = Endpoint(url, [f"urn:{name}"], mode) if mode else files[f"urn:{name}"]
            engines[name] = holds.enter_context(GraphQA(kb, min_confidence=0))
        return engines[name]

    with ExitStack() as holds:
        yield engine


@pytest.fixture
def mock():
    with mock_server() as server:
        yield server
