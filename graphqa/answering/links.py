"""Words and the terms that they stand for: pinned by the caller, or found by the search."""

from collections.abc import Iterator, Mapping, Sequence

from graphqa.answering.result import Link, answer_of, name_of
from graphqa.errors import InputError
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.lookups import Match
from graphqa.grounding.mentions import Mention
from graphqa.grounding.weights import Evidence
from graphqa.language.tokens import Token, tokenize
from graphqa.language.values import Span
from graphqa.store.interface import Entity, Store
from graphqa.store.local import term_of

_CERTAIN = 3.0
"""The score of a mention that is given, above that of nearly any that is found."""


def given_mention(span: Span, terms: Sequence[int], name: str) -> Mention:
    """A mention that the caller is sure of."""
    return Mention(span, tuple(sorted(terms)), name, Match.EXACT, False, _CERTAIN, Evidence((), ()))


def occurrences(words: str, text: str) -> list[Span]:
    """Where the words stand in a text, whatever their case and accents."""
    wanted, found = ([token.word for token in tokenize(part)] for part in (words, text))
    spans = ((at, at + len(wanted)) for at in range(len(found)) if wanted)
    return [(start, end) for start, end in spans if found[start:end] == wanted]


def pinned(store: Store, text: str, pins: Mapping[str, str]) -> Iterator[Mention]:
    """A mention for each place where pinned words stand."""
    for words, iri in pins.items():
        if not (isinstance(words, str) and isinstance(iri, str)):
            raise InputError(f"A pin is words and an IRI, both text, not {words!r} and {iri!r}.")
        term, spans = term_of(store, well_formed(iri)), occurrences(words, text)
        if term is None:
            raise InputError(
                f'"{words}" is pinned to {iri}, which is not in this graph. Give the IRI in full.'
            )
        if not spans:
            raise InputError(f'"{words}" is pinned, but is not in the question. Pin whole words.')
        yield from (given_mention(span, [term], words.lower()) for span in spans)


def well_formed(text: str) -> str:
    """Text without the stray surrogates that undecodable arguments leave."""
    return text.encode(errors="replace").decode()


def span_text(text: str, tokens: Sequence[Token], span: Span) -> str:
    return text[tokens[span[0]].start : tokens[span[1] - 1].end]


def used_mentions(reading: Reading) -> list[Mention]:
    """The mentions behind a reading, each once, from left to right."""
    distinct = {(mention.span, mention.terms): mention for mention in reading.support.mentions}
    return [distinct[key] for key in sorted(distinct)]


def uses(reading: Reading, mentions: Sequence[Mention]) -> bool:
    """Whether a reading leaves none of the mentions out."""
    used = {mention.span for mention in reading.support.mentions}
    return all(mention.span in used for mention in mentions)


def links_of(text: str, analysis: Analysis, reading: Reading) -> list[Link]:
    """A link for each term of each mention that a reading uses."""
    links: list[Link] = []
    for mention in used_mentions(reading):
        words, corrected = span_text(text, analysis.tokens, mention.span), mention.corrected
        for cell in analysis.scene.store.cells(mention.terms):
            if isinstance(cell, Entity):
                links.append(Link(text=words, iri=cell.iri, label=cell.label, corrected=corrected))
            else:
                links.append(Link(text=words, value=answer_of(cell), corrected=corrected))
    return links


def corrections(links: Sequence[Link]) -> list[str]:
    """A note for each misspelt name."""
    meant = {link["text"]: name_of(link.get("value", link)) for link in links if link["corrected"]}
    return [f'Took "{typed}" to mean "{name}".' for typed, name in meant.items()]
