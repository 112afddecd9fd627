"""Finding the home-made properties that name a class's members, such as `singer.name`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from graphqa.store.arrays import contains, distinct, sample
from graphqa.store.conventions import Conventions
from graphqa.store.indexing.labels import Labels, iri_words, path_words
from graphqa.store.indexing.literals import Literals
from graphqa.store.indexing.membership import Membership
from graphqa.store.indexing.triples import Ids, Mask, Triples
from graphqa.store.interface import Kind

_NAMES = ("name", "fullname", "displayname", "commonname", "preferredname")
_FOREIGN_NAMES = ("bezeichnung", "naam", "namn", "navn", "nazwa", "nom", "nombre", "nome")
_TITLES = ("label", "title", "titel", "titre", "titulo")
_STAND_INS = ("summary", "subject", "description")
_NOT_OWN_NAMES = ("contact", "file", "first", "last", "middle", "street")
_PREPOSITIONS = frozenset(["at", "by", "for", "has", "in", "of", "on", "to"])
_LONGEST_STAND_IN = 80
_GIVEN = ("firstname", "givenname", "forename", "fname")
_FAMILY = ("lastname", "familyname", "surname", "lname")
_CODES = ("code", "id", "identifier", "number", "sku", "key", "reference", "notation")


class Column(NamedTuple):
    """The literal values that one property gives the members of one class."""

    iri: str
    subjects: Ids
    values: Ids


class Choice(NamedTuple):
    """What can stand for the members of one class."""

    names: list[Column]
    """Best first."""
    given: Column | None
    family: Column | None
    stand_ins: list[Column]
    """For want of a name: some other name, a short summary, or a code."""


def choose_columns(
    triples: Triples,
    properties: Sequence[str],
    literals: Literals,
    unnamed: Mask,
    membership: Membership,
    labels: Labels,
    conventions: Conventions,
) -> Iterator[Choice]:
    """A choice for the unnamed members of each class, and one for those with no class."""
    homes = membership.homes.copy()
    for category in np.argsort([-len(terms) for terms in membership.members], kind="stable"):
        terms = membership.members[category]
        homes[terms[membership.homes[terms] < 0]] = category
    tables: defaultdict[int, list[Column]] = defaultdict(list)
    for iri in properties:
        subjects, values = triples.facts[iri]
        wanted = (values < len(literals)) & unnamed[subjects]
        subjects, values = subjects[wanted], values[wanted]
        for home in distinct(homes[subjects]).tolist():
            here = homes[subjects] == home
            tables[home].append(Column(iri, subjects[here], values[here]))
    for home, columns in tables.items():
        if home < 0:  # `product/7` is a product
            iris = (triples.iri(column.subjects[0]) for column in columns)
            phrases = [word.rstrip("0123456789") for iri in iris for word in path_words(iri)[-2:]]
        else:
            keys = _classes_of(columns[0].subjects[:1], home, membership)
            phrases = [phrase for key in keys for phrase in (labels.label(key), iri_words(key))]
        heads = [p.rpartition(" ")[2] for p in phrases if _PREPOSITIONS.isdisjoint(p.split())]
        nouns = {_singular(_squash(words)) for words in phrases + heads if len(words) > 1}
        yield _choose(columns, nouns, home >= 0, literals, labels, conventions)


def _classes_of(member: Ids, home: int, membership: Membership) -> Iterator[str]:
    """The class itself and those above it: a manager may be named by `employeeName`."""
    key = membership.keys[home]
    yield key
    if home in membership.stated:
        for wider, derivation in enumerate(membership.derivations):
            if key in derivation.classes and contains(membership.members[wider], member)[0]:
                yield membership.keys[wider]


def _choose(
    columns: list[Column],
    nouns: set[str],
    classed: bool,
    literals: Literals,
    labels: Labels,
    conventions: Conventions,
) -> Choice:
    def called(*wanted: str) -> list[Column]:
        return list({c.iri: c for word in wanted for c in headed.get(word, ())}.values())

    def text(column: Column) -> bool:
        return bool(np.mean(literals.kinds[column.values] == Kind.TEXT) >= 0.5)

    def part(words: Sequence[str], known: Sequence[str]) -> Column | None:
        found = [column for column in columns if column.iri in known] + called(*words, *own(words))
        return next(filter(text, found), None)

    def own(words: Sequence[str]) -> list[str]:
        return [noun + word for word in words for noun in sorted(nouns)]

    headed: defaultdict[str, list[Column]] = defaultdict(list)
    for column in columns:
        for words in (labels.label(column.iri), iri_words(column.iri)):
            headed[_squash(words.removeprefix("has "))].append(column)
    given, family = part(_GIVEN, conventions.given_names), part(_FAMILY, conventions.family_names)
    heads = [noun for noun in sorted(nouns) if not noun.endswith(tuple(nouns - {noun}))]
    short = [noun[:cut] + "name" for noun in heads for cut in range(1, 5)]
    names = called(*own(["name"]), *_NAMES, *_FOREIGN_NAMES)
    names = names or [
        c for c in called(*short) if c is not given and c is not family
    ]  # `emp_name`, `dname`
    names = [c for c in names if text(c) and _variety(c) >= 0.3]
    if not (given and family):  # for a person, a title is "Dr" or a job
        others = called(*own(["title"]), *_TITLES) if not names else []
        names += [c for c in others if text(c) and _variety(c) >= 0.6]
        others = called(*sorted(nouns)) if classed and not names else []
        names += [c for c in others if text(c) and _variety(c) >= 0.8]
    codes = called(*own(_CODES), *_CODES)
    codes += [c for c in columns if labels.label(c.iri).rpartition(" ")[2] in _CODES and text(c)]
    guesses = [c for c in columns if _is_other_name(labels.label(c.iri))] + called(*_STAND_INS)
    stand_ins = [c for c in guesses if text(c) and _variety(c) >= 0.9 and _is_brief(c, literals)]
    stand_ins += [c for c in codes if _variety(c) == 1]
    return Choice(names, given, family, stand_ins)


def _is_other_name(label: str) -> bool:
    """Whether a label is like "company name", which may do for a customer."""
    words = label.split()
    return len(words) == 2 and words[1] == "name" and words[0] not in _NOT_OWN_NAMES


def _is_brief(column: Column, literals: Literals) -> bool:
    lengths = [len(literals.texts[value]) for value in sample(column.values, 100).tolist()]
    return max(lengths) <= _LONGEST_STAND_IN


def _variety(column: Column) -> float:
    return len(distinct(column.values)) / len(column.values)


def _squash(words: str) -> str:
    return "".join(filter(str.isalnum, words))


def _singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    return noun if noun.endswith(("ss", "us")) else noun.removesuffix("s")
