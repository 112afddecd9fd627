import httpx2
import pytest

from benchmarks.serving import served
from tests.server.library import DATASET, LIBRARY, PARTNER


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "library.ttl"
    path.write_text(LIBRARY, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def server(library):
    """A server of the library, with the default limits."""
    allowed = ("--allow-origin", PARTNER, "--allow-host", "qa.example.org")
    with served("--kb", library, "--dataset", DATASET, *allowed) as running:
        yield running


@pytest.fixture(scope="session")
def web(server):
    with httpx2.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def cramped(library):
    """A server with a second for each request, one worker for questions, and no queue."""
    with served("--kb", library, "--workers", 1, "--queue", 0, "--timeout", 1) as running:
        yield running


@pytest.fixture(scope="session")
def get():
    """Sends a GET to a server, with parameters."""
    with httpx2.Client(timeout=60, trust_env=False) as client:
        yield lambda server, path, headers=None, **params: client.get(
            server.url + path, params=params, headers=headers
        )
