"""The facts around some things, within two steps and within bounds, in three requests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphqa.store.endpoint.clauses import bounded, in_english, union, values
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.lookup import Found
from graphqa.store.endpoint.results import Row
from graphqa.store.index import Alternative, Link
from graphqa.store.namespaces import OWL, RDF, RDFS
from graphqa.store.sparql.dialect import plain
from graphqa.store.sparql.tokens import can_spell
from graphqa.store.spelling import lexical

_COUNTED = 50_000
"""How many of a thing's facts are counted, in each direction."""
_FIRST_STEPS = 2000
"""About how many facts of the things themselves are fetched."""
_WIDEST = 400
_NARROWEST = 3
_CROWDS = 60
"""How many properties, of those with too many facts to fetch whole, are sampled."""
_MEDIATORS = 500
_NEIGHBOURS = 120
_SECOND_STEPS = 2500
"""The most facts of one branch."""
_FEW = 10
"""A neighbour's facts of one property are left out if there are more than this."""
_FACT = "?s ?p ?o"
_OF_AXIOMS = (f"<{OWL}", f"<{RDF}first>", f"<{RDFS}domain>", f"<{RDFS}range>")


class Roles(NamedTuple):
    """The properties that a graph uses for each purpose, in N-Triples."""

    names: Sequence[str]
    types: Sequence[str]
    subclasses: Sequence[str]
    alternatives: Mapping[Link, tuple[Alternative, ...]]
    """What each link stands for. A fact that is also stated by its inverse is counted once."""


class _Way(NamedTuple):
    """The facts of one property, from or to one of the things."""

    rank: int
    size: int
    thing: str
    verb: str
    outward: bool

    def reaching(self, end: str) -> str:
        return _triple(self.thing, self.verb, end, self.outward)


