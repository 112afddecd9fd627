import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphqa.errors import BackendError, InputError
from graphqa.files import file_sizes
from graphqa.store.interface import Entity
from graphqa.store.knowledge_base import open_kb
from graphqa.store.loading import generation
from graphqa.store.loading.loader import load_files
from graphqa.store.loading.manifest import MANIFEST
from graphqa.store.local import LocalStore

VALUES = "SELECT ?value { ?thing ?property ?value FILTER(isLiteral(?value)) }"


@pytest.fixture
def kb(tmp_path):
    return tmp_path / "kb"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(f"@prefix : <http://example.org/> .\n{text}")
        return tmp_path / name

    return write


def values(kb):
    with open_kb(kb) as opened:
        return sorted(value for (value,) in opened.query(VALUES))


def generations(kb):
    return len(list(kb.glob("generation-*")))


def test_another_file_adds_and_the_same_file_replaces_its_own_facts(write, kb):
    first = write("a.ttl", ":x :p 1 . _:b :p 2 .")
    load_files([first, first], kb)
    first.unlink()
    load_files([write("b.ttl", ":x :p 1, 3 . _:b :p 2, 4 .")], kb)
    assert values(kb) == [1, 2, 2, 3, 4]
    loaded = load_files([write("b.ttl", "_:b :p 5 .")], kb)
    assert values(kb) == [1, 2, 5]
    assert loaded.manifest.triples == 3
    assert generations(kb) == 1


def test_blank_nodes_have_the_same_labels_in_the_store_the_index_and_every_load(write, kb):
    name = "<http://www.w3.org/2000/01/rdf-schema#label>"
    load_files([write("a.ttl", f'<urn:a_:b> :knows [ {name} "_:x \\" _:y" ] .')], kb)
    with open_kb(kb) as opened:
        rows = opened.query("SELECT ?friend { ?who ?knows ?friend FILTER(isBlank(?friend)) }")
    assert rows == [(Entity("_:s1b0", '_:x " _:y'),)]


def test_a_link_that_moves_to_a_newer_export_replaces_the_older(write, kb, tmp_path):
    latest = tmp_path / "latest.ttl"
    for day in (1, 2):
        latest.unlink(missing_ok=True)
        latest.symlink_to(write(f"{day}.ttl", f":x :p {day} ."))
        load_files([latest], kb)
    assert values(kb) == [2]


def test_replace_starts_afresh_and_a_file_with_no_facts_is_remarked_on(write, kb):
    load_files([write("a.ttl", ":x :p 1 .")], kb)
    (warning,) = load_files([write("b.ttl", "")], kb, replace=True).warnings
    assert warning.endswith("b.ttl states no facts.")
    assert values(kb) == []


def test_skipped_lines_are_reported_and_remembered(write, kb):
    files = [write("a.ttl", ":x org:p 0 .\n:x :p 1 ."), write("b.ttl", ":x :p 2 .")]
    (warning,) = load_files(files, kb, skip_broken=True).warnings
    assert "Skipped 1 broken line" in warning and "a.ttl, line 2" in warning
    sources = load_files([write("b.ttl", ":x :p 3 .")], kb).manifest.sources
    assert [source.skipped for source in sources] == [1, 0]
    assert values(kb) == [1, 3]


def test_a_failed_first_load_leaves_no_folder(write, kb):
    with pytest.raises(InputError, match=r'b.ttl, line 2: prefix "org:" .* Nothing was loaded'):
        load_files([write("a.ttl", ":x :p 1 ."), write("b.ttl", ":x org:p 2 .")], kb / "inner")
    assert not kb.exists()


