from graphqa.learning.sentences.entailment import entailment_graph, entailments, inherit
from graphqa.learning.sentences.tally import Usage
from graphqa.learning.wordings import Alignment, Predicate


def verb(word, far="country"):
    return Predicate(word, "arg1", "arg2", "country", far)


def used(pairs, turned=0):
    return Usage(len(pairs), {}, {2 * pair + turned for pair in pairs})


def edges(usages):
    return {(e.premise.word, e.conclusion.word): e[2:] for e in entailments(usages)}


def test_entailment_runs_from_the_narrow_to_the_broad():
    usages = {verb("conquer"): used(range(3)), verb("invade"): used(range(9))}
    assert edges(usages) == {("conquer", "invade"): (3 / 4, 3)}


def test_predicates_of_other_types_are_kept_apart():
    assert not edges({verb("conquer"): used(range(3)), verb("invade", "city"): used(range(9))})


def test_entailment_is_closed_under_transitivity():
    usages = {
        verb("annex"): used(range(3)),
        verb("conquer"): used(range(9)),
        verb("invade"): used(range(3, 30)),
    }
    assert edges(usages)["annex", "invade"] == (6 / 10, 0)


def test_a_cycle_is_a_cluster_even_with_its_arguments_crossed():
    usages = {
        verb("lead"): used(range(4)),
        verb("follow"): used(range(4), turned=1),
        verb("know"): used(range(20)),
    }
    found = entailments(usages)
    assert (verb("lead"), verb("follow").reversed()) in [one[:2] for one in found]
    clusters = dict(entailment_graph(found).nodes(data="cluster"))
    assert clusters[verb("lead")] == clusters[verb("follow")] != clusters[verb("know")]


def test_a_relation_is_inherited_in_one_direction_only():
    found = entailments({verb("conquer"): used(range(3)), verb("invade"): used(range(9))})
    assert inherit([Alignment(verb("conquer"), ("won",), "won", 2, 0.4)], found) == [
        Alignment(verb("invade"), ("won",), "won", 2, 0.3, "conquer(arg1: country, arg2: country)")
    ]
    assert inherit([Alignment(verb("invade"), ("entered",), "entered", 2, 0.4)], found) == []
