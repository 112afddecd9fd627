import numpy as np
import pytest

from graphqa.errors import InputError
from graphqa.graphs.query import Among, Best, Function, IsA, Measure, Related, Select
from graphqa.store.interface import Entity

FILMS = """
:Titanic a :Film; :year 1997; :director :Cameron;
    :cast [:actor :Winslet; :role "Rose"], [:actor :DiCaprio; :role "Jack"] .
:Avatar a :Film; :year 2009; :director :Cameron; :cast [:actor :Weaver] .
:Alien a :Film; :year 1979; :cast [:actor :Weaver] .
:Cameron a :Person; :born :Canada . :Winslet a :Person . :Canada :partOf :America .
:Weaver :spouse :Simpson . :spouse a owl:SymmetricProperty . :Lonely :age 1 .
"""


@pytest.fixture(scope="module")
def films(read):
    return read(FILMS)


def paths(graph, *names):
    (found,) = graph.store.paths([graph.terms(*names)])
    rows = zip(found.first.tolist(), found.second.tolist(), found.counts.tolist(), strict=True)
    return {graph.write(s for s in (first, second) if s >= 0): n for first, second, n in rows}


def joins(graph, left, right, longest):
    (found,) = graph.store.joins([(graph.terms(left), graph.terms(right))], longest)
    return [graph.write(path) for path in found]


def test_paths_are_single_steps_and_pairs_through_mediators(films):
    expected = {"year": 1, "director": 1, "cast": 2, "cast actor": 2, "cast role": 2}
    assert paths(films, "Titanic") == expected


def test_what_only_others_of_the_class_have_is_a_path_with_no_facts(films):
    expected = {"year": 1, "director": 0, "cast": 1, "cast actor": 1, "cast role": 0}
    assert paths(films, "Alien") == expected


def test_paths_lead_backwards_and_a_symmetric_step_is_listed_once(films):
    assert paths(films, "Weaver") == {"^actor": 2, "^actor ^cast": 2, "spouse": 1}
    assert paths(films, "Simpson") == {"spouse": 1}


def test_the_paths_of_a_set_add_up(films):
    assert paths(films, "Titanic", "Avatar")["cast actor"] == 3
    assert paths(films) == {}


def test_a_rare_step_of_a_large_class_survives_sampling(read):
    graph = read("".join(f":x{n} a :Row; :size 1 ." for n in range(1000)) + ":x999 :flag true .")
    assert paths(graph, *(f"x{n}" for n in range(1000))) == {"size": 1000, "flag": 1}


def test_a_path_through_a_mediator_never_returns_to_its_start(read):
    graph = read("[] :party :Ann, :Bob . [] :party :Cyd .")
    assert graph.follow("Ann", "^party party") == ["Bob"]
    assert paths(graph, "Cyd") == {"^party": 1}
    both = graph.store.follow([(graph.terms("Ann", "Bob", "Cyd"), graph.path("^party party"))])
    assert graph.spell(both[0]) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("left", "right", "longest", "expected"),
    [
        ("Titanic", "Cameron", 1, ["director"]),
        ("Cameron", "Titanic", 4, ["^director"]),
        ("Simpson", "Weaver", 1, ["spouse"]),
        ("Titanic", "Winslet", 1, []),
        ("Titanic", "Winslet", 2, ["cast actor"]),
        ("Titanic", "Canada", 2, []),
        ("Titanic", "Canada", 3, ["director born"]),
        ("Titanic", "America", 3, ["director born partOf"]),
        ("Winslet", "Canada", 3, []),
        ("Winslet", "Canada", 4, ["^actor ^cast director born"]),
        ("Titanic", "Lonely", 4, []),
    ],
)
def test_joins_are_the_shortest_paths_within_a_length(films, left, right, longest, expected):
    assert joins(films, left, right, longest) == expected


def test_an_equal_value_is_no_join(read):
    assert joins(read(":Ann :age 3 . :Bob :age 3 ."), "Ann", "Bob", 4) == []


def test_memberships_are_shares_of_each_set(films):
    sets = [films.terms("Titanic", "Avatar", "Cameron", "Canada"), films.terms()]
    film, person = films.category("Film"), films.category("Person")
    assert films.store.memberships(sets) == [{film: 0.5, person: 0.25}, {}]


def test_a_degree_counts_facts_in_both_directions(films):
    assert films.store.degrees(films.terms("Cameron")).tolist() == [3]


def test_cells_are_entities_and_python_values(films):
    (year,) = films.store.follow([(films.terms("Alien"), films.path("year"))])
    terms = np.concatenate([films.terms("Alien"), year]).tolist()
    assert films.store.cells(terms) == [Entity("http://example.org/Alien", "Alien"), 1979]


def test_a_condition_on_the_mediator_picks_one_of_its_ends(films):
    rose = Related(films.path("role"), (Among((films.store.index.term('"Rose"'),)),))
    titanic = Among(tuple(films.terms("Titanic").tolist()))
    query = Select((Related(films.path("^actor ^cast"), (titanic,), via=(rose,)),))
    assert [row[0].label for row in films.store.run(query, {}).rows] == ["Winslet"]
    assert films.store.sparql(query).split("\n\n")[1].splitlines() == [
        "SELECT DISTINCT ?actor WHERE {",
        "  example:Titanic example:cast ?cast .",
        "  ?cast example:actor ?actor .",
        '  ?cast example:role "Rose" .',
        "}",
    ]


def test_superlatives_and_counts(films):
    film = IsA(films.category("Film"))
    newest = Select((film, Best(Measure(attribute=films.path("year")))))
    count = Select(None, (Measure(Function.COUNT, link=None, things=(film,)),))
    assert [row[0].label for row in films.store.run(newest, {}).rows] == ["Avatar"]
    assert films.store.run(count, {}).rows == [(3,)]


def test_a_sum_takes_numeric_strings_and_says_what_it_left_out(read):
    graph = read(':a a :Box; :size 1 . :b a :Box; :size "2.5", "n/a" . :c a :Box; :size 1 .')
    total = Measure(Function.SUM, graph.path("size"), None, (IsA(graph.category("Box")),))
    table = graph.store.run(Select(None, (total,)), {})
    assert (table.rows, table.left_out) == ([(4.5,)], 1)


def test_a_closed_store_says_so(read):
    graph = read(":a :size 1 .")
    graph.store.close()
    with pytest.raises(InputError, match="has been closed"):
        graph.store.paths([])
