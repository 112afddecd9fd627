from importlib.resources import files

import pytest

from graphqa.ccg.lexicon import english_with, read_lexicon
from graphqa.errors import InputError


def test_every_english_term_fits_its_category():
    english = files("graphqa.ccg").joinpath("lexicon.ccg").read_text(encoding="utf-8")
    read_lexicon(english, checked=True)


@pytest.mark.parametrize(
    "entries",
    [
        r"zork => NP/N : \n p. ?x. n x & p x",
        "zork => N/N : pass\nzork => NP/NP : pass",
        r'zork => N : \x. ?y. link "of" x y & link $ x y',
        "zork => NEW : $\nblip => N/NEW : \\w x. type(x, w)",
    ],
    ids=["plain", "one term for two categories", "either kind of role", "a new category"],
)
def test_an_entry_that_fits_is_added(entries):
    assert "zork" in english_with(entries).entries


@pytest.mark.parametrize(
    "entries, message",
    [
        ("\nzork, blip => NP/N : \\x. type(x, $)", "line 2: the term of zork does not fit"),
        ('"tally up" => N : true', 'line 1: the term of "tally up" does not fit'),
        (r"zork => N : \x y. same(x, y)", "zork does not fit"),
        (r'zork => N : \x. type(x, "dog")', "zork does not fit"),
        (r"zork => N : \x. mark(x, $, $)", "zork does not fit"),
        (r"zork => N : \x. x & true", "zork does not fit"),
        ("zork => NEW : $\nblip => NEW : true", "line 2: the term of blip does not fit"),
        ('rule "odd" N -> NP : pass', 'line 1: the term of "odd" does not fit'),
        (r"let loop = \x. x x", "line 1: the term of loop cannot fit any category"),
    ],
)
def test_an_entry_that_does_not_fit_is_named(entries, message):
    with pytest.raises(InputError, match=message):
        english_with(entries)
