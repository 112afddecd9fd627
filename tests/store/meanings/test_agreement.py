"""The index, pyoxigraph and rdflib give the same answers to random queries on random graphs.

For a longer run, set GRAPHQA_TEST_GRAPHS to a number of graphs.
"""

import os
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from graphqa.graphs.query import Among, Select
from graphqa.store.evaluate import nodes, select
from graphqa.store.evaluate.values import extreme, sort_keys
from graphqa.store.shapes import order_of
from graphqa.store.sparql import compile_query
from tests.store.meanings.chance import Queries, random_graph
from tests.store.meanings.engines import Engines, comparable

GRAPHS = int(os.environ.get("GRAPHQA_TEST_GRAPHS", "25"))
RANDOMS = st.randoms(use_true_random=True)


def graphs(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


def random_engines(random, tmp_path_factory):
    turtle = random_graph(random)
    note(turtle)
    return Engines(turtle, tmp_path_factory.mktemp("index"))


def ranks(engines, query, rows):
    """Where each result row should come: at the rank of the best term that gives it."""
    order = order_of(query) if isinstance(query, Select) else None
    if order is None:
        return []
    evaluator = nodes.Evaluator(engines.index, {})
    terms = evaluator.terms(query.rows)
    best = extreme(evaluator.values(terms, order.measure), order.descending)
    keys = dict(zip(best.rows.tolist(), sort_keys(best.keys, order.descending), strict=True))
    found = {}
    for place, term in enumerate(terms.tolist()):
        for row in engines.on_index(Select((Among((term,)),), query.columns)):
            found.setdefault(repr(comparable(row)), []).append(keys.get(place, np.inf))
    # Different terms can show as equal cells, and then it is not known which is which.
    counts = Counter(rows)
    return [min(found[row]) for row in rows if counts[row] == 1]


def check(engines, query, engine):
    expected = [repr(comparable(row)) for row in engines.on_index(query)]
    actual = [repr(comparable(row)) for row in engine(query)]
    if engine == engines.on_rdflib:  # It takes the decimals 1 and 1.0 for different results.
        assert set(actual) == set(expected), (query, compile_query(engines.index, query))
    else:
        assert sorted(actual) == sorted(expected), (query, compile_query(engines.index, query))
    for rows in (expected, actual) if len(expected) == len(actual) else (expected,):
        order = ranks(engines, query, rows)
        assert order == sorted(order), (query, compile_query(engines.index, query))


@graphs(GRAPHS)
@given(random=RANDOMS)
def test_the_index_agrees_with_pyoxigraph(random, tmp_path_factory):
    engines = random_engines(random, tmp_path_factory)
    queries = Queries(random, engines.index)
    for depth in [1, 2, 2, 3] * 10:
        check(engines, queries.query(depth), engines.on_oxigraph)


@graphs(GRAPHS)
@given(random=RANDOMS)
def test_the_index_agrees_with_rdflib(random, tmp_path_factory):
    engines = random_engines(random, tmp_path_factory)
    queries = Queries(random, engines.index)
    for depth in [0, 1, 1, 1, 2]:
        check(engines, queries.query(depth), engines.on_rdflib)


@graphs(GRAPHS // 2)
@given(random=RANDOMS)
def test_neither_what_is_known_nor_the_direction_changes_a_node(random, tmp_path_factory):
    index = random_engines(random, tmp_path_factory).index
    queries = Queries(random, index)
    frontier = [queries.listable(queries.witness(), 2) for _ in range(60)]
    alone = [select(index, [node], {})[0] for node in frontier]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nodes, "_FEW", 0)  # Small sets are otherwise always walked forwards.
        together = select(index, frontier, {})
    for node, first, second in zip(frontier, alone, together, strict=True):
        assert first.dtype == second.dtype == np.int32
        assert first.tolist() == second.tolist() == sorted(set(first.tolist())), node
