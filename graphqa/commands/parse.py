"""`graphqa parse`: a sentence's derivation, logical form and ungrounded graph."""

import datetime
import json
import textwrap
from collections.abc import Sequence

import click

from graphqa.ccg import parser
from graphqa.ccg.lexicon import english
from graphqa.ccg.names import guess_names
from graphqa.errors import InputError
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.language.quantities import find_values
from graphqa.language.tokens import Token, check_length, tokenize
from graphqa.notation.records import parse_json
from graphqa.notation.semantics import formula_drs, formula_fol
from graphqa.notation.text import WIDTH, derivation_text, formula_text, graph_text

_EXAMPLES = """\b
Examples:
  graphqa parse "Cameron directed Titanic in 1997"
  graphqa parse "Which rivers do not cross Peru?" --format drs
  graphqa parse "Who directed Titanic?" --format dot | dot -Tsvg > graph.svg
"""


@click.command(epilog=_EXAMPLES)
@click.argument("sentence")
@click.option(
    "--format",
    "notation",
    type=click.Choice(["text", "json", "dot", "fol", "drs"]),
    default="text",
    help="text and json show all three; dot draws the graph; fol and drs are for NLTK.",
)
@click.option(
    "--best",
    metavar="N",
    type=click.IntRange(1, 100),
    default=1,
    help="Show up to N parses with different logical forms.",
)
def parse(sentence: str, notation: str, best: int) -> None:
    """Show a sentence's derivation, logical form and ungrounded graph.

    No knowledge base is used, so names are guessed. Put one in quotation marks to be sure of it.
    """
    check_length(sentence)
    sentence = sentence.encode(errors="replace").decode()
    tokens = tokenize(sentence)
    if not any(token.word[0].isalnum() for token in tokens):
        raise InputError('The sentence has no words. Try: graphqa parse "Who directed Titanic?"')
    values = find_values(tokens, datetime.date.today())
    names = guess_names(tokens, values, english())
    parses = list(parser.parse(tokens, names, values, english(), best))
    match notation:
        case "text":
            click.echo("\n\n".join(_text(p, tokens, n, len(parses)) for n, p in enumerate(parses)))
        case "json":
            record = {
                "sentence": sentence,
                "tokens": [token.text for token in tokens],
                "parses": [parse_json(found, tokens) for found in parses],
            }
            click.echo(json.dumps(record, ensure_ascii=False))
        case "dot":
            from graphqa.notation.dot import graph_dot

            click.echo("\n".join(graph_dot(ungrounded_graph(found.formula)) for found in parses))
        case _:
            write = formula_fol if notation == "fol" else formula_drs
            click.echo("\n".join(write(found.formula) for found in parses))


def _text(found: parser.Parse, tokens: Sequence[Token], rank: int, total: int) -> str:
    sections = {
        "Derivation": derivation_text(found, tokens),
        "Logical form": formula_text(found.formula, WIDTH),
        "Ungrounded graph": graph_text(ungrounded_graph(found.formula)),
    }
    parts = [
        f"{click.style(title, bold=True)}\n{textwrap.indent(text, '  ')}"
        for title, text in sections.items()
    ]
    if total > 1:
        heading = f"Parse {rank + 1} of {total}, cost {found.cost:.2f}"
        parts.insert(0, click.style(heading, bold=True, underline=True))
    return "\n\n".join(parts)
