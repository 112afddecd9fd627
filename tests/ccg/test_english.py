"""What English sentences mean. The tests allow any parse that says at least what they list."""

import re

import pytest

from graphqa.notation.text import formula_text
from tests.ccg.sentences import best, logical_form, parses

MEANINGS = {
    "Who directed Titanic?": "TARGET(x); direct.arg1(e, x); direct.arg2(e, Titanic)",
    "What did Cameron direct in 1997?": (
        "TARGET(x); direct.arg1(e, Cameron); direct.arg2(e, x); direct.in(e, 1997)"
    ),
    "Where did Monet study?": "TARGET(x); study.arg1(e, Monet); study.where(e, x)",
    "When did Monet marry?": "TARGET(x); marry.arg1(e, Monet); marry.when(e, x)",
    "How many moons orbit Jupiter?": "COUNT(x); moon(x); orbit.arg1(e, x); orbit.arg2(e, Jupiter)",
    "Did Monet admire Turner?": "admire.arg1(e, Monet); admire.arg2(e, Turner)",
    "Is Io a moon of Jupiter?": "moon(Io); moon.arg1(e, Io); moon.of(e, Jupiter)",
    "List the moons of Jupiter": "TARGET(x); moon(x); moon.arg1(e, x); moon.of(e, Jupiter)",
    "Show me the operas of Verdi, please.": "TARGET(x); opera(x); opera.of(e, Verdi)",
    "moons of Jupiter": "TARGET(x); moon(x); moon.of(e, Jupiter)",
    "Who is Mozart's father?": "TARGET(x); father(x); father.arg1(e, x); father.of(e, Mozart)",
    "List the painters who admired Monet": "painter(x); admire.arg1(e, x); admire.arg2(e, Monet)",
    "List the painters that Monet admired": "painter(x); admire.arg1(e, Monet); admire.arg2(e, x)",
    "List the operas composed by Verdi": "opera(x); compose.arg1(e, Verdi); compose.arg2(e, x)",
    "List the painters whose father admired Monet": (
        "painter(x); father(y); father.of(e, x); admire.arg1(e, y); admire.arg2(e, Monet)"
    ),
    "Which city did Mozart live in?": "TARGET(x); city(x); live.arg1(e, Mozart); live.in(e, x)",
    "List the jazz singers": "TARGET(x); jazz(x); singer(x)",
    "Which Verdi operas won prizes?": "opera(x); opera.mod(e, Verdi); win.arg1(e, x); prize(y)",
    "Monet, a painter, admired Turner": "painter(Monet); admire.arg1(e, Monet)",
    "Who admired Monet and Turner?": "admire.arg2(e, Monet); admire.arg2(e, Turner)",
    "Who wrote and directed Titanic?": (
        "write.arg1(e, x); write.arg2(e, Titanic); direct.arg1(e, x); direct.arg2(e, Titanic)"
    ),
    "What is the heaviest planet?": "TARGET(x); planet(x); MOST.heavy(x)",
    "What is the third heaviest planet?": "planet(x); MOST.heavy(x); PLACE.third(x)",
    "Which planets are heavier than Mars?": "TARGET(x); planet(x); GREATER.heavy(x, Mars)",
}


@pytest.mark.parametrize("sentence", MEANINGS)
def test_meaning(sentence):
    found = best(sentence)
    conjuncts = re.sub(r"\be\d+\b", "e", logical_form(sentence)).split(" ∧ ")
    assert set(MEANINGS[sentence].split("; ")) <= set(conjuncts)
    assert (len(found.fragments), found.skipped) == (1, ())


def test_a_statement_is_its_event_and_nothing_more():
    assert logical_form("Cameron directed Titanic in 1997") == (
        "direct.arg1(e, Cameron) ∧ direct.arg2(e, Titanic) ∧ direct.in(e, 1997)"
    )


@pytest.mark.parametrize(
    "one, other",
    [
        ("Cameron directed Titanic in 1997", "Titanic was directed by Cameron in 1997"),
        ("Who directed Titanic?", "Who was Titanic directed by?"),
        ("Which city did Mozart live in?", "In which city did Mozart live?"),
        ("Which painters did not admire Monet?", "Which painters didn't admire Monet?"),
        ("Who admired Monet or Turner?", "Who admired Turner or Monet?"),
        ("List the operas composed by Verdi", "List the operas that Verdi composed"),
    ],
)
def test_paraphrases_share_a_logical_form(one, other):
    assert logical_form(one) == logical_form(other)


def test_subject_and_object_are_told_apart():
    assert logical_form("Who admired Monet?") != logical_form("Who did Monet admire?")


def test_negation_covers_the_event_and_not_the_target():
    outside, inside = logical_form("Which painters did not admire Monet?").split("¬")
    assert "TARGET(x)" in outside and "painter(x)" in outside
    assert inside == "(admire.arg1(e, x) ∧ admire.arg2(e, Monet))"


def test_no_negates_its_noun_too():
    outside, inside = logical_form("Which planets have no moons?").split("¬")
    assert "planet(x)" in outside and "moon(y)" in inside


def test_or_gives_each_name_its_own_side():
    left, right = logical_form("Who admired Monet or Turner?").split("∨")
    assert "Monet" in left and "Turner" in right


@pytest.mark.parametrize(
    "sentence", ["Who directed Titanic?", "Which city did Mozart live in?", "Who founded the US?"]
)
def test_letter_case_changes_nothing(sentence):
    expected = logical_form(sentence).lower()
    assert logical_form(sentence.lower()).lower() == expected
    assert logical_form(sentence.upper()).lower() == expected


def test_both_attachments_of_a_preposition_are_offered():
    forms = " ".join(formula_text(p.formula) for p in parses("Who painted a bridge in Giverny?"))
    assert "paint.in(" in forms and "bridge.in(" in forms
