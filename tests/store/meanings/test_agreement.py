"""The index, pyoxigraph and rdflib give the same answers to random queries on random graphs.

For a longer run, set GRAPHQA_TEST_GRAPHS to a number of graphs.
"""

import os
import re
from collections import Counter
from random import Random

import numpy as np
import pytest

from graphqa.graphs.query import Among, Select
from graphqa.store.evaluate import nodes, select
from graphqa.store.evaluate.values import extreme, sort_keys
from graphqa.store.shapes import order_of
from graphqa.store.sparql import compile_query, patterns, schema
from tests.store.meanings.chance import Queries, random_graph
from tests.store.meanings.engines import Engines, comparable

GRAPHS = int(os.environ.get("GRAPHQA_TEST_GRAPHS", "25"))


@pytest.fixture(params=range(GRAPHS))
def random(request):
    return Random(request.param)


@pytest.fixture
def engines(random, tmp_path):
    turtle = random_graph(random)
    print(turtle)  # Shown only if the test fails.
    return Engines(turtle, tmp_path)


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
    sparql = compile_query(engines.index, query)
    joins = sparql.count(" .") + 2 * sparql.count("*/")
    if joins > (12 if engine == engines.on_rdflib else 24):
        return  # With no statistics, an engine may take minutes and gigabytes over so many.
    if engine == engines.on_rdflib and "*/" in sparql and re.search(r'VALUES.* (0|"") ', sparql):
        return  # At the start of a `*` path, rdflib takes a false literal for an unbound variable.
    expected = [repr(comparable(row)) for row in engines.on_index(query)]
    actual = [repr(comparable(row)) for row in engine(query)]
    if engine == engines.on_rdflib:  # It takes the decimals 1 and 1.0 for different results.
        assert set(actual) == set(expected), (query, sparql)
    else:
        assert sorted(actual) == sorted(expected), (query, sparql)
    for rows in (expected, actual) if len(expected) == len(actual) else (expected,):
        order = ranks(engines, query, rows)
        assert order == sorted(order), (query, sparql)


def test_the_index_agrees_with_pyoxigraph(random, engines):
    queries = Queries(random, engines.index)
    for as_if_large in (False, True):
        with pytest.MonkeyPatch.context() as patch:
            if as_if_large:
                patch.setattr(patterns, "_BROAD", 0)
                patch.setattr(schema, "_MOST_LISTED", 0)
            for depth in [1, 2, 2, 3] * 5:
                check(engines, queries.query(depth), engines.on_oxigraph)


def test_the_index_agrees_with_rdflib(random, engines):
    queries = Queries(random, engines.index)
    for depth in [0, 1, 1, 1, 2, 2]:
        check(engines, queries.query(depth), engines.on_rdflib)


def test_neither_what_is_known_nor_the_direction_changes_a_node(random, engines):
    index = engines.index
    queries = Queries(random, index)
    frontier = [queries.listable(queries.witness(), 2) for _ in range(60)]
    alone = [select(index, [node], {})[0] for node in frontier]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nodes, "_FEW", 0)  # Small sets are otherwise always walked forwards.
        together = select(index, frontier, {})
    for node, first, second in zip(frontier, alone, together, strict=True):
        assert first.dtype == second.dtype == np.int32
        assert first.tolist() == second.tolist() == sorted(set(first.tolist())), node
