"""`graphqa lexicon`: what a model has learned from sentences."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from graphqa.commands.options import PATH
from graphqa.commands.output.layout import one_line, section, show, table
from graphqa.errors import InputError

if TYPE_CHECKING:
    from graphqa.learning.wordings import Wordings

_EXAMPLES = """\b
Examples:
  graphqa lexicon --model staff.model
  graphqa lexicon --model staff.model born founded
  graphqa lexicon --model staff.model --format graphml > entailment.graphml
"""


@click.command(epilog=_EXAMPLES)
@click.argument("words", nargs=-1)
@click.option("--model", metavar="MODEL", type=PATH, required=True, help="A model made by train.")
@click.option(
    "--format",
    "notation",
    type=click.Choice(["text", "json", "graphml"]),
    default="text",
    help="GraphML is the entailment graph. Default: text.",
)
def lexicon(words: tuple[str, ...], model: str, notation: str) -> None:
    """List the wordings learned from sentences, with their relations and what they entail.

    With WORDS, list only the wordings that have one of them, in any inflection.
    """
    from graphqa.commands.output.records import emit, json_line
    from graphqa.language.forms import forms
    from graphqa.learning.model import read_model

    wordings = read_model(model).wordings
    if not wordings.alignments:
        raise InputError(f"{model} has read no sentences. Make one with graphqa train --sentences.")
    if words:
        wordings = wordings.about({base for w in words for base in forms(w.lower()).values()})
    if notation == "json":
        emit([json_line(wordings.records())])
    elif notation == "graphml":
        emit(f"{line}\n" for line in _graphml(wordings))
    else:
        nothing = f"No wording has {one_line(' or '.join(words))}."
        show("\n\n".join(_sections(wordings)) or nothing)


def _graphml(wordings: Wordings) -> Iterator[str]:
    import networkx as nx

    from graphqa.learning.sentences.entailment import entailment_graph

    graph = entailment_graph(wordings.entailments)
    for predicate, attributes in graph.nodes(data=True):
        attributes.update(predicate._asdict(), label=str(predicate))
    yield from nx.generate_graphml(nx.convert_node_labels_to_integers(graph))


def _sections(wordings: Wordings) -> Iterator[str]:
    from graphqa.learning.sentences.entailment import entailment_graph

    rows = [
        (str(one.predicate), one.label, f"{one.probability:.2f}", f"{one.support:.1f}")
        for one in sorted(wordings.alignments, key=lambda one: -one.support)
        if not one.inherited_from
    ]
    if rows:
        yield section("Lexicon", table(rows, ("Wording", "Relation", "Chance", "Support"), (2, 3)))
    rows = [
        (str(one.predicate), one.label, f"{one.probability:.2f}", one.inherited_from)
        for one in wordings.alignments
        if one.inherited_from
    ]
    if rows:
        yield section("Inherited", table(rows, ("Wording", "Relation", "Chance", "From"), (2,)))
    clusters = dict(entailment_graph(wordings.entailments).nodes(data="cluster"))
    alike: dict[int, dict[str, None]] = defaultdict(dict)
    rows = []
    for premise, conclusion, strength, shared in wordings.entailments:
        if clusters[premise] == clusters[conclusion]:
            alike[clusters[premise]][one_line(str(premise))] = None
        else:
            rows.append((str(premise), str(conclusion), f"{strength:.2f}", str(shared)))
    if rows:
        yield section("Entailments", table(rows, ("If", "Then", "Strength", "Pairs"), (2, 3)))
    if alike:
        yield section("Paraphrases", "\n".join(" = ".join(names) for names in alike.values()))
