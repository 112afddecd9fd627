import click
import pytest

from graphqa import Result
from graphqa.commands.output.answers import column_text, result_text
from graphqa.commands.output.layout import table
from graphqa.commands.output.records import answers_csv, json_line


def result(answers, *columns):
    return Result(question="?", status="answered", answers=answers, columns=list(columns))


def lines(shown, more="--all"):
    return click.unstyle(result_text(shown, "--choice", more)).splitlines()


@pytest.mark.parametrize(
    ("cells", "name", "texts"),
    [
        ([31989256, 1100], "population", ["31,989,256", "1,100"]),
        ([1997], "founded", ["1997"]),
        ([40123], "order id", ["40123"]),
        ([40123], "number of orders", ["40,123"]),
        ([52000.0, 1 / 3, 0.000012341], "mean", ["52,000", "0.3333", "1.234e-05"]),
        ([True, False, None, "02134"], "", ["yes", "no", "", "02134"]),
    ],
)
def test_numbers_are_readable_but_years_and_identifiers_stay_plain(cells, name, texts):
    assert column_text(cells, name) == texts


def test_rows_are_a_table_with_numbers_to_the_right():
    rows = [["東京", 14000000], ["Vik", None], ["Alta", 900]]
    assert lines(result(rows, "city", "people")) == [
        "city      people",
        "────  ──────────",
        "東京  14,000,000",
        "Vik",
        "Alta         900",
    ]


def test_a_narrow_terminal_cuts_text_but_not_numbers(monkeypatch):
    monkeypatch.setenv("COLUMNS", "32")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert table([["x" * 40, "1" * 14]], right={1}) == "x" * 13 + "…  " + "1" * 14


def test_a_long_list_is_shortened_with_its_count():
    long = result(list(range(25)), "n")
    assert lines(long)[19:] == ["19", "… 25 in all; --all lists them"]
    assert len(lines(long, more=None)) == 25


def test_namesakes_in_a_list_show_their_iris():
    both = [{"iri": "urn:1", "label": "Vik"}, {"iri": "urn:2", "label": "Vik"}]
    assert lines(result(both, "city")) == ["Vik  urn:1", "Vik  urn:2"]


def test_csv_cells_stay_text_in_a_spreadsheet():
    cells = ["=1+1", " @x", "-2+3", "007", -2, "-2.5", "a,b"]
    assert (
        "".join(answers_csv(result(cells, "c")))
        == "c\n'=1+1\n'@x\n'-2+3\n'007\n-2\n-2.5\n\"a,b\"\n"
    )


def test_a_json_line_has_no_bare_control_character():
    assert json_line("é\x9b\u2028\ud800") == '"é\\u009b\\u2028\\ud800"\n'
