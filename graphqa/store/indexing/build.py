"""The stages of building an index, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, cast

import numpy as np
import pyoxigraph

from graphqa.background import alongside
from graphqa.store.columns import Strings, write_column
from graphqa.store.conventions import DEFAULT, Conventions
from graphqa.store.glossary import write_glossary
from graphqa.store.index import Index
from graphqa.store.indexing.adjacency import arrange, write_adjacency
from graphqa.store.indexing.habits import write_habits
from graphqa.store.indexing.identity import merge_same
from graphqa.store.indexing.interning import Interner
from graphqa.store.indexing.labels import Labels, with_own_types
from graphqa.store.indexing.lists import with_list_members
from graphqa.store.indexing.literals import read_literals
from graphqa.store.indexing.membership import find_members, write_membership
from graphqa.store.indexing.naming import Naming
from graphqa.store.indexing.relations import find_relations
from graphqa.store.indexing.schema import fact_properties, schema_terms
from graphqa.store.indexing.summary import write_classes, write_step_ends, write_steps
from graphqa.store.indexing.triples import Triples
from graphqa.store.interface import Kind
from graphqa.store.names import write_names


def build_index(
    store: pyoxigraph.Store,
    folder: Path,
    conventions: Conventions = DEFAULT,
    progress: Callable[[str], None] | None = None,
) -> None:
    """Index the default graph of a store into a folder, telling `progress` of each stage.

    The same facts give the same numbering of terms, steps and classes, blank nodes aside.
    """
    report = progress or _ignore
    report("Reading the facts")
    interner = Interner()
    output = cast(IO[bytes], interner)
    store.dump(output, pyoxigraph.RdfFormat.N_TRIPLES, from_graph=pyoxigraph.DefaultGraph())
    _build(interner.finish(canonical=True), folder, conventions, report)


def index_ntriples(
    chunks: Iterable[bytes],
    folder: Path,
    conventions: Conventions = DEFAULT,
    progress: Callable[[str], None] | None = None,
    degrees: Mapping[str, int] | None = None,
) -> int:
    """Build the same index from N-Triples as pyoxigraph writes them, and count the distinct facts.

    Reading a store on disk back costs twice as much as filling it, so this is the way for a caller
    that still has the text. Chunks may be cut anywhere, facts may repeat, and literals need not be
    canonical. For an excerpt of a graph, `degrees` says how many facts some terms have in all.
    """
    report = progress or _ignore
    report("Reading the facts")
    interner = Interner()
    for chunk in chunks:
        interner.write(chunk)
    triples = interner.finish(canonical=False)
    count = sum(len(subjects) for subjects, _ in triples.facts.values())
    _build(triples, folder, conventions, report, degrees)
    return count


def _ignore(stage: str) -> None:
    """Report progress to nobody."""


def _build(
    triples: Triples,
    folder: Path,
    conventions: Conventions,
    report: Callable[[str], None],
    degrees: Mapping[str, int] | None = None,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    report("Applying the schema")
    conventions = with_own_types(triples, conventions)
    schema = schema_terms(triples, conventions)
    triples, merged, representatives = merge_same(triples, schema)
    write_column(folder, "same.merged", merged)
    write_column(folder, "same.representatives", representatives)
    triples = with_list_members(triples)
    relations = find_relations(triples, fact_properties(triples, schema, conventions))
    membership = find_members(triples, relations, conventions)
    write_membership(folder, membership)

    report("Finding names")
    labels = Labels(triples, conventions)
    literals = read_literals(triples)
    naming = Naming(triples, relations, literals, membership, schema, labels, conventions)
    kinds = np.where(naming.things, Kind.THING, Kind.MEDIATOR).astype(np.int8)
    kinds[: len(literals)] = literals.kinds
    triples.spellings.write(folder, "terms")
    Strings.of(naming.displayed).write(folder, "terms.labels")
    write_column(folder, "terms.kinds", kinds)
    write_column(folder, "terms.numbers", np.append(literals.numbers, np.nan))

    report("Indexing the facts")
    adjacency = arrange(triples, relations)
    write_adjacency(folder, adjacency, kinds == Kind.MEDIATOR)
    write_classes(folder, membership, labels)
    write_steps(folder, relations, naming.properties, labels)
    write_step_ends(folder, adjacency, membership, kinds)
    del adjacency, membership
    if degrees:
        _raise_degrees(folder, degrees)
    index = Index(folder)
    write_habits(folder, index)

    keys = (key.removeprefix("^") for key in (*index.steps.keys, *index.classes.keys))
    aliases = list(map(labels.aliases, keys))
    singly = degrees is not None
    with alongside(partial(write_glossary, folder, index.steps, index.classes, aliases, singly)):
        report("Indexing the names")
        write_names(folder, naming.entries(), index.degrees)
        report("Encoding the schema")


def _raise_degrees(folder: Path, degrees: Mapping[str, int]) -> None:
    index = Index(folder)
    raised = index.degrees.copy()
    for spelling, degree in degrees.items():
        if (term := index.term(spelling)) is not None:
            raised[term] = max(raised[term], degree)
    del index  # Its files are mapped.
    write_column(folder, "terms.degrees", raised)
