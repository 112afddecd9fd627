"""Runs every `graphqa` command and Python example of the manual, in a folder of small files."""

import gzip
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from rdflib import Graph

from benchmarks import servers
from benchmarks.serving import served
from graphqa.commands.main import graphqa
from graphqa.store.loading.loader import load_files
from tests.firm import FIRM

ROOT = Path(__file__).parent.parent
PAGES = {
    path.name: path.read_text(encoding="utf-8").replace("\\\n", "")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
COMMAND = re.compile(
    r"^ *(\$ )?graphqa ([^\n>]*).*\n((?(1)(?:(?: {4}[^$\n].*)?\n)*))", re.MULTILINE
)
PYTHON = re.compile(r"```python\n(.*?)```", re.DOTALL)
STAFF = FIRM + ':berlin a :Office ; rdfs:label "Berlin" ; :manager :ann .\n'
FREEBASE = """\
@prefix : <http://rdf.freebase.com/ns/> .
:m.1 :type.object.name "Ann Berg" ; :type.object.key "/en/ann" ; :people.person.profession :m.2 ;
    :people.person.place_of_birth :m.3 .
:m.2 :type.object.name "Buyer" . :m.3 :type.object.name "Oslo" .
"""
ASKED = {"question": "Who is in Sales?", "answers": ["Ann Berg", "Cy Eide"], "tags": ["counts"]}
BORN = {"utterance": "where was ann berg born?"}
WEBQUESTIONS = json.dumps([BORN | {"targetValue": "(list (description Oslo))"}])
FREE917 = json.dumps([BORN | {"targetFormula": "(!fb:people.person.place_of_birth fb:en.ann)"}])
NOTES = "Ann Berg dwells in Oslo. Bo Dahl dwells in Bergen. Cy Eide does not dwell in Lund.\n"
EXAMPLES = """\
question,answer
What is the size of Oslo?,450
Who is in Sales?,Ann Berg|Cy Eide
What is the capital of Sweden?,Stockholm
"""
FILES = {
    "firm.ttl": FIRM,
    "staff.ttl": STAFF,
    "people.ttl": STAFF,
    "places.nt.gz": Graph().parse(data=FIRM).serialize(format="nt"),
    "freebase.nt.gz": Graph().parse(data=FREEBASE).serialize(format="nt"),
    "words.txt": "staff means Employee\ncome from means birth place\n"
    "major city means City with population over 150,000\n",
    "notes.txt": NOTES,
    "corpus.jsonl.gz": json.dumps({"text": NOTES}),
    "dev.jsonl": json.dumps(ASKED),
    **dict.fromkeys(("examples.csv", "questions.csv", "train.csv", "dev.csv"), EXAMPLES),
    **{f"webquestions.examples.{part}.json": WEBQUESTIONS for part in ("train", "test")},
    **{f"free917.{part}.examples.json": FREE917 for part in ("train", "test")},
}


@pytest.fixture
def local(tmp_path, monkeypatch, request, program):
    """Enters the folder, and gives a function that points an example at this test's own servers."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name, text in FILES.items():
        Path(name).write_bytes((gzip.compress if name.endswith("gz") else bytes)(text.encode()))
    shutil.copytree(ROOT / "benchmarks", "benchmarks", ignore=shutil.ignore_patterns("fresh"))
    shutil.copy(ROOT / "graphqa/data/base.model", "my.model")
    load_files([Path("people.ttl")], Path("my-kb"))

    def localised(text):
        if "localhost:8890" in text:
            text = text.replace("http://localhost:8890/sparql", request.getfixturevalue("endpoint"))
        if "tcp://scheduler" in text:
            cluster, client = request.getfixturevalue("dask_cluster")
            cluster.scale(1)
            client.wait_for_workers(1)
            text = text.replace("tcp://scheduler:8786", cluster.scheduler_address)
        return text.replace("/shared/kb", "my-kb").replace("/shared/", "")

    return localised


@pytest.fixture
def endpoint(tmp_path, program):
    program("oxigraph")
    (folder := tmp_path / "oxigraph").mkdir()
    with servers.oxigraph(folder, dict.fromkeys(("", "urn:staff"), tmp_path / "staff.ttl")) as url:
        yield url


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if COMMAND.search(text)])
def test_commands_succeed_and_print_what_the_manual_shows(page, local):
    for _, line, shown in COMMAND.findall(PAGES[page]):
        command, *arguments = shlex.split(local(line), comments=True)
        if command == "serve":
            with served(*arguments) as server:
                assert server.url.startswith("http://127.0.0.1:")
            continue
        result = CliRunner().invoke(graphqa, [command, *arguments], catch_exceptions=False)
        assert result.exit_code == 0, f"graphqa {line}\n{result.output}"
        assert " ".join(shown.split()) in " ".join(result.stdout.split())


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if PYTHON.search(text)])
def test_python_examples_run(page, local):
    names = {}
    for example in PYTHON.findall(PAGES[page]):
        exec(local(example), names)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_pages_and_headings(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT if page == "README.md" else ROOT / "docs") / (target or page)
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
