"""Read a vocabulary file: its conventions at once, and its words when there is a graph."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from lark import Token

from graphqa.errors import InputError
from graphqa.files import cause
from graphqa.grounding.glosses import Glosses
from graphqa.store.conventions import DEFAULT, Conventions
from graphqa.store.interface import Live, Store
from graphqa.vocabulary.meanings import add_entry
from graphqa.vocabulary.references import Schema
from graphqa.vocabulary.syntax import (
    Syntax,
    branches,
    keyword_of,
    near_misses,
    parse_line,
    shown,
    text_of,
)

MOST_CHARACTERS = 1_000_000
_REPORTED = 10


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Open the graph with `conventions`, and then ask for the `glosses`."""

    path: str
    conventions: Conventions
    statements: Sequence[tuple[int, Syntax]]
    """Each with the number of its line. IRIs are spelled out."""

    def glosses(self, store: Store) -> Glosses:
        """The words, bound to a graph. Raises `InputError` for lines that do not fit it."""
        schema, glosses, mistakes = Schema(store), Glosses(), _Mistakes(self.path)
        for number, statement in self.statements:
            with mistakes.at(number):
                if isinstance(store, Live):
                    if statement.data == "entry":
                        raise InputError("words cannot be defined for an endpoint in live mode.")
                    continue
                if statement.data == "entry":
                    add_entry(glosses, statement, schema)
                    continue
                for reference in branches(statement):
                    schema.check_used(reference)
        mistakes.report()
        return glosses


def read_vocabulary(path: str | os.PathLike[str]) -> Vocabulary:
    """Raises `InputError`, with the line and cause of each mistake that shows without a graph."""
    name = os.fspath(path)
    lines = _lines(name)
    prefixes: dict[str, str] = {}
    roles: dict[str, list[str]] = {}
    statements, mistakes = [], _Mistakes(name)
    for number, line in enumerate(lines, 1):
        with mistakes.at(number):
            if (statement := parse_line(line)) is None:
                continue
            if statement.data == "prefix":
                prefix, iri = map(str, statement.children)
                prefixes[prefix.partition(":")[0]] = iri.strip("<>")
                continue
            _spell_out(statement, prefixes)
            if statement.data == "role":
                role = "_".join(keyword_of(statement).split()[:-2])
                roles.setdefault(role, []).extend(map(_role_iri, branches(statement)))
            statements.append((number, statement))
    mistakes.report()
    ahead = {r: tuple(dict.fromkeys([*iris, *getattr(DEFAULT, r)])) for r, iris in roles.items()}
    return Vocabulary(name, replace(DEFAULT, **ahead), statements)


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read(MOST_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{path}: {cause(error)}. Name a vocabulary file.") from error
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"{path} is too long: a vocabulary has up to {MOST_CHARACTERS:,} characters."
        )
    if not text.strip():
        raise InputError(f'{path} is empty. Add a line such as "staff means Employee".')
    if stray := re.search("[\0\udc80-\udcff]", text):
        line = text.count("\n", 0, stray.start()) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save it as plain UTF-8 text.")
    return text.split("\n")


class _Mistakes:
    """Gathers mistakes, so that one run shows them all."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._messages: list[str] = []

    @contextmanager
    def at(self, number: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._messages.append(f"{self._path}, line {number}: {error}")
        if len(self._messages) == _REPORTED:
            self._messages.append("Any later lines were not checked.")
            self.report()

    def report(self) -> None:
        if self._messages:
            raise InputError("\n".join(self._messages))


def _spell_out(statement: Syntax, prefixes: dict[str, str]) -> None:
    for tree in statement.iter_subtrees():
        if tree.data in ("iri", "prefixed"):
            iri = text_of(tree).strip("<>")
            if tree.data == "prefixed":
                prefix, _, local = iri.partition(":")
                iri = (prefixes.get(prefix) or _usual_namespace(prefix, prefixes)) + local
            tree.data, tree.children = "iri", [Token("IRI", iri)]


def _usual_namespace(prefix: str, declared: dict[str, str]) -> str:
    from rdflib import Graph

    if namespace := dict(Graph().namespaces()).get(prefix):
        return str(namespace)
    raise InputError(
        f'prefix {shown(prefix + ":")} is not declared. Add "prefix {prefix}: <IRI>" above.'
        + near_misses(f"{prefix}:", (f"{name}:" for name in declared))
    )


def _role_iri(reference: Syntax) -> str:
    if reference.data != "iri":
        raise InputError(
            f"{shown(text_of(reference))} must be an IRI or a prefixed name here, "
            "because this line decides how labels are read."
        )
    return text_of(reference)
