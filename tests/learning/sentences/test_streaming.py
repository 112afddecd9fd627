import os
import signal

import pytest

from graphqa import BackendError, InputError
from graphqa.learning.cluster import cluster
from graphqa.learning.sentences import streaming
from graphqa.learning.sentences.streaming import Job, read_corpus
from graphqa.store.knowledge_base import open_kb
from graphqa.teaching import train_model

TEXT = "Ann Berg hails from Bergen. Bo Dahl hails from Lund. Oslo adorns Norway. Cy Eide sings.\n"


@pytest.fixture
def job(firm_file, tmp_path, monkeypatch):
    """Forty sentences, in waves of ten."""
    monkeypatch.setattr(streaming, "_CHUNK", 2)
    monkeypatch.setattr(streaming, "_WAVE", 5)
    monkeypatch.setattr(streaming, "effective_n_jobs", lambda _: 1)
    (tmp_path / "text").write_text(TEXT * 10)
    with open_kb(firm_file) as kb:
        yield Job([tmp_path / "text"], kb.location)


def interrupt(stage, done, total):
    if total:
        raise KeyboardInterrupt


def stages_of(job, checkpoint):
    stages = []
    return stages, read_corpus(job, checkpoint, lambda stage, *_: stages.append(stage))


def test_a_reading_resumes_where_it_stopped_and_ends_the_same(job, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        read_corpus(job, tmp_path / "saved", interrupt)
    stages, resumed = stages_of(job, tmp_path / "saved")
    assert stages == ["resuming after 10 sentences"] * 4
    assert resumed == read_corpus(job) and resumed.fates["usable"] == 20


def test_a_changed_file_is_read_from_its_start(job, tmp_path):
    read_corpus(job, tmp_path / "saved")
    job.files[0].write_text(TEXT)
    stages, found = stages_of(job, tmp_path / "saved")
    assert (stages[0], found.fates.total()) == ("reading sentences", 4)


def test_another_file_is_never_taken_for_a_checkpoint(job, tmp_path):
    (tmp_path / "saved").write_text("mine")
    with pytest.raises(InputError, match="not a GraphQA checkpoint"):
        read_corpus(job, tmp_path / "saved")
    assert (tmp_path / "saved").read_text() == "mine"


def test_a_cluster_that_loses_a_worker_gives_the_same_model(
    job, firm_file, tmp_path, dask_cluster, monkeypatch
):
    train_model(firm_file, tmp_path / "alone", sentences=job.files)
    local, client = dask_cluster
    local.scale(2)
    client.wait_for_workers(2)
    victim = min(client.run(os.getpid).values())
    add, added = streaming.Tally.add, []

    def add_and_kill(*arguments):
        added.append(add(*arguments))
        if len(added) == 7:
            os.kill(victim, signal.SIGKILL)

    monkeypatch.setattr(streaming.Tally, "add", add_and_kill)
    train_model(
        firm_file, tmp_path / "spread", sentences=job.files, scheduler=local.scheduler_address
    )
    assert (tmp_path / "spread").read_bytes() == (tmp_path / "alone").read_bytes()
    assert victim not in client.run(os.getpid).values()
    assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0


def test_a_cluster_with_no_workers_is_reported(dask_cluster, monkeypatch):
    monkeypatch.setattr("graphqa.learning.cluster._PATIENCE", 1)
    address = dask_cluster[0].scheduler_address
    with pytest.raises(BackendError, match="has no workers"), cluster(address, []):
        pass
