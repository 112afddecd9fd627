import pytest

from graphqa.store.interface import Kind


@pytest.mark.parametrize(
    "facts",
    [
        'rdfs:label "Ada King"',
        'skos:prefLabel "Ada King"',
        'foaf:name "Ada King"',
        'schema:name "Ada King"',
        '<http://schema.org/name> "Ada King"',
        'dc:title "Ada King"',
        'dct:title "Ada King"',
        ':name "Ada King"',
        ':hasName "Ada King"',
        ':nom "Ada King"@fr',
        'a :Employee; :employeeName "Ada King"; :managerName "Bo"',
        'a :Employee; :emp_nm "Ada King"; :title "Clerk"',
        'a :Customer; :companyName "Ada King"; :contactName "Bo"',
        'a :Ticket; :summary "Ada King"',
        'foaf:givenName "Ada"; foaf:familyName "King"; foaf:title "Dr"',
        ':first_name "Ada"; :surname "King"',
        'vcard:hasName [vcard:given-name "Ada"; vcard:family-name "King"]',
        'xl:prefLabel [xl:literalForm "Ada Roi"@fr], [xl:literalForm "Ada King"@en]',
        ':p7 "Ada King" . :p7 rdfs:subPropertyOf rdfs:label',
        ':p7 "Ada King" . :p7 rdfs:label "full name"',
    ],
)
def test_a_name_is_found_wherever_the_graph_keeps_it(read, facts):
    graph = read(f":x1 :age 36; {facts} .")
    assert graph.label("x1") == "Ada King"
    assert graph.kind("x1") is Kind.THING
    assert "x1" in graph.called("ada king")


def test_english_is_shown_and_every_language_matches(read):
    graph = read("""
        :x1 rdfs:label "München"@de, "Munich"@en, "Monaco" . :x2 rdfs:label "Köln"@de, "Cologne" .
        :x3 rdfs:label "Wien"@de; skos:altLabel "Vienna"@en .""")
    assert [graph.label(x) for x in ("x1", "x2", "x3")] == ["Munich", "Cologne", "Wien"]
    assert [graph.called(name) for name in ("Munchen", "Vienna")] == [["x1"], ["x3"]]


@pytest.mark.parametrize(
    ("local", "name"),
    [
        ("Blade_Runner", "Blade Runner"),
        ("CellBiology", "Cell Biology"),
        ("McDonalds", "McDonalds"),
        ("S%C3%A3o_Paulo", "São Paulo"),
        ("Apollo_11", "Apollo 11"),
        ("AB-1042", "AB-1042"),
        ("m.0bw1mly", None),
        ("x1", None),
        ("row/id=7", None),
    ],
)
def test_an_iri_names_a_thing_unless_it_is_opaque(read, local, name):
    assert read(f"<{local}> :size 1 .").label(local) == name


def test_a_name_column_names_only_its_own_class(read):
    graph = read("""
        :s1 a :Singer; :name "Joe"; :songName "Sun" .
        :r1 a :SingerInConcert; :concertName "Gala"; :singer :s1; :hall :h1 .""")
    assert graph.steps.naming[graph.step("name")]
    assert not graph.steps.naming[graph.step("songName")]
    assert not graph.steps.naming[graph.step("concertName")]
    assert graph.kind("r1") is Kind.MEDIATOR


def test_an_untyped_row_is_named_by_the_column_that_its_iri_suggests(read):
    graph = read('<product/7> :brandName "Zed"; :productName "Chai" .')
    assert graph.label("product/7") == "Chai"


def test_filed_names_of_people_match_in_the_usual_order(read):
    graph = read("""
        :b1 dc:creator "Austen, Jane"; dct:creator :a1; :setIn :c1 .
        :a1 foaf:name "Tolstoy, Leo, 1828-1910" . :c1 rdfs:label "Paris, Texas" .""")
    assert graph.called("Jane Austen") == ["Austen, Jane"]
    assert graph.called("Leo Tolstoy") == ["a1"]
    assert graph.called("Texas Paris") == []


def test_codes_match_exactly(read):
    graph = read("""
        :x1 :name "Bolt"; :sku "AB-1042"; :partNo "1043"; :isbn 9780141439587; :id 1999 .
        :x1 :stock 25000 . :S-0012 :holds :x1 .""")
    for code in ("AB-1042", "1043", "9780141439587", "S-0012"):
        assert graph.called(code) == [code]
    for other in ("AB-1043", "1999", "25000"):
        assert graph.called(other) == []


def test_categories_are_found_as_classes_concepts_and_strings(read):
    graph = read("""
        :x1 a :HikingBoot; dct:subject :c1; :category "Outdoor wear" .
        :c1 skos:prefLabel "Boots"; skos:broader :c2 . :c2 skos:narrower :c3 .""")
    assert graph.classes.labels[graph.category("HikingBoot")] == "hiking boot"
    assert graph.called("boots") == ["c1"]
    assert graph.called("outdoor wear") == ["Outdoor wear"]
    assert graph.follow("c2", "skos:narrower") == ["c1", "c3"]


def test_a_web_page_is_an_answer_but_takes_no_name(read):
    graph = read(':x1 schema:name "Acme"; schema:sameAs <https://social.example/acme> .')
    assert graph.called("Acme") == ["x1"]
    assert graph.kind("https://social.example/acme") is Kind.THING


def test_the_vocabulary_is_not_among_the_names(read):
    graph = read(':Town a owl:Class; rdfs:label "town" . :x1 a :Town; rdfs:label "Ely" .')
    assert graph.called("town") == []
