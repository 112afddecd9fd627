"""One graph on the index, pyoxigraph and rdflib, with results in a form that compares."""

import contextlib

import pyoxigraph
import rdflib

from graphqa.graphs.query import Among, Ask, IsA
from graphqa.store.evaluate import run
from graphqa.store.index import Index
from graphqa.store.indexing import build_index
from graphqa.store.interface import Entity
from graphqa.store.namespaces import XSD
from graphqa.store.shapes import shows_terms
from graphqa.store.sparql import compile_query
from graphqa.store.spelling import lexical, value

EX = "http://example.org/"
PREFIXES = f"""
@prefix : <{EX}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <{XSD}> .
"""


class Engines:
    def __init__(self, turtle, folder):
        self.store = pyoxigraph.Store()
        text = PREFIXES + turtle
        self.store.extend(pyoxigraph.parse(text, pyoxigraph.RdfFormat.TURTLE, lenient=True))
        build_index(self.store, folder)
        self.index = Index(folder)
        self.graph = rdflib.Graph(store="SimpleMemory", bind_namespaces="none")
        with _literals_as_written():
            for quad in self.store:
                self.graph.add(tuple(map(_to_rdflib, quad.triple)))

    def step(self, name):
        """The step of a property in the example namespace; `^name` reads it backwards."""
        return list(self.index.steps.keys).index(EX + name.lstrip("^")) ^ name.startswith("^")

    def path(self, *names):
        return tuple(map(self.step, names))

    def among(self, *names):
        """Terms by their local names, or literals in N-Triples."""
        spellings = [name if name[0] in '"_' else f"<{EX}{name}>" for name in names]
        return Among(tuple(map(self.index.term, spellings)))

    def is_a(self, name):
        return IsA(list(self.index.classes.keys).index(EX + name))

    def on_index(self, query):
        return [tuple(map(_plain, row)) for row in run(self.index, query, {}).rows]

    def on_oxigraph(self, query):
        result = self.store.query(compile_query(self.index, query))
        if isinstance(query, Ask):
            return [(bool(result),)]
        assert len(result.variables) == len(query.columns)
        return [self._row(query, [term and str(term) for term in row]) for row in result]

    def on_rdflib(self, query):
        with _literals_as_written():
            result = self.graph.query(compile_query(self.index, query))
            if isinstance(query, Ask):
                return [(bool(result),)]
            return [self._row(query, list(map(_spelling, row))) for row in result]

    def answers(self, query, ordered=False):
        """The rows on which all three agree. Single cells stand for their rows."""
        arrange = list if ordered else lambda rows: sorted(rows, key=repr)
        rows = self.on_index(query)
        for engine in (self.on_oxigraph, self.on_rdflib):
            assert arrange(map(comparable, engine(query))) == arrange(map(comparable, rows))
        return arrange([row[0] if len(row) == 1 else row for row in rows])

    def _row(self, query, spellings):
        cells = []
        for column, spelling in zip(query.columns, spellings, strict=True):
            if spelling is None:
                cells.append(None)
            elif spelling[0] != '"':
                cells.append(lexical(spelling).removeprefix(EX))
            else:
                cells.append(value(spelling))
                assert shows_terms(column) or not isinstance(cells[-1], bool)
        return tuple(cells)


def comparable(row):
    """A row in which numbers that differ only in type or in binary noise are equal."""
    return tuple(float(f"{c:.12g}") + 0.0 if type(c) in (int, float) else c for c in row)


def _plain(cell):
    return cell.iri.removeprefix(EX) if isinstance(cell, Entity) else cell


@contextlib.contextmanager
def _literals_as_written():
    """rdflib rewrites literals in its own canonical form, which is not the store's."""
    before, rdflib.NORMALIZE_LITERALS = rdflib.NORMALIZE_LITERALS, False
    try:
        yield
    finally:
        rdflib.NORMALIZE_LITERALS = before


def _to_rdflib(term):
    if isinstance(term, pyoxigraph.NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, pyoxigraph.BlankNode):
        return rdflib.BNode(term.value)
    if term.language or term.datatype.value == XSD + "string":
        return rdflib.Literal(term.value, lang=term.language)
    return rdflib.Literal(term.value, datatype=term.datatype.value)


def _spelling(term):
    if term is None:
        return None
    if not isinstance(term, rdflib.Literal):
        return f"_:{term}" if isinstance(term, rdflib.BNode) else f"<{term}>"
    text = str(pyoxigraph.Literal(str(term)))
    if term.datatype == rdflib.XSD.decimal and "E" in term:
        return f"{text}^^<{XSD}double>"  # rdflib writes the decimal 100 as 1E+2.
    return f"{text}^^<{term.datatype}>" if term.datatype else text
