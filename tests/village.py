"""A very small graph, and an engine on it, for the tests of asking."""

import pytest
from click.testing import CliRunner

from graphqa import GraphQA
from graphqa.commands.main import graphqa

EX = "http://example.org/"
VILLAGE = r"""
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

:norway a :Country ; rdfs:label "Norway" ; :capital :oslo ; :borders :sweden, :finland .
:sweden a :Country ; rdfs:label "Sweden" ; :capital :stockholm ; :borders :norway, :finland .
:finland a :Country ; rdfs:label "Finland" ; :borders :norway, :sweden .
:iceland a :Country ; rdfs:label "Iceland" .
:oslo a :City ; rdfs:label "Oslo" ; :population 700000 ; :country :norway .
:bergen a :City ; rdfs:label "Bergen" ; :population 280000 ; :country :norway .
:vik1 a :City ; rdfs:label "Vikby" ; :population 2000 ; :country :norway .
:vik2 a :City ; rdfs:label "Vikby" ; :population 300 ; :country :sweden .
:stockholm a :City ; rdfs:label "Stockholm" ; :population 980000 ; :country :sweden .

:ann a :Person ; rdfs:label "Ann Berg" ; :gender "female" ; :birthPlace :bergen ; :spouse :bo ;
    :motto "=1+1\u001B[31m" .
:bo a :Person ; rdfs:label "Bo Dahl" ; :gender "male" ; :birthPlace :oslo ; :spouse :ann .
:fjord a :Film ; rdfs:label "Fjordland" ; :director :ann ; :releaseDate "1997-05-01"^^xsd:date .
:tundra a :Film ; rdfs:label "Tundria" ; :director :ann ; :releaseDate "2009-02-03"^^xsd:date .
"""


def entity(name, label):
    return {"iri": EX + name, "label": label}


def labels(result):
    return sorted(answer["label"] for answer in result.answers)


@pytest.fixture(scope="session")
def village_file(tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "village.ttl"
    if not path.exists():
        path.write_text(VILLAGE, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def engine(village_file):
    with GraphQA(village_file, min_confidence=0) as opened:
        yield opened


@pytest.fixture
def command(village_file, tmp_path, monkeypatch):
    """Run a command on the graph, in an empty folder. It declines nothing unless told to."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments, typed=None):
        options = ["--kb", str(village_file), "--min-confidence", "0"]
        return CliRunner().invoke(graphqa, [name, *options, *arguments], input=typed)

    return run
