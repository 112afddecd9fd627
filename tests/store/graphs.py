"""A small graph written in Turtle, indexed, and read back by local names."""

import numpy as np
import pyoxigraph

from graphqa.language.tokens import name_words
from graphqa.store.indexing import build_index
from graphqa.store.interface import Kind
from graphqa.store.local import LocalStore
from graphqa.store.spelling import lexical

EX = "http://example.org/"
_NAMESPACES = {
    "": EX,
    "dc": "http://purl.org/dc/elements/1.1/",
    "dct": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "vcard": "http://www.w3.org/2006/vcard/ns#",
    "xl": "http://www.w3.org/2008/05/skos-xl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _NAMESPACES.items())


def _iri(name):
    prefix, _, local = name.rpartition(":")
    return _NAMESPACES[prefix] + local if prefix in _NAMESPACES else name


class Graph:
    """Terms are written `acme` or `schema:InStock`, and a backward step `^employs`."""

    def __init__(self, turtle, folder):
        facts = pyoxigraph.Store()
        facts.load(_PREFIXES + turtle, pyoxigraph.RdfFormat.TURTLE, base_iri=EX)
        build_index(facts, folder)
        self.store = LocalStore(folder)
        self.steps, self.classes = self.store.steps, self.store.classes

    def terms(self, *names):
        return np.array(sorted(self.store.index.term(f"<{_iri(n)}>") for n in names), np.int32)

    def spell(self, terms):
        return sorted(lexical(self.store.index.spell(term)).removeprefix(EX) for term in terms)

    def step(self, name):
        return list(self.steps.keys).index(_iri(name.lstrip("^"))) ^ name.startswith("^")

    def path(self, text):
        return tuple(map(self.step, text.split()))

    def write(self, path):
        return " ".join(self.steps.keys[step].replace(EX, "") for step in path)

    def category(self, name):
        return list(self.classes.keys).index(_iri(name))

    def follow(self, name, path):
        return self.spell(self.store.follow([(self.terms(name), self.path(path))])[0])

    def label(self, name):
        return self.store.cells(self.terms(name).tolist())[0].label

    def kind(self, name):
        return Kind(self.store.kinds(self.terms(name))[0])

    def called(self, text):
        """The terms that have just this name or value."""
        entries = self.store.names.exactly(" ".join(name_words(text)), 10)
        return self.spell({entry.term for entry in entries})

    def target(self, name):
        category = self.steps.targets[self.step(name)]
        return self.classes.labels[category] if category >= 0 else None
