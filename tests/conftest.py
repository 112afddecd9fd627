import os
import shutil

import pytest

from graphqa.language.encoder import encoder_files

pytest_plugins = ["tests.village"]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests' indexes out of the user's cache, but share its encoder."""
    os.environ["GRAPHQA_ENCODER"] = str(encoder_files()[0].parent)
    os.environ["GRAPHQA_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH. Without it a test is skipped, or with CI_STRICT set it fails."""

    def find(name):
        path = shutil.which(name)
        if not path:
            (pytest.fail if "CI_STRICT" in os.environ else pytest.skip)(f"{name} is not on PATH")
        return path

    return find


@pytest.fixture
def dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=0, threads_per_worker=1, **options) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield local, client
