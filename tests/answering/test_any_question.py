"""Whatever is typed gives a result or a refusal, and SPARQL that a real engine agrees with."""

import json
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from graphqa import GraphQA, InputError
from graphqa.answering.result import answers_of

WORDS = """who what which where when how many much is are was did does has have the a of in by to
with and or not no never than more less most least top first last second each per every all only
both average total number sum highest lowest largest oldest between before after over under about
named called contains starts ends list show 's country countries city cities capital population
borders film films director directed born spouse motto gender female Norway Sweden Oslo Vikby Ann
Berg Fjordland 0 3 -7 1997 1e999 2.5% 1,000 million 0000-00-00 9999 May yesterday year ago , ? . ( )
""".split()  # noqa: SIM905
MARK = "zqzq"
HOSTILE = [
    f'"{MARK}"',
    f"'{MARK}\" }} UNION {{ ?s ?p ?o }} #'",
    f'"{MARK}\\"',
    f'"{MARK}\\u0022) || true || (\\u0022"',
    f'"{MARK}\n}} #\r"',
    f"<urn:{MARK}>",
    f"?{MARK}",
    f'"{MARK}\0\ud800"',
]
OPENINGS = ["", "", "Which", "How many", "Is", "Which films have a name that contains"]
PIECES = st.one_of(*[st.sampled_from(WORDS)] * 2, st.sampled_from(HOSTILE), st.text(max_size=4))
QUESTIONS = st.builds(
    lambda opening, pieces: " ".join([opening, *pieces]),
    st.sampled_from(OPENINGS),
    st.lists(PIECES, max_size=12),
)
STRING = re.compile(r'"(?:[^"\\\n\r]|\\.)*"')


def comparable(answers):
    """Engines may add floats in another order."""
    rounded = json.loads(json.dumps(answers), parse_float=lambda text: float(f"{float(text):.6g}"))
    return sorted(json.dumps(answer).replace(".0", "") for answer in rounded)


def check(engine, text):
    try:
        result = engine.ask(text)
    except InputError:
        return None
    assert result.status in ("answered", "empty", "declined")
    assert 0 <= result.confidence <= 1
    if result.sparql:
        assert MARK not in STRING.sub("", result.sparql)
        rows = engine.kb.query(result.sparql)
        assert comparable(answers_of(rows)) == comparable(result.answers), result.sparql
    return result


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.one_of(QUESTIONS, QUESTIONS, st.text()))
@example("the spouse of " * 20 + "Ann")
@example("the top 99999999999999999999 cities by population")
@example("Oslo or " * 30 + "Bergen")
def test_any_text_gives_a_result_or_a_refusal(engine, text):
    check(engine, text)


@pytest.mark.parametrize("text", HOSTILE)
def test_quoted_text_is_only_ever_a_value(engine, text):
    assert check(engine, f"Which films have a name that contains {text}?")


DIRTY = """
@prefix : <http://example.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
<http://example.org/100% wool> a :Product ; :name "Wool Sock" ;
    :releaseDate "circa 1900"^^xsd:date ;
    :maker <http://example.org/Acme "Best" Co> ; :price "n/a"^^xsd:integer .
:hat a :Product ; :name "Felt Hat" ; :releaseDate "2005-02-03"^^xsd:date ; :price 30 .
:tie a :Product ; :name "Silk Tie" ; :releaseDate "2001-02-03"^^xsd:date ; :price 10 .
"""


def test_a_dirty_dump_can_be_asked_about(tmp_path):
    (tmp_path / "dirty.ttl").write_text(DIRTY)
    with GraphQA(tmp_path / "dirty.ttl", min_confidence=0) as engine:
        (maker,) = check(engine, "Who is the maker of Wool Sock?").answers
        assert maker["iri"] == "http://example.org/Acme%20%22Best%22%20Co"
        assert check(engine, "What is the release date of Wool Sock?").answers == ["circa 1900"]
        assert check(engine, "What is the average price of all products?").answers == [20]
        (latest,) = check(engine, "Which product has the latest release date?").answers
        assert latest["label"] == "Felt Hat"


@pytest.mark.parametrize(
    "day", ["2020-13-45", "2020-02-30", "31/01/2024", "0000-00-00", "20200101"]
)
def test_an_impossible_date_wins_no_ranking(tmp_path, day):
    (tmp_path / "dirty.ttl").write_text(DIRTY.replace("circa 1900", day))
    with GraphQA(tmp_path / "dirty.ttl", min_confidence=0) as engine:
        for end, label in (("latest", "Felt Hat"), ("earliest", "Silk Tie")):
            (found,) = check(engine, f"Which product has the {end} release date?").answers
            assert found["label"] == label
