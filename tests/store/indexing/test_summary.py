import pytest

from graphqa.store.interface import Kind


@pytest.mark.parametrize(
    ("local", "label"),
    [
        ("placeOfBirth", "place of birth"),
        ("hasISBNCode", "has isbn code"),
        ("people.person.spouse_s", "spouse"),
        ("qty_on_hand", "quantity on hand"),
        ("partNo", "part number"),
        ("noOfRooms", "number of rooms"),
        ("noSmoking", "no smoking"),
        ("containedby", "contained by"),
        ("rugby", "rugby"),
        ("countrycode", "country code"),
    ],
)
def test_a_property_without_a_label_is_read_from_its_iri(read, local, label):
    graph = read(f":x1 <{local}> 1; :country 2; :code 3 .")
    assert graph.steps.labels[graph.step(local)] == label


def test_a_property_takes_its_english_label_and_its_comment(read):
    graph = read("""
        :P17 rdfs:label "lagert in"@de, "Stored in"@en; rdfs:comment "Where it is kept." .
        :weight rdfs:label "Gewicht"@de . :writer rdfs:label "auteur"@en .
        :x1 :P17 :x2; :weight 1; :writer :x3 .""")
    steps = [graph.step(name) for name in ("P17", "weight", "writer")]
    assert [graph.steps.labels[step] for step in steps] == ["stored in", "weight", "auteur"]
    assert [graph.steps.comments[step] for step in steps] == ["Where it is kept.", "", "writer"]


def test_inverse_properties_are_one_relation_with_a_label_each_way(read):
    graph = read(":owns owl:inverseOf :owner . :a :owns :b; :likes :b . :c :owner :a .")
    assert graph.step("^owns") == graph.step("owner")
    assert graph.steps.facts[graph.step("owns")] == 2
    assert not graph.steps.backwards[graph.step("^owns")]
    assert graph.steps.backwards[graph.step("^likes")]


def test_a_step_has_the_commonest_kind_of_its_ends(read):
    graph = read("""
        :x1 :size "1", "2.5", "n/a"; :zip "02134"; :born "1990-01-02"; :open true;
            :in :Leeds; :price [:amount 1] .""")
    kinds = [graph.steps.kinds[graph.step(s)] for s in ("size", "zip", "born", "open", "in")]
    assert kinds == [Kind.NUMBER, Kind.TEXT, Kind.DATE, Kind.BOOLEAN, Kind.THING]
    assert graph.steps.kinds[graph.step("price")] == Kind.MEDIATOR


def test_with_no_ontology_a_step_leads_to_the_class_of_its_ends(read):
    graph = read(":a a :Person; :home :c; :likes :c, :a . :c a :Town .")
    assert [graph.target(step) for step in ("home", "^home", "likes")] == ["town", "person", None]


def test_a_step_that_most_of_two_classes_have_belongs_to_neither(read):
    rows = [f":x{n} a :{'State' if n < 5 else 'City'}; :population {n} ." for n in range(40)]
    assert read("".join(rows)).target("^population") is None


def test_a_declared_class_gives_way_to_the_narrower_one_that_is_used(read):
    schema = ":Person rdfs:subClassOf :Animal . :born rdfs:domain :Animal . :rex a :Animal ."
    people = [f":x{n} a :Person; :born {n} ." for n in range(20)]
    assert read(schema + people[0]).target("^born") == "animal"
    assert read(schema + "".join(people)).target("^born") == "person"
