"""The chart against lark's Earley parser, over a context-free copy of the same grammar."""

import random
from itertools import product

import pytest
from lark import Lark, UnexpectedInput

from graphqa.ccg.categories import ROOT, accepts, combine
from graphqa.ccg.chart import Chart
from graphqa.ccg.lattice import Reading
from graphqa.ccg.lexicon import english, read_lexicon
from graphqa.ccg.logic import Word
from graphqa.ccg.rules import Rules

KEYS = ["<name>", "<noun>", "<verb>", "<adjective>", "the", "who", "is", "of", "and", "not"]


def chart_of(keys, rules):
    readings = [Reading(at, at + 1, Word(at, at + 1, k), k, 0.0) for at, k in enumerate(keys)]
    return Chart(readings, len(keys), rules)


def productions():
    """Every (category, parts) that the keys can lead to."""
    found = {(entry.category, (key,)) for key in KEYS for entry in english().entries[key]}
    done = set()
    while new := {category for category, _ in found} - done:
        done |= new
        for pair in {*product(new, done), *product(done, new)}:
            found |= {(made, pair) for made, _ in combine(*pair)}
        for rule, source in product(english().rules, new):
            if accepts(rule.source, source) and rule.category != source:
                found.add((rule.category, (source,)))
    return found


@pytest.fixture(scope="module")
def earley():
    """A function from keys to the set of their trees of categories."""
    found = productions()
    names = {c: f"c{n}" for n, c in enumerate(sorted({c for c, _ in found}, key=str))}
    categories = {name: category for category, name in names.items()}
    sides = {name: [] for name in categories}
    for category, parts in found:
        sides[names[category]].append(" ".join(names.get(p) or f'"{p};"' for p in parts))
    grammar = "\n".join(f"{name}: {' | '.join(sorted(side))}" for name, side in sides.items())
    lark = Lark(grammar, start=names[ROOT], parser="earley", lexer="basic", ambiguity="explicit")

    def trees(tree):
        if tree.data == "_ambig":
            return set().union(*map(trees, tree.children))
        return {(categories[tree.data], *below) for below in product(*map(trees, tree.children))}

    def read(keys):
        try:
            return trees(lark.parse("".join(f"{key};" for key in keys)))
        except UnexpectedInput:
            return set()

    return read


def shape(derivation):
    return (derivation.category, *map(shape, derivation.children))


def test_the_chart_finds_the_trees_that_earley_finds_cheapest_first(earley):
    chance, rules, accepted = random.Random(0), Rules(english()), 0
    for _ in range(200):
        keys = chance.choices(KEYS, [3, 3, 2, 1, 1, 1, 1, 1, 1, 1], k=chance.randint(1, 5))
        derivations = list(chart_of(keys, rules).derivations(0, len(keys), ROOT))
        assert set(map(shape, derivations)) == earley(keys), keys
        costs = [round(derivation.cost, 6) for derivation in derivations]
        assert costs == sorted(costs), keys
        accepted += bool(derivations)
    assert 30 < accepted < 170


def test_every_bracketing_is_given_once():
    lexicon = read_lexicon(r"a => ROOT : true" + "\n" + r"and => (ROOT\ROOT)/ROOT : \b a. a & b")
    keys = " and ".join("aaaaaa").split()
    found = list(chart_of(keys, Rules(lexicon)).derivations(0, len(keys), ROOT))
    assert len(found) == len(set(map(shape, found))) == 42  # the fifth Catalan number


def test_unary_rules_that_undo_each_other_do_not_loop():
    lexicon = read_lexicon(
        'a => N : true\nrule "up" N -> ROOT : \\x. x\nrule "down" ROOT -> N : \\x. x @ -1'
    )
    assert len(list(chart_of(["a"], Rules(lexicon)).derivations(0, 1, ROOT))) == 1
