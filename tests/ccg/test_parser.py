from concurrent.futures import ThreadPoolExecutor

import pytest

from graphqa.ccg.lexicon import read_lexicon
from graphqa.ccg.parser import leaves, quotations
from graphqa.errors import InputError
from graphqa.graphs.phrases import request_of
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.language.tokens import check_length, tokenize
from graphqa.notation.text import formula_text
from tests.ccg.sentences import best, parses, random_texts

TOY = r"""
cats, dogs => N : \x. type(x, $)
old => N/N : \n x. n x & mod(x, $)
here => N\N : \n x. n x & mod(x, $)
here => N\N : \n x. n x & mark(x, "near", $) @ 1
rule "fragment" N -> ROOT : \n. ?x. n x
skip please @ 0
"""


def toy(text, limit=8):
    return parses(text, limit, read_lexicon(TOY))


def test_derivations_of_one_logical_form_take_one_place():
    assert [formula_text(found.formula) for found in toy("old cats here", limit=2)] == [
        "cats(x) ∧ here.mod(x) ∧ old.mod(x)",
        "NEAR(x) ∧ cats(x) ∧ old.mod(x)",
    ]


@pytest.mark.parametrize(
    "sentence", ["Who is the father of Mozart?", "Which old painters from Paris admired Monet?"]
)
def test_parses_are_distinct_and_best_first(sentence):
    found = parses(sentence)
    costs = [round(parse.cost, 6) for parse in found]
    assert costs == sorted(costs)
    assert len({formula_text(parse.formula) for parse in found}) == len(found)


def test_a_word_that_fits_nowhere_is_skipped_and_filler_is_not_reported():
    found = toy("please, cats xyzzy here!")[0]
    assert found.skipped == (3,)
    assert [item.word.lemma for item in leaves(found.fragments[0])] == ["cats", "here"]


def test_fragments_are_joined_when_no_derivation_spans_the_text():
    (found,) = toy("cats foo bar baz dogs")
    assert formula_text(found.formula) == "cats(x) ∧ dogs(y)"
    assert (len(found.fragments), found.skipped) == (2, (1, 2, 3))


def test_a_long_quotation_in_the_middle_is_one_name():
    title = " ".join(["la"] * 30)
    assert f"sing.arg2(e, {title})" in formula_text(best(f'Who sang "{title}" in 1997').formula)


def test_coordination_cannot_make_the_logical_form_explode():
    found = best("List " + "Peru or Chile in " * 15 + "Asia")
    assert len(formula_text(found.formula)) < 50_000


def test_quotations_are_not_confused_with_apostrophes():
    assert quotations(tokenize("""the Smiths' song "Ask" and 'Panic'""")) == [(5, 6), (9, 10)]


def test_any_text_gives_a_parse_or_a_refusal():
    for text in [*random_texts(1, 400, 12), *random_texts(2, 10, 70)]:
        try:
            check_length(text)
        except InputError:
            continue
        found = parses(text, 3)
        assert 1 <= len(found) <= 3, text
        for parse in found:
            request_of(ungrounded_graph(parse.formula))


def test_threads_do_not_change_a_parse():
    texts = list(random_texts(3, 60, 8))

    def forms(text):
        return [parse.formula for parse in parses(text, 3)]

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(forms, texts))
    assert together == [forms(text) for text in texts]
