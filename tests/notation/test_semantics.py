import re

import pytest
from nltk.sem import Assignment, Expression, Model, Valuation
from nltk.sem.drt import DrtExpression

from graphqa.ccg.logic import TRUE, Atom, Connective, Word
from graphqa.notation.semantics import formula_drs, formula_fol
from tests.ccg.sentences import best, random_texts

KEYWORDS = "all some exists not and or iff iota DRS PRO"
SPELLINGS = "x e1 A F2 1997 1.5 Zoë 東京 C++ C# - = ( _"
AWKWARD = [*KEYWORDS.split(), *SPELLINGS.split(), "New York", 'a "b" \\ c']


def read(formula):
    first_order = Expression.fromstring(formula_fol(formula))
    structure = DrtExpression.fromstring(formula_drs(formula))
    assert not first_order.free() and not structure.free()
    return first_order, structure


def test_a_statement():
    formula = best("Cameron directed Titanic").formula
    assert formula_fol(formula) == "exists e.(direct_arg1(e, Cameron) & direct_arg2(e, Titanic))"
    assert formula_drs(formula) == "([e], [direct_arg1(e, Cameron), direct_arg2(e, Titanic)])"


@pytest.mark.parametrize(
    "sentence, truth",
    [
        ("Monet admired Turner", True),
        ("Turner admired Monet", False),
        ("Turner did not admire Monet", True),
        ("Monet did not admire Turner", False),
        ("Monet admired Degas or Turner", True),
        ("Monet admired Degas and Turner", False),
    ],
)
def test_both_exports_have_the_truth_conditions_of_the_sentence(sentence, truth):
    people = [(name, name) for name in ("Monet", "Turner", "Degas")]
    facts = [("admire_arg1", {("one", "Monet")}), ("admire_arg2", {("one", "Turner")})]
    model = Model({"one", "Monet", "Turner", "Degas"}, Valuation(people + facts))
    first_order, structure = read(best(sentence).formula)
    for expression in (first_order, structure.fol()):
        individual = re.sub(r"\be(\d*)\b", r"v\1", str(expression))  # NLTK's models bind no events
        assert model.evaluate(individual, Assignment(model.domain)) is truth


def test_awkward_words_stay_distinct_constants_and_predicates():
    words = [(n, Word(n, n + 1, text)) for n, text in enumerate(AWKWARD)]
    atoms = [Atom(predicate, pair) for pair in words for predicate in ("name", "type")]
    for expression in read(Connective("and", tuple(atoms))):
        assert len(expression.constants()) == len(expression.predicates()) == len(AWKWARD)


def test_nltk_reads_the_exports_of_any_text():
    read(TRUE)
    for text in [*random_texts(5, 150, 14), "List " + "Peru or Chile and " * 15 + "Asia"]:
        read(best(text).formula)
    read(best("List " + "Peru and Chile in " * 15 + "Asia").formula)
