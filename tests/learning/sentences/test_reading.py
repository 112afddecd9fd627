import json

import pytest

from graphqa.learning.sentences import tally
from graphqa.learning.sentences.alignment import align
from graphqa.learning.sentences.corpus import Link, Sentence
from graphqa.learning.sentences.reading import Fate
from graphqa.learning.sentences.tally import Tally, Usage


def lexicon(found, store):
    return {(str(a.predicate), a.label): a.support for a in align(found.usages, store.steps)}


@pytest.mark.parametrize(
    ("text", "fate"),
    [
        ("Ann Berg hails from Bergen.", Fate.USABLE),
        ("ann berg hails from bergen", Fate.USABLE),
        ("Berg hails from Bergen.", Fate.USABLE),
        ("Ann Berg hails from Lund.", Fate.UNRELATED),
        ("Ann Berg does not hail from Bergen.", Fate.UNASSERTED),
        ("Ann Berg never lived in Bergen.", Fate.UNASSERTED),
        ("Ann Berg might hail from Bergen.", Fate.UNASSERTED),
        ("Ann Berg wants to live in Oslo.", Fate.UNASSERTED),
        ("If Ann Berg lives in Oslo, all is well.", Fate.UNASSERTED),
        ("Does Ann Berg live in Oslo?", Fate.UNASSERTED),
        ("Ann Berg lives in Oslo and may leave.", Fate.USABLE),
        ("Ann Berg sings.", Fate.UNLINKED),
    ],
)
def test_each_sentence_has_a_fate(read, text, fate):
    assert read(text).fates == {fate: 1}


def test_a_long_sentence_keeps_the_clause_that_parses(read, firm):
    found = read("the of the " * 15 + "; Ann Berg hails from Bergen, " + "of of and " * 12)
    assert lexicon(found, firm) == {("hail(arg1: employee, from: city)", "birth place"): 1}


def test_given_links_overrule_names(read, firm):
    links = Link(0, 3, "http://example.org/bo"), Link(15, 19, "http://example.org/alta")
    found = read(Sentence("Ann hails from Oslo.", links))
    assert lexicon(found, firm) == {("hail(arg1: employee, from: city)", "birth place"): 1}


def test_an_edge_shares_its_count_among_the_relations_that_fit(read, firm):
    found = read("Oslo adorns Norway.", "Alta adorns Norway.", "Lund adorns Norway.")
    assert [(a.label, a.support, a.probability) for a in align(found.usages, firm.steps)] == [
        ("located in", 1.5, 1.5 / 4),
        ("capital backwards", 0.5, 0.5 / 4),
    ]


def test_predicates_are_typed_and_values_may_be_rough(read, firm):
    found = read("Ann Berg arrived in Oslo.", "Ann Berg arrived in 2004.", "Bo Dahl earns 52,000.")
    assert lexicon(found, firm) == {
        ("arrive(arg1: employee, in: city)", "residence"): 1,
        ("arrive(arg1: employee, in: date)", "hire date"): 1,
        ("earn(arg1: employee, arg2: number)", "salary"): 1,
    }


def test_active_and_passive_share_a_predicate(read, firm):
    found = read("Bo Dahl coached Ann Berg.", "Bo Dahl was coached by Cy Eide.")
    assert lexicon(found, firm) == {
        ("coach(arg1: employee, arg2: employee)", "mentor backwards"): 2
    }


def test_a_tally_survives_json(read):
    found = read("Ann Berg hails from Bergen.", "Ann Berg arrived in 2004.")
    assert Tally.from_json(json.loads(json.dumps(found.to_json()))) == found


def test_every_part_of_a_tally_is_bounded(read, monkeypatch):
    monkeypatch.setattr(tally, "MOST_PREDICATES", 4)
    total, usage = Tally(), Usage()
    for verb in ("likes", "loves", "hates", "paints", "visits", "leaves", "adores"):
        total.add(read(f"Ann Berg {verb} Oslo.", "Bo Dahl likes Alta."), sample=3)
    for number in range(1000, 0, -1):
        usage.add(Usage(1, {(number,): 1.0}, {number}))
    assert len(total.statements) == 3 and len(total.usages) <= 4
    assert max(one.total for one in total.usages.values()) == 8
    assert usage.pairs == set(range(1, 257)) and len(usage.paths) <= 128
