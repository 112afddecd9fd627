"""The `Store` of a graph that is too large to copy. Each question gets an excerpt of its own."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence, Set
from functools import partial
from pathlib import Path

from graphqa.language.forms import stem
from graphqa.language.tokens import name_words
from graphqa.store.conventions import Conventions
from graphqa.store.endpoint.clauses import bounded, nodes, union
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.copying import ntriples
from graphqa.store.endpoint.lookup import Found, look_up, searching
from graphqa.store.endpoint.neighbourhood import Neighbourhood, Roles
from graphqa.store.endpoint.settings import variable
from graphqa.store.endpoint.store import EndpointStore
from graphqa.store.endpoint.summary import Summary
from graphqa.store.glossary import Glossary
from graphqa.store.index import Link
from graphqa.store.indexing import index_ntriples
from graphqa.store.interface import Store
from graphqa.store.namespaces import OWL
from graphqa.store.sparql.dialect import Whole
from graphqa.store.sparql.tokens import SAME_AS, can_spell
from graphqa.store.spelling import lexical

_THINGS = 10
_KEPT = 40
_CLASSES = 4
_NAME_PROPERTIES = 6
_PROBES = 5
_EQUIVALENT = OWL + "equivalentClass"


class LiveStore(EndpointStore):
    """Its own index is that of the summary, which shows the schema but answers no question."""

    def __init__(self, folder: Path, client: Client, conventions: Conventions, facts: Path) -> None:
        super().__init__(folder, client, conventions)
        self._summary = summary = Summary(facts, client, conventions)
        steps = self.steps
        columns = nodes(steps.keys[step] for step in steps.naming.nonzero()[0].tolist())
        names = list(dict.fromkeys(summary.in_use(conventions.names) + columns))
        self._naming = names + summary.in_use(conventions.aliases)
        roles = [summary.in_use(role) for role in (conventions.types, conventions.subclasses)]
        self._roles = Roles(names[:_NAME_PROPERTIES], roles[0], roles[1], summary.alternatives)
        types, subclasses = ([lexical(verb) for verb in role] for role in roles)
        upward = [Link(iri, False) for iri in subclasses]
        if summary.in_use([_EQUIVALENT]):
            upward += [Link(_EQUIVALENT, False), Link(_EQUIVALENT, True)]
        whole = Whole(
            summary.alternatives, types, subclasses, partial(self.chains.narrower, upward)
        )
        self.dialect = self.dialect._replace(whole=whole)
        self._class_words = [
            (key, words) for key in summary.classes if (words := summary.stems(key))
        ]
        schema = (*summary.properties, *summary.classes, *summary.ranges)
        self.stems: Set[str] = {word for term in schema for word in summary.stems(term)}
        """Those of the words of the whole schema."""
        if client.endpoint.text_search:
            self._check_search()

    @property
    def breadth(self) -> int:
        return 2 * len(self._summary.properties)

    def around(
        self, text: str, kept: Sequence[str], choose: Callable[[Store], Sequence[int]]
    ) -> EndpointStore:
        found = look_up(self.client, text, self._naming)
        candidates = self._excerpt(found)
        things = [*kept[:_KEPT], *map(candidates.index.spell, choose(candidates)[:_THINGS])]
        things[2:2] = self._classes_in(text)
        twins = dict.fromkeys(twin for thing in things for twin in self.dialect.twins(thing))
        Neighbourhood(self.client, self._roles, found).gather(list(filter(can_spell, twins)))
        types = self._roles.types
        vocabulary = {p for _, p, _ in found.facts} | {o for _, p, o in found.facts if p in types}
        found.facts.extend(self._summary.facts_on(vocabulary))
        return self._excerpt(found)

    def _excerpt(self, found: Found) -> EndpointStore:
        facts = (fact for fact in found.facts if lexical(fact[1]) != SAME_AS)
        with tempfile.TemporaryDirectory(prefix="graphqa-", ignore_cleanup_errors=True) as folder:
            index_ntriples([ntriples(facts)], Path(folder), self.conventions, None, found.degrees)
            return _Excerpt(Path(folder), self)

    def _classes_in(self, text: str) -> list[str]:
        """The classes whose labels the words match best."""
        stems = set(map(stem, name_words(text)))
        shares = [(len(words & stems) / len(words), key) for key, words in self._class_words]
        return [key for share, key in sorted(shares, reverse=True)[:_CLASSES] if share >= 0.5]

    def _check_search(self) -> None:
        """A server with no text index finds nothing, and does not say why."""
        names = [entry.name for entry in self.names.completions("", 20 * _PROBES)]
        words = [w for name in names for w in name.split() if w.isalpha() and len(w) > 3]
        probes = [bounded("?thing", searching(self.client, [word]), 1) for word in words[:_PROBES]]
        if probes and not self.client.sample(f"SELECT ?thing WHERE {{ {union(probes)} }}"):
            raise self.client.failure(
                f'finds nothing by its text search, not even "{words[0]}", which is in a name. '
                f"Build the server's text index, or mend or unset {variable('text_search')}."
            )


class _Excerpt(EndpointStore):
    """Some facts, which are ranked as if the whole schema were there."""

    def __init__(self, folder: Path, whole: LiveStore) -> None:
        super().__init__(folder, whole.client, whole.conventions)
        self.chains, self.dialect = whole.chains, whole.dialect
        self._breadth, self._glossary = whole.breadth, _Glossary(folder, whole.stems)

    @property
    def breadth(self) -> int:
        return max(self._breadth, super().breadth)

    @property
    def glossary(self) -> Glossary:
        return self._glossary


class _Glossary(Glossary):
    def __init__(self, folder: Path, stems: Set[str]) -> None:
        super().__init__(folder)
        self._stems = stems

    def has_word(self, word: str) -> bool:
        return stem(word) in self._stems or super().has_word(word)
