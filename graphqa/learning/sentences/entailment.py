"""Which predicates entail which, by the pairs that they share: after Lewis and Steedman."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations

import networkx as nx

from graphqa.learning.sentences.clauses import BE
from graphqa.learning.sentences.tally import MOST_PAIRS, Usage
from graphqa.learning.wordings import Alignment, Entailment, Predicate

_LEAST_SHARED = 2
_LEAST_STRENGTH = 0.55
_MOST_SAID = 64
"""A pair with more predicates than this is famous, and says nothing about them."""


def entailments(usages: Mapping[Predicate, Usage]) -> list[Entailment]:
    """The transitive closure of the likely entailments between predicates of the same types.

    A premise entails a conclusion if most of its pairs are also seen with the conclusion. The
    conclusion may be reversed: to buy from is to be sold to. Premises are as in `usages`.
    """
    graph = nx.DiGraph()
    for premise, conclusion, strength, shared in _local(usages):
        graph.add_edge(premise, conclusion, strength=strength, shared=shared)
    found = []
    for premise in sorted(usages.keys() & graph.nodes):
        for conclusion, chain in sorted(nx.single_source_shortest_path(graph, premise).items()):
            links = [graph.edges[link] for link in nx.utils.pairwise(chain)]
            if conclusion not in (premise, premise.reversed()):
                strength = round(min(link["strength"] for link in links), 4)
                shared = 0 if links[1:] else links[0]["shared"]
                found.append(Entailment(premise, conclusion, strength, shared))
    return found


def entailment_graph(found: Iterable[Entailment]) -> nx.DiGraph:
    """A node for each predicate, whose `cluster` numbers its cycle: its set of paraphrases."""
    graph = nx.DiGraph()
    for premise, conclusion, strength, shared in found:
        graph.add_edge(premise, conclusion, strength=strength, shared=shared)
    both_ways = nx.compose(graph, nx.relabel_nodes(graph, Predicate.reversed))
    cycles = sorted(sorted(cycle) for cycle in nx.strongly_connected_components(both_ways))
    numbers: dict[Predicate, int] = {}
    for cycle in cycles:
        if cycle[0] not in numbers:
            number = len(set(numbers.values()))
            numbers |= {side: number for one in cycle for side in (one, one.reversed())}
    nx.set_node_attributes(graph, numbers, "cluster")
    return graph


def inherit(alignments: Sequence[Alignment], found: Iterable[Entailment]) -> list[Alignment]:
    """Relations for the predicates that have none, from the premises that entail them.

    Whoever conquered a place invaded it, so facts of conquest answer questions of invasion.
    """
    own = defaultdict(list)
    for alignment in alignments:
        own[alignment.predicate].append(alignment)
    inherited: dict[tuple[Predicate, tuple[str, ...]], Alignment] = {}
    for premise, conclusion, strength, _ in found:
        if conclusion in own or conclusion.reversed() in own:
            continue
        for _, steps, label, support, probability, _ in own.get(premise, ()):
            chance = round(strength * probability, 4)
            heir = Alignment(conclusion, steps, label, support, chance, str(premise))
            rival = inherited.get((conclusion, steps), heir)
            inherited[conclusion, steps] = max(heir, rival, key=lambda one: one.probability)
    return sorted(inherited.values())


def _local(usages: Mapping[Predicate, Usage]) -> Iterator[Entailment]:
    """Entailments with direct evidence, each also with both predicates reversed."""
    pairs: dict[Predicate, set[int]] = defaultdict(set)
    for predicate, usage in usages.items():
        if predicate.word != BE and len(usage.pairs) >= _LEAST_SHARED:
            pairs[predicate] |= usage.pairs
            pairs[predicate.reversed()] |= {pair ^ 1 for pair in usage.pairs}
    said = defaultdict(list)
    for predicate, found in pairs.items():
        for pair in found:
            said[pair, predicate.near_type, predicate.far_type].append(predicate)
    shared = Counter(
        two for all_ in said.values() if len(all_) <= _MOST_SAID for two in permutations(all_, 2)
    )
    for (premise, conclusion), count in sorted(shared.items()):
        if count >= _LEAST_SHARED:
            sampled = pairs[conclusion]
            limit = max(sampled) if len(sampled) >= MOST_PAIRS else max(pairs[premise])
            strength = count / (1 + sum(pair <= limit for pair in pairs[premise]))
            if strength >= _LEAST_STRENGTH:
                yield Entailment(premise, conclusion, strength, count)
