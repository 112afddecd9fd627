import os

import pytest

from graphqa.language.encoder import encoder_files

pytest_plugins = ["tests.village"]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests' indexes out of the user's cache, but share its encoder."""
    os.environ["GRAPHQA_ENCODER"] = str(encoder_files()[0].parent)
    os.environ["GRAPHQA_CACHE"] = str(tmp_path_factory.mktemp("cache"))
