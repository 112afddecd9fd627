"""The graphs that the real servers hold."""

from tests.firm import FIRM

PREFIXES = """
@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""

ODD = f"""{PREFIXES}
:partOf a owl:TransitiveProperty .
:Gadget rdfs:subClassOf :Product .
:lamp a :Product ; rdfs:label "Lamp" ; :colour "teal" ; :weight 1234.56789e0 ;
    :launch "2004-03-01Z"^^xsd:date .
:radio a :Gadget ; rdfs:label "Radio" ; :colour "teal"^^xsd:string ; :weight 0.00001e0 ;
    :launch "2004-03-01"^^xsd:date .
:kettle a :Gadget ; rdfs:label "Zoë's \\"kettle\\"" ; :colour "red" .
:bulb rdfs:label "Bulb" ; :partOf :lamp .
:wire rdfs:label "Wire" ; :partOf :bulb .
:tip rdfs:label "Tip" ; :partOf :wire .
"""

CROWD = 10_500
"""More than the rows that Virtuoso gives at once, or sorts and skips."""
CROWDED = f"""{PREFIXES} :hive rdfs:label "Hive" .\n""" + "".join(
    f":hive :member :bee{n} . :bee{n} :rank {n} .\n" for n in range(CROWD)
)


def _property(number, label):
    return f"""wd:{number} a wikibase:Property ; rdfs:label "{label}"@en, "{number} fr"@fr ;
        wikibase:directClaim wdt:{number} ; wikibase:claim p:{number} ;
        wikibase:statementProperty ps:{number} ; wikibase:qualifier pq:{number} .\n"""


_PROPERTIES = {
    "P31": "instance of",
    "P279": "subclass of",
    "P36": "capital",
    "P17": "country",
    "P26": "spouse",
    "P2842": "place of marriage",
    "P1082": "population",
}
WIKIDATA = f"""{PREFIXES}
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wds: <http://www.wikidata.org/entity/statement/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> .
@prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
{"".join(map(_property, _PROPERTIES, _PROPERTIES.values()))}
wd:Q5 rdfs:label "human"@en .
wd:Q515 rdfs:label "city"@en, "ville"@fr .
wd:Q1549591 rdfs:label "metropolis"@en ; wdt:P279 wd:Q515 .
wd:Q174844 rdfs:label "megalopolis"@en ; wdt:P279 wd:Q1549591 .
wd:Q419 rdfs:label "Peru"@en, "Pérou"@fr ; wdt:P36 wd:Q2868 .
wd:Q2868 rdfs:label "Lima"@en ; wdt:P31 wd:Q174844 ; wdt:P17 wd:Q419 ; wdt:P1082 9900000 .
wd:Q159273 rdfs:label "Arequipa"@en ; wdt:P31 wd:Q1549591 ; wdt:P17 wd:Q419 ; wdt:P1082 1000000 .
wd:Q5582862 rdfs:label "Cusco"@en, "Cuzco"@fr ; wdt:P31 wd:Q515 ; wdt:P17 wd:Q419 ;
    wdt:P1082 430000 .
wd:Q7186 rdfs:label "Marie Curie"@en ; wdt:P31 wd:Q5 ; wdt:P26 wd:Q37463 ; p:P26 wds:Q7186-3f2a .
wds:Q7186-3f2a a wikibase:Statement ; ps:P26 wd:Q37463 ; pq:P2842 wd:Q202084 .
wd:Q37463 rdfs:label "Pierre Curie"@en ; wdt:P31 wd:Q5 .
wd:Q202084 rdfs:label "Sceaux"@en .
"""

GRAPHS = {"firm": FIRM, "odd": ODD, "crowded": CROWDED, "wikidata": WIKIDATA, "changing": FIRM}
