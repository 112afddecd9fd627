from graphqa.ccg.lexicon import read_lexicon
from graphqa.ccg.logic import TRUE, Atom, Connective, Word
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.language.tokens import tokenize
from graphqa.notation.text import derivation_text, formula_text, graph_text
from tests.ccg.sentences import best, graph_of, parses, random_texts

TOY = read_lexicon(r"""
cats => N : \x. type(x, $)
old => N/N : \n x. n x & mod(x, $)
rule "fragment" N -> ROOT : \n. ?x. n x
""")


def derivation(text):
    return derivation_text(parses(text, 1, TOY)[0], tokenize(text))


def test_a_derivation_is_a_tree_and_lists_what_it_skipped():
    assert derivation("Old um cats").splitlines() == [
        "N (>) → ROOT (fragment)",
        "├ Old  N/N",
        "└ cats  N",
        "skipped: um",
    ]


def test_a_deep_derivation_continues_at_the_margin():
    text = derivation("old " * 63 + "cats")
    assert text.count("old  N/N") == 63
    assert "└ see [1]\n[1] N (>)" in text
    assert max(map(len, text.splitlines())) <= 76


def test_a_formula_ignores_the_order_of_atoms_and_the_numbers_of_variables():
    def chain(a, b, e):
        return [
            Atom("type", (a, Word(0, 1, "moon"))),
            Atom("type", (b, Word(2, 3, "moon"))),
            Atom("event", (e, Word(1, 2, "orbit"))),
            Atom("arg", (e, "arg1", a)),
            Atom("arg", (e, "arg2", b)),
        ]

    expected = "moon(x) ∧ orbit.arg1(e, x) ∧ moon(y) ∧ orbit.arg2(e, y)"
    assert formula_text(Connective("and", tuple(chain(0, 1, 2)))) == expected
    assert formula_text(Connective("and", tuple(chain(7, 3, 0)[::-1]))) == expected


def test_a_name_that_looks_like_a_variable_is_quoted():
    assert formula_text(best('Did "x" admire "a, b"?').formula) == (
        'admire.arg1(e, "x") ∧ admire.arg2(e, "a, b")'
    )


def test_a_graph_lists_nodes_then_edges():
    assert graph_text(graph_of("Which painters did not admire Monet?")).splitlines() == [
        "x      variable  TARGET, painter",
        "Monet  entity  [not]",
        "x ─admire.arg1─ e ─admire.arg2─ Monet  [not]",
    ]


def test_nothing_said():
    assert (formula_text(TRUE), graph_text(ungrounded_graph(TRUE))) == ("true", "(no nodes)")


def test_any_parse_fits_a_terminal_and_cannot_drive_it():
    for text in [*random_texts(4, 150, 14), 'Who sang "\x1b[2J ' + "la" * 200 + '"?']:
        found = best(text)
        lines = [
            *derivation_text(found, tokenize(text)).split("\n"),
            *formula_text(found.formula, 76).split("\n"),
            *graph_text(ungrounded_graph(found.formula)).split("\n"),
        ]
        assert all(len(line) <= 76 and line.isprintable() for line in lines), text
