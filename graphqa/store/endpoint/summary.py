"""What is kept of a graph that is too large to copy: its schema, and a sample of its facts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from graphqa.language.forms import stem
from graphqa.store.conventions import Conventions
from graphqa.store.endpoint.clauses import batches, bounded, facts_about, in_english, nodes, union
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.copying import ntriples
from graphqa.store.endpoint.results import Row
from graphqa.store.glossary import label_words
from graphqa.store.index import Alternative, Link
from graphqa.store.indexing.interning import Interner
from graphqa.store.indexing.labels import iri_words, split_humps
from graphqa.store.indexing.relations import find_relations, turn
from graphqa.store.loading.facts import read_facts
from graphqa.store.namespaces import OWL, RDF, RDFS
from graphqa.store.sparql.tokens import can_spell
from graphqa.store.spelling import language_rank, lexical

_MOST_AXIOMS = 50_000
_SAMPLE = 2000
_EXAMPLES = 20
_IMPLICATIONS = (RDFS + "subPropertyOf", OWL + "inverseOf", OWL + "equivalentProperty")
_AXIOMS = (*_IMPLICATIONS, RDFS + "domain", RDFS + "range", OWL + "equivalentClass")
_TRAITS = (OWL + "SymmetricProperty", OWL + "TransitiveProperty")
_DECLARATIONS = (*_TRAITS, OWL + "Class", RDFS + "Class")
_TYPE = f"<{RDF}type>"


def summarise(client: Client, conventions: Conventions) -> Iterator[bytes]:
    """The summary as N-Triples. Every query names its property or its subjects, or has a LIMIT."""
    facts: list[Row] = []
    for iri in nodes((*_AXIOMS, *conventions.claims)):
        rows = client.select(f"SELECT ?s ?o WHERE {{ ?s {iri} ?o }} LIMIT {_MOST_AXIOMS}")
        facts += [(subject, iri, target) for subject, target in rows]
    for iri in nodes(_DECLARATIONS):
        rows = client.select(f"SELECT ?s WHERE {{ ?s {_TYPE} {iri} }} LIMIT {_MOST_AXIOMS}")
        facts += [(subject, _TYPE, iri) for (subject,) in rows]
    vocabulary = {term for fact in facts for term in fact}

    roles = (*conventions.names, *conventions.aliases, *conventions.types, *conventions.subclasses)
    english = in_english("?o")
    examples = (
        bounded(f"?s ({iri} AS ?p) ?o", f"?s {iri} ?o {english}", _EXAMPLES) for iri in nodes(roles)
    )
    sample = client.sample(f"SELECT ?s ?p ?o WHERE {{ {union(examples)} }}")
    first = bounded("?s ?p ?o", "?s ?p ?o", _SAMPLE)
    sample += client.sample(f"SELECT ?s ?p ?o WHERE {{ {first} {english} }}")
    facts += sample
    facts += describe(client, conventions, vocabulary.union(*sample))
    yield ntriples(fact for fact in dict.fromkeys(facts) if not _has_blank(fact))


def describe(client: Client, conventions: Conventions, terms: Iterable[str]) -> list[Row]:
    """The names and comments of some terms, and the classes that they are directly under."""
    notes = (*conventions.names, *conventions.aliases, *conventions.comments)
    iris = sorted(term for term in terms if term[0] == "<" and can_spell(term))
    queries = (facts_about(batch, (*notes, *conventions.subclasses)) for batch in batches(iris))
    return [fact for query in queries for fact in client.select(query) if not _has_blank(fact)]


class Summary:
    """A stored summary, and the parts of the schema that have been looked up since."""

    def __init__(self, file: Path, client: Client, conventions: Conventions) -> None:
        self._client, self._conventions = client, conventions
        text = b"".join(read_facts([file]))
        facts = [tuple(line[:-2].split(" ", 2)) for line in text.decode().split("\n")[:-1]]
        self._names = set(nodes(conventions.names))
        self._used = {verb for _, verb, _ in facts}
        self._known = {term for fact in facts for term in fact}
        self._about: dict[str, list[Row]] = defaultdict(list)
        both_ways = {*nodes((*_IMPLICATIONS, OWL + "equivalentClass", *conventions.claims))}
        schema = {*both_ways, *nodes((*_AXIOMS, *conventions.subclasses)), _TYPE}
        types, declarations = set(nodes(conventions.types)), set(nodes(_DECLARATIONS))
        for fact in facts:
            if fact[1] in schema or fact[2][0] == '"':
                self._about[fact[0]].append(fact)
            if fact[1] in both_ways:
                self._about[fact[2]].append(fact)
        self.classes = sorted(
            {s for s, _, o in facts if o in declarations and o[1:-1] not in _TRAITS}
            | {o for _, p, o in facts if p in types and not o.startswith((f"<{OWL}", f"<{RDFS}"))}
        )
        """Those that are declared, or that the sample shows."""
        bearing = set(nodes((RDFS + "domain", *conventions.claims)))
        self.properties = sorted(self._used | {s for s, p, _ in facts if p in bearing})
        """Likewise."""
        self.ranges = sorted({o for _, p, o in facts if p in (f"<{RDFS}domain>", f"<{RDFS}range>")})
        self.alternatives = _alternatives(facts)
        """For each link that the schema relates to another, all that make up its step."""

    def in_use(self, properties: Sequence[str]) -> list[str]:
        """Those of some conventional properties that the graph uses."""
        return [iri for iri in nodes(properties) if iri in self._used]

    def stems(self, term: str) -> set[str]:
        """Those of the words that a property or class is called by."""
        names = [o for s, p, o in self._about.get(term, ()) if s == term and p in self._names]
        label = lexical(min(names, key=language_rank)) if names else iri_words(lexical(term))
        return set(map(stem, label_words(split_humps(label))))

    def facts_on(self, terms: Iterable[str]) -> list[Row]:
        """What the schema says of some properties and classes, and of those that it then names."""
        seen = set(terms)
        if strangers := seen - self._known:
            found = defaultdict(list)
            for fact in describe(self._client, self._conventions, strangers):
                found[fact[0]].append(fact)
            self._about.update(found)
            self._known.update(strangers)
        facts, waiting = set(), list(seen)
        while waiting:
            for fact in self._about.get(waiting.pop(), ()):
                facts.add(fact)
                waiting += {fact[0], fact[2]} - seen
                seen.update((fact[0], fact[2]))
        return list(facts)


def _alternatives(facts: Sequence[Row]) -> dict[Link, tuple[Alternative, ...]]:
    implications, traits = set(nodes(_IMPLICATIONS)), set(nodes(_TRAITS))
    rules = [fact for fact in facts if fact[1] in implications or fact[2] in traits]
    related = {t[1:-1] for s, p, o in rules for t in ((s,) if p == _TYPE else (s, o))}
    interner = Interner()
    interner.write(ntriples(rules))
    found: dict[Link, tuple[Alternative, ...]] = {}
    for relation in find_relations(interner.finish(canonical=True), related):
        turned = (a._replace(links=tuple(map(turn, a.links))) for a in relation.alternatives)
        found |= dict.fromkeys(map(turn, relation.readings), tuple(turned))
        found |= dict.fromkeys(relation.readings, relation.alternatives)
    return found


def _has_blank(fact: Row) -> bool:
    return "_" in (fact[0][0], fact[2][0])
