"""Whole questions about graphs whose schemas are worded in awkward ways."""

import pytest
from rdflib import Graph

from graphqa import GraphQA

PREFIXES = """
@prefix : <http://example.org/> . @prefix old: <http://old.example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
OFFICE = """
:P7 rdfs:label "P7" ; skos:altLabel "desk" . :P8 rdfs:label "P8" ; skos:altLabel "locker" .
:Ann a :Employee ; :manager :Bob ; :P7 "north" ; :P8 "red" .
:Bob a :Employee ; :manager :Cyd ; :P7 "south" ; :P8 "blue" .
:Cyd a :Employee .
:Ledger a :Service ; :dependsOn :Vault . :Payroll a :Service ; :dependsOn :Ledger .
:Vault a :Service .
"""
MERGED = ":Ann :birthPlace :Oslo . :Bob old:birthPlace :Oslo . :Cyd :birthPlace :Lund ." + "".join(
    f" :x :p{number} :y ." for number in range(501)
)


def answers(engine, question):
    found = engine.ask(question, min_confidence=0).answers
    return sorted(one["label"] if isinstance(one, dict) else one for one in found)


@pytest.fixture(scope="module")
def office():
    with GraphQA(Graph().parse(data=PREFIXES + OFFICE)) as engine:
        yield engine


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the desk of Ann?", ["north"]),
        ("What is the locker of Ann?", ["red"]),
        ("Who does Bob report to?", ["Cyd"]),
        ("Who reports to Bob?", ["Ann"]),
        ("Does Ledger depend on Payroll?", [False]),
        ("What does Vault depend on?", []),
    ],
)
def test_aliases_count_and_relations_keep_their_direction(office, question, expected):
    assert answers(office, question) == expected


def test_a_large_graph_unites_a_relation_that_two_vocabularies_share():
    with GraphQA(Graph().parse(data=PREFIXES + MERGED)) as engine:
        assert answers(engine, "Who was born in Oslo?") == ["Ann", "Bob"]
