import random
from contextlib import suppress
from importlib.resources import files

import pytest

from graphqa.ccg.lexicon import read_lexicon
from graphqa.ccg.logic import Atom, Word
from graphqa.ccg.syntax import read_syntax, remembered_syntax
from graphqa.errors import InputError

SMALL = r"""
category VP = S\NP
class <pet> = cat, "guinea pig"
let said = \x. type(x, $)  # a comment
<pet>, dog => VP[v|pss]/NP
    : \x x. said x @ -0.5
rule "bare" N -> NP : \n p. ?x. n x & ~ p x | true
skip please @ 0.25
open dog
"""


def test_classes_aliases_and_costs():
    lexicon = read_lexicon(SMALL)
    assert list(lexicon.entries) == ["cat", "guinea pig", "dog"]
    (entry,) = lexicon.entries["guinea pig"]
    assert (str(entry.category), entry.cost) == (r"(S[v|pss]\NP)/NP", -0.5)
    assert [(r.name, str(r.source), str(r.category)) for r in lexicon.rules] == [
        ("bare", "N", "NP")
    ]
    assert [lexicon.is_closed(word) for word in ("cat", "please", "dog", "eel")] == [1, 1, 0, 0]


def test_the_inner_binder_wins_and_a_macro_sees_the_word():
    word = Word(0, 1, "dog")
    term = read_lexicon(SMALL).entries["dog"][0].term
    assert term((word, None))(1)(2) == Atom("type", (2, word))


@pytest.mark.parametrize(
    "text, message",
    [
        ("\na => N", "mine, line 2: this cannot be read"),
        ("a => N : \\x.\n  y", 'mine, line 2: "y" is neither bound nor defined'),
        ("a => N : \\x. type(x)", "mine, line 1: there is no type/1"),
        ("a => N : " + "~" * 5000 + "true", "mine: a category or a term is nested too deeply"),
    ],
    ids=["syntax", "unbound", "arity", "depth"],
)
def test_errors_name_the_place(text, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(text, "mine")


def test_any_mutated_lexicon_is_read_or_refused():
    english = files("graphqa.ccg").joinpath("lexicon.ccg").read_text(encoding="utf-8")
    chance = random.Random(0)
    for text in [SMALL] * 600 + [english] * 10:
        for _ in range(chance.randint(1, 3)):
            at, source = chance.randrange(len(text)), chance.randrange(len(SMALL))
            piece = chance.choice(["", "\0", "é", SMALL[source : source + chance.randint(1, 9)]])
            text = text[:at] + piece + text[at + chance.randint(0, 4) :]
        with suppress(InputError):
            read_lexicon(text)


def test_the_cache_follows_the_text_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHQA_CACHE", str(tmp_path))
    for text in (SMALL, SMALL, "skip um"):
        assert remembered_syntax(text, "mine") == read_syntax(text, "mine")
    (kept,) = tmp_path.iterdir()
    for damaged in (kept.read_bytes().replace(b"um", b"er"), kept.read_bytes()[:-4], b"", b"\xff"):
        kept.write_bytes(damaged)
        assert remembered_syntax("skip um", "mine") == read_syntax("skip um", "mine")


def test_the_cache_is_optional(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRAPHQA_CACHE", str(tmp_path / "file" / "cache"))
    assert remembered_syntax(SMALL, "mine") == read_syntax(SMALL, "mine")
