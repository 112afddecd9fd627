import pytest

from tests.store.graphs import Graph


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Index some Turtle."""
    return lambda turtle: Graph(turtle, tmp_path_factory.mktemp("index"))
