import pytest

from graphqa.store.interface import Kind

NAMES = ':acme rdfs:label "Acme" . :ann rdfs:label "Ann" . '


@pytest.mark.parametrize(
    ("node", "facts"),
    [
        ("n7", ':acme :address :n7 . :n7 :city "Leeds"'),
        ("acme#address", ':acme :address <acme#address> . <acme#address> :city "Leeds"'),
        ("acmeAddr", ':acme :address :acmeAddr . :acmeAddr :city "Leeds"'),
        ("High_Street", ':High_Street a schema:PostalAddress; :city "Leeds"'),
        ("n7", ':acme :price :n7 . :n7 a :Price; rdfs:label "5 EUR"; :amount 5'),
        ("Size1", ":acme :size :Size1 . :Size1 :width 5"),
        ("acme-offer", ":acme :sells :acme-offer . :acme-offer a :Offer; :cost 5"),
        ("ann_acme", ":ann_acme :member :ann; :body :acme; :since 2001"),
        ("hiring/id=1", "<hiring/id=1> a :Hiring; :id 1; :staff :ann; :shop :acme"),
        ("n7", ':n7 a :Order; :orderNumber "SO-1"; :buyer :ann; :seller :acme'),
    ],
)
def test_value_objects_and_join_rows_are_mediators(read, node, facts):
    assert read(f"{NAMES}{facts} .").kind(node) is Kind.MEDIATOR


@pytest.mark.parametrize(
    ("node", "facts"),
    [
        ("Leeds", ":acme :seat :Leeds . :Leeds :population 5"),
        ("Alien_Two", ":Alien_Two_Again :follows :Alien_Two . :Alien_Two :year 1986"),
        ("Acme_Office", ":ann :at :Acme_Office . :bo :at :Acme_Office . :Acme_Office :of :acme"),
        ("AB-1042", ":acme :sells :AB-1042 . :ann :buys :AB-1042 . :AB-1042 :mass 3"),
        ("n7", ':acme :deal :n7 . :n7 rdfs:label "The Merger"; :with :ann'),
    ],
)
def test_what_has_a_name_of_its_own_or_is_shared_is_a_thing(read, node, facts):
    assert read(f"{NAMES}{facts} .").kind(node) is Kind.THING


def test_a_mediator_is_shown_and_found_by_its_code(read):
    graph = read(NAMES + ":SO-1001 :buyer :ann; :seller :acme .")
    assert graph.kind("SO-1001") is Kind.MEDIATOR
    assert graph.label("SO-1001") == "SO-1001"
    assert graph.called("so-1001") == ["SO-1001"]


def test_a_node_is_judged_with_its_class(read):
    graph = read("""
        :AB-1 a :Part; :mass 1; :fits :AB-2 . :AB-2 a :Part; :mass 2 . :AB-3 a :Part; :mass 3 .""")
    assert graph.kind("AB-2") is Kind.THING
