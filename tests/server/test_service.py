"""A server's life: starting, overload, new graphs, and stopping."""

import base64
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from benchmarks.serving import GRAPHQA, served
from graphqa.server.settings import TOKEN_VARIABLE
from graphqa.store.loading.loader import load_files
from graphqa.store.loading.manifest import MANIFEST
from tests.server.library import AUSTEN, EMMA, LIBRARY

TOKEN = {"Authorization": "Bearer s3cret"}


@pytest.fixture(scope="module")
def folder(library, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "kb"
    load_files([library], path)
    return path


@pytest.fixture(scope="module")
def private(folder):
    options = ("--kb", folder, "--workers", 1, "--no-sparql")
    with served(*options, **{TOKEN_VARIABLE: "s3cret"}) as running:
        yield running


def test_a_bad_graph_or_a_taken_port_ends_in_one_line(server, tmp_path):
    for options, reason in (
        (["--kb", tmp_path / "absent", "--port", "0"], "no such file"),
        (["--port", str(server.port)], "Choose another --port"),
    ):
        done = subprocess.run([*GRAPHQA, "serve", *options], capture_output=True, text=True)
        assert (done.returncode, done.stderr.count("\n"), reason in done.stderr) == (2, 1, True)


def test_a_stuck_worker_means_503_and_504_and_is_replaced(get, cramped):
    stuck = min(cramped.workers(), key=lambda worker: worker.create_time())
    stuck.suspend()
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: get(cramped, "/ask", question=EMMA), range(2)))
    statuses = {reply.status_code: reply.headers.get("Retry-After") for reply in replies}
    assert statuses == {503: "1", 504: None}
    assert not stuck.is_running()
    assert get(cramped, "/ask", question=EMMA).json()["answers"] == [AUSTEN]


def test_the_token_is_needed_for_all_but_health(get, private):
    basic = {"Authorization": "Basic " + base64.b64encode(b"anyone:s3cret").decode()}
    wrong = [None, {"Authorization": "Bearer s3cre"}, {"Authorization": b"Basic \xe9"}]
    assert [get(private, "/", each).status_code for each in (TOKEN, basic)] == [200, 200]
    assert [get(private, "/ask", each).status_code for each in wrong] == [401] * 3
    assert get(private, "/health").status_code == 200
    assert get(private, "/sparql", TOKEN, query="ASK {}").status_code == 404
    assert "s3cre" not in private.log.read_text()


def test_it_switches_to_a_reloaded_graph_without_a_gap(get, private, folder, tmp_path):
    def author():
        return get(private, "/ask", TOKEN, question=EMMA).json()["answers"][0]["label"]

    (tmp_path / "new.ttl").write_text(LIBRARY.replace("Jane Austen", "A Lady"))
    assert author() == "Jane Austen"
    load_files([tmp_path / "new.ttl"], folder, replace=True)
    while "Now serving" not in private.log.read_text():
        assert author() in ("Jane Austen", "A Lady")
        assert "Still serving" not in private.log.read_text()
    assert author() == "A Lady"

    (folder / MANIFEST).write_text("{")
    private.said("Still serving the earlier graph.*damaged")
    assert author() == "A Lady"
    assert get(private, "/health").json()["stale"]


def test_it_finishes_its_requests_and_leaves_no_process(get, library):
    with served("--kb", library, "--workers", 1, "--queue", 0) as server:
        (worker,) = server.workers()
        worker.suspend()
        with ThreadPoolExecutor() as pool:
            asked = [pool.submit(get, server, "/ask", question=EMMA) for _ in range(2)]
            replies = (future.result() for future in as_completed(asked))
            assert next(replies).status_code == 503  # So the other is in hand.
            server.process.send_signal(signal.SIGTERM)
            worker.resume()
            assert next(replies).json()["answers"] == [AUSTEN]
        assert server.process.wait() == 0
        assert server.log.read_text().endswith("Stopped.\n")
        assert not worker.is_running()