@pytest.mark.parametrize(
    "failure, raised",
    [
        (OSError(errno.ENOSPC, "No space left on device"), BackendError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_full_disk_or_ctrl_c_changes_nothing(write, kb, monkeypatch, failure, raised):
    def fail(*_):
        raise failure

    load_files([write("a.ttl", ":x :p 1 .")], kb)
    before = file_sizes(kb)
    monkeypatch.setattr(generation, "index_ntriples", fail)
    with pytest.raises(raised):
        load_files([write("b.ttl", ":x :p 2 .")], kb)
    assert file_sizes(kb) == before


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="root can always write")
def test_a_read_only_folder_can_be_read_but_not_loaded(write, kb):
    load_files([write("a.ttl", ":x :p 1 .")], kb)
    subprocess.run(["chmod", "-R", "a-w", kb], check=True)
    with pytest.raises(BackendError, match="cannot be written"):
        load_files([write("b.ttl", ":x :p 2 .")], kb)
    assert values(kb) == [1]


KILLED = """
import os, sys
from pathlib import Path
from graphqa.store.loading import generation, loader

file, kb, point = sys.argv[1:]
setattr(os if point == "replace" else generation, point, lambda *_, **__: os.kill(os.getpid(), 9))
loader.load_files([Path(file)], Path(kb))
"""


def test_killed_loads_change_nothing_and_the_next_one_sweeps_up(write, kb):
    def kill_at(point):
        command = [sys.executable, "-c", KILLED, write("b.ttl", ":x :p 2 ."), kb, point]
        assert subprocess.run(command).returncode == -9

    kill_at("read_file")
    load_files([write("a.ttl", ":x :p 1 .")], kb)
    for point in ("index_ntriples", "replace"):
        kill_at(point)
        assert values(kb) == [1]
    load_files([write("c.ttl", ":x :p 3 .")], kb)
    assert values(kb) == [1, 3]
    assert len(os.listdir(kb)) == 3


def test_what_is_not_ours_is_never_touched(write, kb, tmp_path):
    file = write("a.ttl", ":x :p 1 .")
    for target, message in [(tmp_path, "holds other files"), (file, "not a folder")]:
        with pytest.raises(InputError, match=message):
            load_files([file], target, replace=True)
    assert os.listdir(tmp_path) == ["a.ttl"]
    load_files([file], kb)
    (kb / "generation-notes.txt").write_text("mine")
    load_files([file], kb, replace=True)
    assert (kb / "generation-notes.txt").read_text() == "mine"


def test_writers_take_turns(write, kb):
    files = [write(f"{n}.ttl", f":x :p {n} .") for n in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda file: load_files([file], kb), files))
    assert values(kb) == [0, 1, 2]


def test_a_reader_keeps_its_generation_until_it_closes(write, kb):
    load_files([write("a.ttl", ":x :p 1 .")], kb)
    with open_kb(kb) as reader:
        load_files([write("a.ttl", ":x :p 2 .")], kb)
        assert reader.query(VALUES) == [(1,)]
        assert list(LocalStore(reader.location).steps.keys) == list(reader.store.steps.keys)
        assert values(kb) == [2]
    load_files([write("a.ttl", ":x :p 3 .")], kb)
    assert generations(kb) == 1


def test_a_newer_or_damaged_manifest_is_refused_and_left_alone(write, kb):
    file = write("a.ttl", ":x :p 1 .")
    load_files([file], kb)
    text = (kb / MANIFEST).read_text()
    newer = json.dumps(json.loads(text) | {"format": 999})
    for content, message in [(newer, "newer GraphQA"), (text[:50], "is damaged")]:
        (kb / MANIFEST).write_text(content)
        before = file_sizes(kb)
        for action in (lambda: open_kb(kb), lambda: load_files([file], kb)):
            with pytest.raises(InputError, match=message):
                action()
        assert file_sizes(kb) == before
    load_files([file], kb, replace=True)
    assert values(kb) == [1]


def test_a_truncated_generation_is_refused_and_the_next_load_mends_it(write, kb):
    load_files([write("a.ttl", ":x :p 1 .")], kb)
    os.truncate(max(kb.glob("*/store/*.sst")), 10)
    with pytest.raises(InputError, match="cut short"):
        open_kb(kb)
    load_files([write("b.ttl", ":x :p 2 .")], kb)
    assert values(kb) == [1, 2]


@pytest.mark.parametrize("export", ["<html>502 Bad gateway</html>\n", "\n"])
def test_a_failed_export_does_not_withdraw_the_earlier_facts(write, kb, export):
    file = write("a.ttl", ':a :p "kept" .')
    load_files([file], kb)
    file.write_text(export)
    with pytest.raises(InputError, match=r"(?i)nothing was loaded"):
        load_files([file], kb, skip_broken=True)
    assert values(kb) == ["kept"]