class Neighbourhood:
    """Gathers facts into `found`."""

    def __init__(self, client: Client, roles: Roles, found: Found) -> None:
        self._client, self._roles, self._found = client, roles, found
        self._named: set[str] = set()

    def gather(self, things: Sequence[str]) -> None:
        """Add the facts of some things or classes, likeliest first, and of their neighbours."""
        if things and (ways := self._ways(things)):
            self._second_steps(ways, self._first_steps(ways))

    def _ways(self, things: Sequence[str]) -> list[_Way]:
        counts = (
            f"SELECT ({2 * rank + outward} AS ?side) ?p (COUNT(*) AS ?size) WHERE "
            f"{{ {bounded('?p', _triple(thing, '?p', '?end', outward), _COUNTED)} }} GROUP BY ?p"
            for rank, thing in enumerate(things)
            for outward in ((False,) if thing[0] == '"' else (False, True))
        )
        ways = []
        for side, verb, size in self._client.sample(f"SELECT ?side ?p ?size {{ {union(counts)} }}"):
            rank, outward = divmod(int(lexical(side)), 2)
            ways.append(_Way(rank, int(lexical(size)), things[rank], verb, bool(outward)))
        sizes = {}
        for way in sorted(ways):
            link = Link(lexical(way.verb), not way.outward)
            sizes[way.thing, self._roles.alternatives.get(link, link)] = way.size
        degrees = Counter[str]()
        for (thing, _), facts in sizes.items():
            degrees[plain(thing)] += facts
        self._found.degrees.update(degrees)
        return sorted(way for way in ways if can_spell(way.verb) and not _is_schema(way))

    def _first_steps(self, ways: Sequence[_Way]) -> dict[str, tuple[float, _Way]]:
        """Fetch each way whole if it is narrow, or else a sample.

        Gives each neighbour's turn, so that no way crowds out the others, and a way to it.
        """
        width = _WIDEST
        while (
            width > _NARROWEST and sum(min(w.size, _share(w, width)) for w in ways) > _FIRST_STEPS
        ):
            width = width * 3 // 4
        numbered = list(enumerate(ways))
        branches = []
        for outward in (False, True):
            whole = [
                f"({number} {way.thing} {way.verb})"
                for number, way in numbered
                if way.size <= _share(way, width) and way.outward == outward and way.thing[0] == "<"
            ]
            facts = f"{values('(?way ?x ?p)', whole)} {_triple('?x', '?p', '?end', outward)}"
            branches += [bounded("?way ?end", facts, _FIRST_STEPS)] if whole else []
        crowded = [(n, w) for n, w in numbered if w.size > _share(w, width) or w.thing[0] != "<"]
        for number, way in crowded[:_CROWDS]:
            facts = f"{way.reaching('?end')} {in_english('?end')}"
            branches.append(bounded(f"({number} AS ?way) ?end", facts, _share(way, width)))

        turns: dict[str, tuple[float, _Way]] = {}
        taken = Counter[_Way]()
        for way_number, end in sorted(self._fetch("?way ?end", branches)):
            way = ways[int(lexical(way_number))]
            if end[0] != "_":
                self._found.facts.append((way.thing, way.verb, end)[:: 1 if way.outward else -1])
            taken[way] += 1
            if end[0] != '"' and not (way.outward and way.verb in self._roles.types):
                turn = (way.rank + 1) * taken[way] ** 0.5 / (4 if self._is_class(way) else 1), way
                turns[end] = min(turns.get(end, turn), turn)
        return turns

    def _second_steps(self, ways: Sequence[_Way], turns: dict[str, tuple[float, _Way]]) -> None:
        """Fetch the mediators' facts, some of the other neighbours', and members of subclasses."""
        things = {way.thing for way in ways}
        ends = [end for end in sorted(turns, key=turns.__getitem__) if end not in things]
        iris = [end for end in ends if can_spell(end)]
        nameless = [end for end in iris if end not in self._named][:_MEDIATORS]
        named = [end for end in iris if end in self._named]
        members = [end for end in named[_NEIGHBOURS:] if self._is_class(turns[end][1])]
        patterns, types = [], self._roles.types
        if nameless:
            mediators = values("?m", nameless)
            patterns.append(f"{values('?s', nameless)} {_FACT}")
            patterns += [f"{mediators} ?m ?q ?s . {_FACT} FILTER(?p = {verb})" for verb in types]
        for some in filter(None, (named[:_NEIGHBOURS], members[:_WIDEST])):
            narrow = f"{values('?s', some)} ?s ?p ?x }} GROUP BY ?s ?p HAVING (COUNT(*) <= {_FEW})"
            patterns.append(f"{{ SELECT ?s ?p WHERE {{ {narrow} }} {_FACT}")
        branches = [bounded(_FACT, pattern, _SECOND_STEPS) for pattern in patterns]
        for way in [way for way in ways if self._is_class(way) and way.verb not in types][:_FEW]:
            lower = (bounded("?s", f"{way.reaching('?c')} ?s {t} ?c", 3 * _FEW) for t in types)
            branches += [bounded(_FACT, f"{some} {_FACT}", _SECOND_STEPS) for some in lower]
        # A blank node cannot be asked for by its label, so its facts come with the way to it.
        for way in list(dict.fromkeys(turns[end][1] for end in ends if end[0] == "_"))[:_CROWDS]:
            blanks = bounded("?m", f"{way.reaching('?m')} FILTER(isBlank(?m))", _WIDEST)
            ends_of = (way.thing, "?m") if way.outward else ("?m", way.thing)
            link = f"({ends_of[0]} AS ?s) ({way.verb} AS ?p) ({ends_of[1]} AS ?o)"
            branches.append(f"SELECT {link} WHERE {{ {blanks} }}")
            branches.append(bounded("(?m AS ?s) ?p ?o", f"{blanks} ?m ?p ?o", _SECOND_STEPS))
        if branches:
            self._found.facts.extend(self._fetch(_FACT, branches))

    def _is_class(self, way: _Way) -> bool:
        return not way.outward and way.verb in (*self._roles.types, *self._roles.subclasses)

    def _fetch(self, columns: str, branches: Sequence[str]) -> set[Row]:
        """The rows of any of the branches. The names of the terms in the last column are noted."""
        width, end = columns.count("?"), columns.rpartition(" ")[2]
        names = {f"?name{at}": verb for at, verb in enumerate(self._roles.names)}
        naming = (f"OPTIONAL {{ {end} {v} {n} {in_english(n)} }}" for n, v in names.items())
        rows = self._client.sample(
            f"SELECT {columns} {' '.join(names)} WHERE {{ {union(branches)} {in_english(end)} "
            f"{' '.join(naming)} }}"
        )
        for row in rows:
            for verb, name in zip(names.values(), row[width:], strict=True):
                if name:
                    self._found.facts.append((row[width - 1], verb, name))
                    self._named.add(row[width - 1])
        return {row[:width] for row in rows}


def _is_schema(way: _Way) -> bool:
    """Whether a way leads back into an axiom, whose parts would pass for facts without it."""
    return not way.outward and way.verb.startswith(_OF_AXIOMS)


def _share(way: _Way, width: int) -> int:
    """How many facts a way may give. The likeliest things get more."""
    return max(width * 2 // (2 + way.rank), _NARROWEST)


def _triple(thing: str, verb: str, end: str, outward: bool) -> str:
    return f"{thing} {verb} {end} ." if outward else f"{end} {verb} {thing} ."
