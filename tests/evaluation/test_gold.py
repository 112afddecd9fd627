import pyoxigraph
import pytest

from graphqa.errors import InputError
from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import Question
from graphqa.store.interface import Entity

FB = "http://rdf.freebase.com/ns/"
DUMP = f"""
@prefix : <{FB}> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:m.jc :type.object.key "/en/james_cameron" ; :type.object.name "James Cameron"@en, "Camerón"@es .
:m.kw <http://rdf.freebase.com/key/en> "kate_winslet" .
:m.ti :type.object.key "/en/titanic" ; a :film ; :film.film.by :m.jc ; :runtime "194" ;
    :released "1997-12-19"^^xsd:date ; :cast :m.p1 ; :tagline "Collide with destiny"@en .
:m.av a :film ; :film.film.by :m.jc ; :runtime "162" ; :released "2009"^^xsd:gYear ; :sequel true .
:m.up a :film ; :film.film.by :en.pete_docter ; :runtime "96" ;
    :released "2009-05"^^xsd:gYearMonth .
:m.p1 :actor :m.kw ; :role :m.rose .
:m.jc :is :director . :en.pete_docter :is :director .
"""
STORE = pyoxigraph.Store()
STORE.load(DUMP, pyoxigraph.RdfFormat.TURTLE)
DIRECTED = "(fb:film.film.by fb:en.james_cameron)"
FILMS = "(fb:film.film.by (fb:is fb:director))"


def cell(term):
    if isinstance(term, pyoxigraph.NamedNode):
        return Entity(term.value, None)
    return term and (int(term.value) if term.datatype.value.endswith("integer") else term.value)


def query(sparql):
    result = STORE.query(sparql)
    if isinstance(result, pyoxigraph.QueryBoolean):
        return [(bool(result),)]
    return [tuple(map(cell, row)) for row in result]


def answers(**gold):
    question = resolve_gold(Question(1, "?", place="gold.json, line 4", **gold), query)
    return question and question.answers


def select(text):
    return answers(sparql=f"PREFIX fb: <{FB}> # a comment on fb:nothing\n{text}")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(!fb:film.film.by fb:en.titanic)", {"m.jc"}),
        ("((reverse fb:film.film.by) fb:m.up)", {"en.pete_docter"}),
        ("(fb:film.film.by fb:en.pete_docter)", {"m.up"}),
        (f"(count {DIRECTED})", {2}),
        (f"(and {DIRECTED} (fb:released (date 2009 -1 -1)))", {"m.av"}),
        ("(fb:released (date 1997 12 19))", {"m.ti"}),
        (
            "(or (fb:runtime (number 96.0 fb:en.minute)) (fb:sequel (boolean true)))",
            {"m.up", "m.av"},
        ),
        ('(fb:tagline (string "Collide with destiny"))', {"m.ti"}),
        ("(!fb:role ((lambda x (fb:actor (var x))) fb:en.kate_winslet))", {"m.rose"}),
        ("((lambda x (!fb:actor (!fb:cast (var x)))) (fb:runtime (number 194)))", {"m.kw"}),
        (f"(argmax 1 1 {FILMS} fb:runtime)", {"m.ti"}),
        (f"(argmin (number 1) (number 2) {FILMS} fb:runtime)", {"m.up", "m.av"}),
        (f"(argmin {FILMS} fb:released)", {"m.ti"}),
        (
            "(argmax 1 1 (fb:is fb:director) "
            "(reverse (lambda x (count (fb:film.film.by (var x))))))",
            {"m.jc"},
        ),
        ("(!fb:cast fb:m.up)", set()),
    ],
)
def test_formulas(formula, expected):
    found = answers(formula=formula)
    assert {a["iri"].removeprefix(FB) if isinstance(a, dict) else a for a in found} == expected


def test_an_entity_and_its_name_are_one_answer():
    (answer,) = select(
        "SELECT ?x ?xname { fb:en.titanic fb:film.film.by ?x. ?x fb:type.object.name ?xname }"
    )
    assert answer["iri"] == FB + "m.jc"
    assert answer["label"] in ("James Cameron", "Camerón")


def test_tables_and_booleans():
    assert select('SELECT ?t (1 AS ?n) { fb:m.av fb:runtime ?t FILTER(?t != "fb:x") }') == (
        ["162", 1],
    )
    assert select('ASK { fb:m.av fb:released "2010"^^xsd:gYear }') == (False,)


def test_gold_about_something_absent_cannot_be_scored():
    assert answers(formula="(fb:film.film.by fb:en.nobody)") is None
    assert answers(formula="(count (fb:film.film.by fb:m.nobody))") is None
    assert answers(formula="(!fb:unknown fb:en.titanic)") is None
    assert select("SELECT ?x { ?x a fb:film MINUS { ?x fb:film.film.by fb:m.nobody } }") is None


def test_an_absent_relation_may_be_optional():
    text = "SELECT ?t { fb:m.up fb:runtime|fb:length ?t OPTIONAL { fb:m.up fb:budget ?b } }"
    assert select(text) == ("96",)


def test_given_answers_are_kept():
    assert answers(answers=("x",), sparql="never run") == ("x",)


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        ({}, "no gold"),
        ({"formula": "(count fb:a"}, "not lambda DCS"),
        ({"formula": "(fb:runtime (var x))"}, "outside any"),
        ({"sparql": "ASK { ex:a ?p ?o }"}, 'prefix "ex:"'),
    ],
)
def test_mistakes_name_their_place(gold, cause):
    with pytest.raises(InputError, match=rf"gold\.json, line 4: .*{cause}"):
        answers(**gold)
