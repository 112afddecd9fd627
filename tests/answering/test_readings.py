import pytest

from graphqa.answering.facts import supporting_facts
from graphqa.answering.grounded import grounded_json, grounded_text
from graphqa.answering.readings import column_names, reading_line
from graphqa.graphs.query import (
    Among,
    AnyOf,
    Arithmetic,
    Ask,
    Best,
    Compare,
    Function,
    IsA,
    Matches,
    Measure,
    Not,
    Order,
    Related,
    Scale,
    Select,
)

pytest_plugins = ["tests.firm"]


@pytest.fixture(scope="module")
def queries(firm):
    """Queries about the firm, each under the line that it should be read as."""

    def step(name):
        backwards = name.startswith("^")
        return list(firm.steps.keys).index("http://example.org/" + name.lstrip("^")) ^ backwards

    def path(names):
        return tuple(map(step, names.split()))

    def the(name):
        return (Among((firm.names.exactly(name, 1)[0].term,)),)

    def has(names, other=(), via=()):
        return Related(path(names), the(other) if isinstance(other, str) else other, via)

    def value(names, scale=Scale.NUMBER):
        return Measure(attribute=path(names), scale=scale)

    def rows(*conditions):
        return Select(conditions)

    city, country, employee = (
        IsA(list(firm.classes.labels).index(label)) for label in ("city", "country", "employee")
    )
    population, hired = value("population"), value("hireDate", Scale.DATE)
    big, norwegian = Compare(population, ">", 100_000.0), has("locatedIn", "norway")
    cities = Measure(Function.COUNT, (), path("^locatedIn"), (city,))
    mean = Measure(Function.AVERAGE, path("salary"), None, (employee,))
    sizes = [Measure(Function.VALUE, path("area"), None, the(name)) for name in ("oslo", "lund")]
    return {
        "the capital of Norway": rows(has("^capital", "norway")),
        "cities in Norway with population over 100,000": rows(has("population"), norwegian, big),
        "countries that border Sweden": rows(country, has("borders", "sweden")),
        "countries that Sweden borders": rows(has("^borders", "sweden")),
        "countries that do not border Sweden": rows(country, Not((has("borders", "sweden"),))),
        "countries that Lund is located in": rows(has("^locatedIn", "lund")),
        "countries without any capital": rows(country, Not((has("capital"),))),
        "cities not among cities in Norway with population over 100,000": rows(
            city, Not((city, norwegian, big))
        ),
        "cities in Norway or in Sweden": rows(
            city, AnyOf(((norwegian,), (has("locatedIn", "sweden"),)))
        ),
        "the city in Norway with the lowest population": rows(norwegian, Best(population, False)),
        "the city with the highest population (if it is in Norway)": rows(
            city, Best(population), norwegian
        ),
        "the 2 cities with the highest population": rows(city, Best(population, count=2)),
        "the city with the 2nd highest population": rows(city, Best(population, place=2)),
        "the country that the most cities are located in": rows(country, Best(cities)),
        "countries that more than 2 cities are located in": rows(country, Compare(cities, ">", 2)),
        "cities with area from 400 to 500": rows(city, Compare(value("area"), ">=", 400, 500)),
        "employees with hire date in 2010": rows(employee, Compare(hired, ">=", "2010", "2011")),
        "employees with hire date no earlier than 2010 and before 2020": rows(
            employee, Compare(hired, ">=", "2010", "2020")
        ),
        "the employee with the earliest hire date": rows(employee, Best(hired, False)),
        "employees with salary over the average salary of employees": rows(
            employee, Compare(value("salary"), ">", mean)
        ),
        'employees with an occupation that starts with "b"': rows(
            employee, has("occupation", (Matches("starts", "b"),))
        ),
        "employees with contracts with client Acme and fee over 500": rows(
            has("contract client", "acme", (Compare(value("fee"), ">", 500),))
        ),
        "employees (with residence among cities in Norway) and with salary under 60,000": rows(
            employee, has("residence", (norwegian,)), Compare(value("salary"), "<", 60_000)
        ),
        "the number of cities in Norway": Select(
            None, (Measure(Function.COUNT, (), None, (norwegian,)),)
        ),
        "the area of Oslo minus the area of Lund": Select(None, (Arithmetic("-", *sizes),)),
        "countries, each with its number of cities in it": Select((country,), (Measure(), cities)),
        "the area and population of cities, in descending order of area": Select(
            (city,), (value("area"), population), Order(value("area"), True)
        ),
        "whether Oslo is the capital of Norway": Ask((*the("oslo"), has("^capital", "norway"))),
        "whether Norway borders Sweden": Ask((*the("sweden"), has("^borders", "norway"))),
        "whether there are any cities in Norway": Ask((city, norwegian)),
    }


def test_every_operator_is_said(firm, queries):
    assert [reading_line(firm, query) for query in queries.values()] == list(queries)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("the capital of Norway", ["capital"]),
        ("countries, each with its number of cities in it", ["country", "count"]),
        ("the area and population of cities, in descending order of area", ["area", "population"]),
        ("the area of Oslo minus the area of Lund", ["difference"]),
        ("whether Norway borders Sweden", ["answer"]),
    ],
)
def test_columns_have_short_names(firm, queries, line, names):
    assert column_names(firm, queries[line]) == names


def test_a_mediator_is_a_vertex_of_the_tree(firm, queries):
    query = queries["employees with contracts with client Acme and fee over 500"]
    assert grounded_text(firm, query).splitlines() == [
        "?x1",
        "  -contract-> ?x2",
        "    -client-> Acme",
        "    has fee over 500",
    ]
    kinds = [node["kind"] for node in grounded_json(firm, query)["nodes"]]
    assert kinds == ["target", "mediator", "entity", "operator"]


def test_edges_point_as_the_facts_do(firm, queries):
    assert grounded_json(firm, queries["the capital of Norway"])["edges"] == [
        {"source": 1, "target": 0, "label": "capital", "iri": "http://example.org/capital"}
    ]


def test_every_drawing_is_a_tree(firm, queries):
    for query in queries.values():
        drawing = grounded_json(firm, query)
        lines = grounded_text(firm, query).splitlines()
        assert len(drawing["nodes"]) == len(drawing["edges"]) + 1 == len(lines)


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("the capital of Norway", [("Norway", "capital", "Oslo")]),
        ("whether Norway borders Sweden", [("Norway", "borders", "Sweden")]),
        ("countries without any capital", [("Sweden", "is a", "country")]),
        (
            "the city in Norway with the lowest population",
            [("Alta", "located in", "Norway"), ("Alta", "population", "20,000")],
        ),
        (
            "the area of Oslo minus the area of Lund",
            [("Oslo", "area", "450"), ("Lund", "area", "26")],
        ),
    ],
)
def test_facts_support_the_answers(firm, queries, line, facts):
    assert supporting_facts(firm, queries[line], {}, 10) == facts


def test_facts_pass_through_the_mediator_that_meets_the_condition(firm, queries):
    query = queries["employees with contracts with client Acme and fee over 500"]
    (ann, _, contract), *rest = supporting_facts(firm, query, {}, 10)
    assert (ann, rest) == ("Ann Berg", [(contract, "client", "Acme"), (contract, "fee", "900")])


def test_facts_stop_at_the_limit(firm, queries):
    assert {len(supporting_facts(firm, query, {}, 1)) for query in queries.values()} == {1}
