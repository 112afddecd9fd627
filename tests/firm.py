"""A small company's graph, for the tests of readings, vocabularies and training."""

import pytest

from graphqa.store.knowledge_base import open_kb

FIRM = """
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

:oslo a :City ; rdfs:label "Oslo" ; :population 700000 ; :area 450 ; :locatedIn :norway .
:bergen a :City ; rdfs:label "Bergen" ; :population 280000 ; :area 465 ; :locatedIn :norway .
:alta a :City ; rdfs:label "Alta" ; :population 20000 ; :area 3800 ; :locatedIn :norway .
:lund a :City ; rdfs:label "Lund" ; :population 94000 ; :area 26 ; :locatedIn :sweden .
:norway a :Country ; rdfs:label "Norway" ; :capital :oslo ; :borders :sweden .
:sweden a :Country ; rdfs:label "Sweden" ; :borders :norway .

:sales a :Department ; rdfs:label "Sales" ; :site :oslo .
:design a :Department ; rdfs:label "Design" ; :site :lund .

:ann a :Employee ; rdfs:label "Ann Berg" ; :birthPlace :bergen ; :residence :oslo ;
    :department :sales ; :occupation "buyer" ; :salary 70000 ; :bonus 100 ; :remote false ;
    :hireDate "2004-03-01"^^xsd:date ; :mentor :bo ;
    :contract [ a :Contract ; :client :acme ; :fee 900 ] .
:bo a :Employee ; rdfs:label "Bo Dahl" ; :birthPlace :alta ; :residence :bergen ;
    :department :design ; :occupation "painter" ; :salary 50000 ; :bonus 900 ; :remote true ;
    :hireDate "2010-06-15"^^xsd:date ; :mentor :cy ;
    :contract [ a :Contract ; :client :acme ; :fee 300 ] .
:cy a :Employee ; rdfs:label "Cy Eide" ; :birthPlace :lund ; :residence :alta ;
    :department :sales ; :occupation "driver" ; :salary 40000 ; :bonus 500 ; :remote false ;
    :hireDate "2021-01-10"^^xsd:date .
:acme a :Company ; rdfs:label "Acme" .

:x1 :moniker "Dobbin" ; :remark "slow" ; :genus :Horse ; :keeper :ann .
:x2 :moniker "Rex" ; :remark "loud" ; :genus :Hound ; :keeper :bo .
"""


@pytest.fixture(scope="session")
def firm_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("firm") / "firm.ttl"
    path.write_text(FIRM, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def firm(firm_file):
    with open_kb(firm_file) as kb:
        yield kb.store
