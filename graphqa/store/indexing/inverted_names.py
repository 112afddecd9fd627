"""People's names as catalogues file them, turned back: "Austen, Jane" is Jane Austen."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from graphqa.store.arrays import distinct, sample
from graphqa.store.indexing.labels import Labels
from graphqa.store.indexing.membership import Membership
from graphqa.store.indexing.triples import Triples

_PEOPLE = re.compile(r"\b(?:agent|artist|author|contributor|creator|editor|employee|person)s?$")
_INVERTED = re.compile(r"([^\d,()]+), ([^\d,()]+?)(?:,? \(?\d{3,4}\??-[\d?]*\)?\.?)?")
_JUDGED = 50


def upright_names(
    triples: Triples,
    properties: Sequence[str],
    membership: Membership,
    labels: Labels,
    text: Callable[[int], str],
) -> dict[int, str]:
    """The usual order of names, in each set of people where most names are inverted."""
    sets = [(iri, triples.facts[iri][1]) for iri in properties]
    sets += zip(membership.keys, membership.members, strict=True)
    upright = {}
    for people in (distinct(terms) for iri, terms in sets if _PEOPLE.search(labels.label(iri))):
        judged = sample(people, _JUDGED).tolist()
        if 2 * sum(bool(_INVERTED.fullmatch(text(term))) for term in judged) >= len(judged):
            for term in people.tolist():
                if match := _INVERTED.fullmatch(text(term)):
                    upright[term] = f"{match[2]} {match[1]}"
    return upright
