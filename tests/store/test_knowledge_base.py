import dataclasses
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib

from graphqa.errors import InputError
from graphqa.store.conventions import DEFAULT
from graphqa.store.interface import Entity
from graphqa.store.knowledge_base import open_kb
from graphqa.store.loading.loader import load_files
from graphqa.store.loading.manifest import MANIFEST

E = rdflib.Namespace("http://example.org/")
PERU = f"""
@prefix : <{E}> .
:pe <{rdflib.RDFS.label}> "Peru" ; :motto "Firme y feliz" ; :regions 25 .
"""


@pytest.fixture(autouse=True)
def indexes(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHQA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "indexes"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "peru.ttl").write_text(PERU)
    return tmp_path / "peru.ttl"


def test_a_query_gives_cells_and_nothing_is_printed(file, capfd):
    with open_kb(str(file)) as kb:
        rows = kb.query(f"SELECT ?x ?n (?n / 2 AS ?half) ?none {{ ?x <{E.regions}> ?n }}")
        assert rows == [(Entity(str(E.pe), "Peru"), 25, 12.5, None)]
        assert kb.query("ASK { ?x rdfs:label 'Chile' }") == [(False,)]
        assert (kb.triples, [source.path for source in kb.sources]) == (3, [str(file)])
    assert capfd.readouterr() == ("", "")
    with pytest.raises(InputError, match="closed"):
        kb.query("ASK {}")


def test_a_file_is_indexed_once_and_again_when_it_changes(file, indexes):
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(lambda _: open_kb(file).location, range(4)))) == 1
    assert indexes.stat().st_mode & 0o777 == 0o700
    file.write_text(PERU.replace("25", "26"))
    assert open_kb(file).query(f"SELECT ?n {{ ?x <{E.regions}> ?n }}") == [(26,)]
    assert len(list(indexes.glob("*/generation-*"))) == 1


def test_the_index_of_a_file_that_has_gone_is_removed(file, indexes):
    open_kb(file).close()
    open_kb(file.rename(file.with_name("moved.ttl"))).close()
    assert len(list(indexes.iterdir())) == 1


def test_a_damaged_cache_entry_is_rebuilt(file, indexes):
    open_kb(file).close()
    next(indexes.glob(f"*/{MANIFEST}")).write_text("{")
    assert open_kb(file).triples == 3


def test_opening_what_is_indexed_imports_nothing_heavy(file, tmp_path):
    open_kb(file).close()
    load_files([file], tmp_path / "kb")
    script = (
        "import sys; from graphqa.store.knowledge_base import open_kb\n"
        "for kb in sys.argv[1:]: open_kb(kb)\n"
        "assert not {'graphqa.store.indexing', 'rich', 'rdflib', 'filelock'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, file, tmp_path / "kb"], check=True)


def test_other_conventions_or_another_encoder_get_an_index_in_the_cache(file, tmp_path, indexes):
    folder = tmp_path / "kb"
    manifest = load_files([file], folder).manifest
    mottos = dataclasses.replace(DEFAULT, names=(str(E.motto),))
    query = f"SELECT ?x {{ ?x <{E.regions}> 25 }}"
    assert open_kb(folder, mottos).query(query)[0][0].label == "Firme y feliz"
    assert open_kb(folder).query(query)[0][0].label == "Peru"
    assert manifest.is_whole(folder)
    fields = json.loads((folder / MANIFEST).read_text())
    (folder / MANIFEST).write_text(json.dumps(fields | {"encoder": "another"}))
    assert open_kb(folder).location.is_relative_to(indexes)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_rdflib_dataset_counts_each_fact_once_and_leaves_nothing_behind():
    dataset = rdflib.Dataset()
    for name in (E.first, E.second):
        dataset.graph(name).add((E["New York"], E.age, rdflib.Literal(400)))
    dataset.add((rdflib.BNode("not a label"), E.age, rdflib.Literal("old", lang="en")))
    with open_kb(dataset) as kb:
        assert kb.triples == 2
        assert kb.query(f"SELECT ?age {{ <{E}New%20York> ?p ?age }}") == [(400,)]
    assert not kb.location.exists()


def test_what_is_no_knowledge_base_is_refused(tmp_path):
    (tmp_path / "table.csv").touch()
    for kb, message in [
        ("ftp://127.0.0.1/graph.ttl", "is a URL"),
        (tmp_path, "is not a knowledge base"),
        (tmp_path / "absent", "no such file or folder"),
        (tmp_path / "table.csv", "should end in .ttl"),
        ("", "is empty"),
        (7, "a path, a URL or an rdflib.Graph"),
    ]:
        with pytest.raises(InputError, match=message):
            open_kb(kb)
