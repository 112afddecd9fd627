import pytest

from tests.ccg.sentences import graph_of


@pytest.mark.parametrize(
    "sentence, names",
    [
        ("Titanic sank in 1912", ["Titanic"]),
        ("who directed titanic", ["titanic"]),
        ("Who founded the US?", ["US"]),
        ("who founded the us", ["us"]),
        ("Show us the operas of Verdi", ["Verdi"]),
        ("Painters who admired Monet", ["Monet"]),
        ("Who wrote The Lord of the Rings?", ["The Lord of the Rings"]),
        ('Who wrote "gone with the wind"?', ["gone with the wind"]),
        ("Who admired Jean-Luc Godard?", ["Jean-Luc Godard"]),
        ("Who directed Apollo 13?", ["Apollo 13"]),
        ("who admired claude monet", ["claude monet"]),
        ("who admired harry potter", ["harry potter"]),
        ("which opera won the prize", []),
    ],
)
def test_names_are_found_with_no_graph(sentence, names):
    assert [v.name.lemma for v in graph_of(sentence).vertices.values() if v.name] == names
