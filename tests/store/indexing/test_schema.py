from graphqa.graphs.query import IsA, Select


def members(graph, name):
    return graph.spell(graph.store.select([(IsA(graph.category(name)),)], {})[0])


def test_a_class_holds_its_subclasses_and_equivalents(read):
    graph = read("""
        :Town rdfs:subClassOf :Place . :City owl:equivalentClass :Town .
        :a a :Town . :b a :City . :c a :Place, owl:Thing .""")
    assert members(graph, "Place") == ["a", "b", "c"]
    assert members(graph, "City") == ["a", "b"]
    assert sorted(graph.classes.labels) == ["city", "place", "town"]


def test_domain_and_range_type_only_what_has_no_type(read):
    graph = read("""
        :owns rdfs:domain :Person; rdfs:range :Asset .
        :a :owns :b, "a cat" . :firm a :Company; :owns :b .""")
    assert members(graph, "Person") == ["a"]
    assert members(graph, "Asset") == ["b"]
    assert not graph.classes.asserted[graph.category("Person")]


def test_the_sparql_of_an_implied_class_omits_properties_that_add_no_member(read):
    graph = read(
        ":age rdfs:domain :Person . :pet rdfs:domain :Person . :a :age 1; :pet :c . :b :age 2 ."
    )
    sparql = graph.store.sparql(Select((IsA(graph.category("Person")),)))
    assert ":age" in sparql
    assert ":pet" not in sparql


def test_subproperties_symmetry_and_transitivity_add_facts(read):
    graph = read("""
        :wife rdfs:subPropertyOf :spouse . :spouse a owl:SymmetricProperty .
        :in a owl:TransitiveProperty . :a :wife :b; :in :c . :c :in :d .""")
    assert graph.follow("b", "spouse") == ["a"]
    assert graph.follow("b", "wife") == []
    assert graph.follow("a", "in") == ["c", "d"]


def test_things_that_are_the_same_share_their_facts_and_names(read):
    graph = read(':b owl:sameAs :a, :elsewhere; :age 3; rdfs:label "Bo" . :a :pet :c .')
    assert graph.follow("a", "age") == ["3"]
    assert graph.follow("b", "pet") == ["c"]
    assert graph.called("Bo") == ["a"]


def test_every_item_of_a_list_or_sequence_is_two_steps_away(read):
    graph = read(":x :authors (:a :b :c); :parts [rdf:_1 :d; rdf:_2 :e] .")
    assert graph.follow("x", "authors urn:graphqa:list:member") == ["a", "b", "c"]
    assert graph.follow("x", "authors rdf:first") == ["a"]
    assert graph.follow("x", "parts rdfs:member") == ["d", "e"]


def test_a_very_long_list_is_left_as_it_is(read):
    graph = read(f":x :points ({' '.join(map(str, range(600)))}) .")
    assert "urn:graphqa:list:member" not in graph.steps.keys


def test_axioms_make_no_steps(read):
    graph = read(
        ":Pet owl:unionOf (:Cat :Dog); rdfs:label 'pet' . :age rdfs:domain :Pet . :a :age 1 ."
    )
    assert graph.write(range(len(graph.steps.keys))) == "age ^age"


def test_an_empty_graph_has_an_index(read):
    graph = read("")
    assert (len(graph.steps.keys), len(graph.classes.keys), graph.called("a")) == (0, 0, [])


def test_properties_labelled_instance_of_and_subclass_of_give_types(read):
    graph = read("""
        :P1 rdfs:label "instance of" . :P2 rdfs:label "subclass of" .
        :Town :P2 :Place . :a :P1 :Town . :b :P1 :Place .""")
    assert members(graph, "Place") == ["a", "b"]
    sparql = graph.store.sparql(Select((IsA(graph.category("Place")),)))
    assert "P1" in sparql
