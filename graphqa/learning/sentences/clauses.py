"""The clauses that a sentence asserts, read from its ungrounded graph."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphqa.ccg.lattice import as_typed
from graphqa.ccg.lexicon import Lexicon
from graphqa.ccg.logic import Word
from graphqa.ccg.names import guess_names
from graphqa.ccg.parser import parse
from graphqa.graphs.ungrounded import UngroundedGraph, Vertex, ungrounded_graph
from graphqa.grounding.word_kinds import NEGATIONS
from graphqa.language.forms import known_forms, lemma
from graphqa.language.tokens import Token
from graphqa.language.values import Span, Value

BE = "be"
"""The word of a clause that has neither verb nor noun: "Ann is from Peru"."""
CALLED = "a"
"""The role of what something is said to be: "Ann is a writer"."""
_LONGEST = 30
"""Tokens parsed at once, as parsing takes cubic time."""
_JOINTS = ({";", ":", "—"}, {"but", "while", "whereas", "because", "although"}, {","}, {"and"})
_CONDITIONS = frozenset(["if", "unless", "whether", "suppose", "imagine", "?"])
_HEDGES = frozenset(
    """may might could would should will shall must can 'll perhaps maybe possibly probably
    allegedly reportedly supposedly almost want plan hope expect intend try fail refuse deny propose
    wish seek consider doubt rumour rumor claim threaten""".split()  # noqa: SIM905
)
"""Words after which nothing is asserted."""
_FINITE = ("past", "present")
_LINKED = -4.0


class Part(NamedTuple):
    """An argument of a clause: a name, a value, or else the noun of its phrase."""

    role: str
    span: Span
    text: str
    noun: str = ""
    """What the sentence calls it."""
    unique: bool = False


class Clause(NamedTuple):
    word: str
    """A verb's lemma, a noun's after "=", or `BE`."""
    said: str
    """That word as it was written."""
    parts: tuple[Part, ...]
    asserted: bool = True


def pieces(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """A sentence, cut near the middle at its strongest joints until each piece is short.

    It is also cut where ", and" begins a second statement about a name.
    """
    stack = [tokens]
    commas = [at for at, token in enumerate(tokens[:-5]) if token.word == ","]
    if (
        commas
        and tokens[commas[0] + 1].word in ("and", "but")
        and tokens[commas[0] + 2].text.istitle()
    ):
        stack = [tokens[commas[0] + 2 :], tokens[: commas[0]]]
    while stack:
        piece = stack.pop()
        joints = (
            [at for at, token in enumerate(piece[1:-1], 1) if token.word in words]
            for words in (_JOINTS if len(piece) > _LONGEST else _JOINTS[:1])
        )
        if places := next(filter(None, joints), None):
            cut = min(places, key=lambda at: abs(2 * at - len(piece)))
            stack += [piece[cut + 1 :], piece[:cut]]
        elif len(piece) <= _LONGEST:
            yield piece


def is_conditional(tokens: Sequence[Token]) -> bool:
    """Whether a whole sentence is a supposition or a question."""
    return any(token.word in _CONDITIONS for token in tokens)


def read_clauses(
    tokens: Sequence[Token], linked: Sequence[Span], values: Sequence[Value], lexicon: Lexicon
) -> list[Clause]:
    """The clauses of the best parse, or of the fragments that parse."""
    inside = {at for span in linked for at in range(*span)}
    values = [value for value in values if inside.isdisjoint(range(value.start, value.end))]
    names = {
        span: cost
        for span, cost in guess_names(tokens, values, lexicon).items()
        if cost < -1 and inside.isdisjoint(range(*span))
    }
    names |= {(start, end): _LINKED * (end - start) for start, end in linked}
    inside |= {at for value in values for at in range(value.start, value.end)}
    graph = ungrounded_graph(next(parse(tokens, names, values, lexicon, 1)).formula)
    negation_read = any(a.scope for event in graph.vertices.values() for a in event.arguments)
    doubts = _HEDGES if negation_read else _HEDGES | NEGATIONS
    words = ((at, token.word) for at, token in enumerate(tokens) if at not in inside)
    doubted = next((at for at, word in words if {word, lemma(word)} & doubts), len(tokens))
    return [
        clause._replace(
            asserted=clause.asserted and max(p.span[1] for p in clause.parts) <= doubted
        )
        for clause in _Reader(tokens, graph).clauses()
        if len(clause.parts) > 1
    ]


class _Reader:
    def __init__(self, tokens: Sequence[Token], graph: UngroundedGraph) -> None:
        self._tokens, self._vertices, self._ties = tokens, graph.vertices, graph.ties
        self._titled = {
            first.node: name
            for first, *others in (v.arguments for v in graph.vertices.values() if v.arguments)
            for other in others
            if other.role == "mod"
            and (name := graph.vertices[other.node].name)
            and any(noun.end == name.start for noun in graph.vertices[first.node].types)
        }
        """The names in phrases such as "the film Jaws"."""

    def clauses(self) -> Iterator[Clause]:
        for node, vertex in self._vertices.items():
            if vertex.arguments:
                yield self._event(vertex)
            elif vertex.name and not vertex.scope:
                subject = self._part("arg1", node)
                for noun in self._nouns(node):
                    called = Part(CALLED, noun[:2], noun.lemma)
                    yield Clause(BE, "is", (*subject, called))

    def _event(self, event: Vertex) -> Clause:
        parts = [
            part
            for argument in event.arguments
            for node in (argument.node, *self._tied(argument.node, "same"))
            for part in self._part(argument.role, node)
        ]
        asserted = not any(argument.scope for argument in event.arguments)
        if verb := event.verb:
            if all(part.role != "arg1" for part in parts):
                parts = [p._replace(role="arg1") if self._does(p, verb) else p for p in parts]
            return Clause(verb.lemma, self._text(verb[:2]), tuple(parts), asserted)
        nouns = self._nouns(event.arguments[0].node)
        if not nouns or not parts:
            return Clause(BE, "is", tuple(parts), asserted)
        noun = min(nouns, key=lambda noun: abs(noun.start - parts[-1].span[0]))
        return Clause(f"={noun.lemma}", noun.lemma, tuple(parts), asserted)

    def _does(self, part: Part, verb: Word) -> bool:
        """Whether a part is the subject of an active verb, though parsed as a passive's object."""
        finite = not known_forms(self._tokens[verb.start].word).keys().isdisjoint(_FINITE)
        return finite and part.role == "arg2" and part.span[1] == verb.start

    def _part(self, role: str, node: int) -> list[Part]:
        vertex = self._vertices[node]
        noun = vertex.types[-1].lemma if vertex.types else ""
        word = (
            vertex.name or self._titled.get(node) or vertex.value or max(vertex.types, default=None)
        )
        if word is None:
            return []
        unique = bool(noun) and vertex.has("unique")
        return [Part(role, word[:2], self._text(word[:2]), noun, unique)]

    def _nouns(self, node: int) -> list[Word]:
        members = (node, *self._tied(node, "member"))
        return [noun for member in members for noun in self._vertices[member].types]

    def _tied(self, node: int, operator: str) -> list[int]:
        return [
            t.other for t in self._ties if (t.operator, t.node, t.scope) == (operator, node, ())
        ]

    def _text(self, span: Span) -> str:
        return as_typed(self._tokens[slice(*span)])
