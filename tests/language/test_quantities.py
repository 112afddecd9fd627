from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphqa.language.quantities import find_values
from graphqa.language.tokens import tokenize
from graphqa.language.values import Period

TODAY = date(2024, 5, 15)  # a Wednesday


def values(text):
    return find_values(tokenize(text), TODAY)


def spans(text):
    tokens = tokenize(text)
    return [text[tokens[v.start].start : tokens[v.end - 1].end] for v in values(text)]


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("1,500", 1500, ""),
        ("1,500.25", 1500.25, ""),
        ("1.1 million", 1_100_000, ""),
        ("600k", 600_000, ""),
        ("2bn", 2_000_000_000, ""),
        ("5M", 5_000_000, ""),
        ("8000m", 8000, ""),
        ("100km", 100, ""),
        ("-5", -5, ""),
        (".5", 0.5, ""),
        ("minus five", -5, ""),
        ("20%", 20, "%"),
        ("20 per cent", 20, "%"),
        ("$5", 5, "USD"),
        ("-$5", -5, "USD"),
        ("US$2m", 2_000_000, "USD"),
        ("$2000", 2000, "USD"),
        ("2000 euros", 2000, "EUR"),
        ("GBP 12.50", 12.5, "GBP"),
        ("zero", 0, ""),
        ("twenty-five", 25, ""),
        ("a hundred", 100, ""),
        ("two hundred thousand", 200_000, ""),
        ("one million two hundred and five thousand and six", 1_205_006, ""),
        ("two and a half million", 2_500_000, ""),
        ("half a million", 500_000, ""),
        ("a dozen", 12, ""),
        ("twice", 2, ""),
    ],
)
def test_numbers(text, number, unit):
    (value,) = values(f"is it over {text}?")
    assert (value.number, value.unit, value.period, value.doubt) == (number, unit, None, "")
    assert spans(f"is it over {text}?") == [text]


@pytest.mark.parametrize(("text", "place"), [("second", 2), ("21st", 21), ("twenty-first", 21)])
def test_ordinals(text, place):
    assert [(v.number, v.ordinal) for v in values(f"the {text}-largest")] == [(place, True)]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("10-20", [10, 20]),
        ("1990-1995", [1990, 1995]),
        ("$10-$20", [10, 20]),
        ("between 5 and 10 million", [5e6, 1e7]),
        ("between 500 and 2 million", [500, 2e6]),
        ("between one hundred and two hundred", [100, 200]),
        ("between two thousand and five thousand", [2000, 5000]),
        ("Top-5 hotels for a 3-year-old", [5, 3]),
    ],
)
def test_ranges_and_compounds(text, numbers):
    assert [value.number for value in values(text)] == numbers


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("3 May 1997", "1997-05-03", "1997-05-04"),
        ("May 3rd, 1997", "1997-05-03", "1997-05-04"),
        ("May 3,1997", "1997-05-03", "1997-05-04"),
        ("03-May-1997", "1997-05-03", "1997-05-04"),
        ("31st of May 1997", "1997-05-31", "1997-06"),
        ("Jan. 1, 2000", "2000", "2000-01-02"),
        ("May 1997", "1997-05", "1997-06"),
        ("1997-05-03", "1997-05-03", "1997-05-04"),
        ("1997-12", "1997-12", "1998"),
        ("1997-98", "1997", "1999"),
        ("25/12/2024", "2024-12-25", "2024-12-26"),
        ("12/25/2024", "2024-12-25", "2024-12-26"),
        ("25.12.2024", "2024-12-25", "2024-12-26"),
        ("04/04/2024", "2024-04-04", "2024-04-05"),
        ("1990s", "1990", "2000"),
        ("1990's", "1990", "2000"),
        ("eighties", "1980", "1990"),
        ("1800s", "1800", "1900"),
        ("19th century", "1800", "1900"),
        ("Q1 2024", "2024", "2024-04"),
        ("second half of last year", "2023-07", "2024"),
        ("March last year", "2023-03", "2023-04"),
        ("last 30 days", "2024-04-15", "2024-05-16"),
        ("last year", "2023-05-15", "2024-05-16"),
        ("past two years", "2022-05-15", "2024-05-16"),
        ("next 2 weeks", "2024-05-15", "2024-05-30"),
    ],
)
def test_periods_leave_out_the_article_and_preposition(text, start, end):
    (value,) = values(f"sold in the {text}?")
    assert (value.period, value.number, value.doubt) == (Period(start, end), None, "")
    assert spans(f"sold in the {text}?") == [text]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("today", "2024-05-15", "2024-05-16"),
        ("yesterday", "2024-05-14", "2024-05-15"),
        ("this week", "2024-05-13", "2024-05-20"),
        ("last month", "2024-04", "2024-05"),
        ("next quarter", "2024-07", "2024-10"),
        ("last year", "2023", "2024"),
        ("3 years ago", "2021", "2022"),
        ("a month ago", "2024-04", "2024-05"),
    ],
)
def test_calendar_periods_follow_the_clock(text, start, end):
    assert [value.period for value in values(f"sold {text}")] == [Period(start, end)]


def test_a_bare_year_is_also_a_number():
    assert [(v.number, v.period) for v in values("1997 or 2101")] == [
        (1997, Period("1997", "1998")),
        (2101, None),
    ]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("03/04/2024", "Write 2024-04-03 or 2024-03-04"),
        ("30 February 2024", "not in the calendar"),
        ("2023-02-29", "not in the calendar"),
        ("13/13/2024", "not in the calendar"),
        ("25/12/24", "no century"),
        ("3 May", "no year"),
        ("1,5", "Write 1.5"),
        ("300m", "millions or metres"),
    ],
)
def test_text_with_no_single_meaning_is_doubted(text, advice):
    (value,) = values(text)
    assert advice in value.doubt
    assert value.period is None


@pytest.mark.parametrize(
    "text",
    [
        "AB-1043",
        "ab-1043",
        "1043-B",
        "INV-2024-05",
        "X11",
        "3.2.1",
        "007",
        "555-123-4567",
        "10:30",
        "who may march",
        "which one came first and last",
        "the last year that they won",
        "people in their 30s",
    ],
)
def test_codes_and_ordinary_words_are_not_values(text):
    assert values(text) == []


PIECES = "0|1|31|2024|9999|99999999999|٣|²|-|/|.|,|$|%| | | |a|may|last|years|ago|q1|th|million|'s"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=10).map("".join))
def test_values_never_overlap(text):
    edges = [edge for value in values(text) for edge in (value.start, value.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(tokenize(text)) for edge in edges)
