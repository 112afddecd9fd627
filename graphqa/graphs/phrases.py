"""An ungrounded graph hung from its targets as trees, the shape in which search walks it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphqa.ccg.logic import Scope, Word
from graphqa.graphs.ungrounded import Mark, UngroundedGraph, Vertex

AGGREGATES = ("count", "sum", "average", "minimum", "maximum")
RANKS = ("most", "least")
_GRANDPARENTS = frozenset(
    "grand" + kin for kin in ("mother", "father", "parent", "son", "daughter", "child", "ma", "pa")
)


class Link(NamedTuple):
    """An edge from a phrase down to `child`, or with `operator` a comparison with it."""

    child: Phrase
    words: tuple[Word, ...] = ()
    near: str = ""
    """The role of the phrase above in the event."""
    far: str = ""
    """The role of the child."""
    operator: str = ""
    negated: bool = False
    either: int = 0
    """Links that share a number here are joined by "or"."""


class Phrase(NamedTuple):
    """A node, with all that hangs from it."""

    name: Word | None = None
    value: Word | None = None
    nouns: tuple[Word, ...] = ()
    adjectives: tuple[Word, ...] = ()
    marks: tuple[Mark, ...] = ()
    links: tuple[Link, ...] = ()
    choices: tuple[Phrase, ...] = ()
    """The names or values of "Peru or Chile", or of "Peru and Chile" under the mark "and"."""

    def mark(self, *kinds: str) -> Mark | None:
        for mark in self.marks:
            if mark.kind in kinds:
                return mark
        return None

    def unmarked(self, *kinds: str) -> Phrase:
        return self._replace(marks=tuple([m for m in self.marks if m.kind not in kinds]))

    def walk(self) -> Iterator[Phrase]:
        yield self
        for below in (*self.choices, *(link.child for link in self.links)):
            yield from below.walk()


class Request(NamedTuple):
    """What a sentence asks: columns of answers or, if `polar`, whether its one column exists."""

    columns: tuple[Phrase, ...]
    polar: bool = False
    key: Phrase | None = None
    """What the answers are grouped by."""
    order: Phrase | None = None
    marks: tuple[Mark, ...] = ()
    """Operators on the whole request, such as "descending"."""


def request_of(graph: UngroundedGraph) -> Request:
    """Hang a graph from its targets; one that has none is a yes/no question about its subject."""
    tree = _Trees(graph)
    nodes = {n: vertex for n, vertex in graph.vertices.items() if not vertex.arguments}
    targets = [n for n, vertex in nodes.items() if vertex.has("target")]
    polar = not targets
    if polar:
        targets = [n for n, v in nodes.items() if v.name or v.types][:1]
        if targets and targets[0] in (ties := {t.other: t.node for t in graph.ties}):
            targets = [ties[targets[0]]]
    orders = [n for n, vertex in nodes.items() if vertex.has("order")]
    order = tree.hang(orders[0], frozenset()) if orders else None
    columns = [column for target in targets for column in tree.columns(target, polar)]
    for at in reversed(range(len(columns) - 1)):  # "The minimum and maximum age" elides a noun.
        if columns[at].mark(*AGGREGATES[1:]) and not (columns[at].nouns or columns[at].links):
            columns[at] = columns[at + 1]._replace(marks=columns[at].marks)
    for node, vertex in nodes.items():
        if columns and vertex.has("among"):  # "Which is older, A or B?"
            rivals = tree.hang(node, frozenset()).links
            columns[0] = columns[0]._replace(links=(*rivals, *columns[0].links))
    keys = [p for column in columns for p in column.walk() if p.mark("each")]
    keys += [tree.hang(n, frozenset()) for n, v in nodes.items() if v.has("each") and not keys]
    loose = [mark for n, v in nodes.items() if n not in tree.seen for mark in v.marks]
    return Request(tuple(columns), polar, keys[0] if keys else None, order, tuple(loose))


def flatten(request: Request, names: Iterable[Word]) -> Request:
    """Tie every name, value and operator straight to the target, whatever the parse said."""
    root = request.columns[0] if request.columns else Phrase()
    phrases = [phrase for column in request.columns for phrase in column.walk()]
    links = [link for phrase in phrases for link in phrase.links]
    denied = [p.name for link in links if link.negated for p in link.child.walk() if p.name]
    subject = root.name if request.polar else None
    flat = [
        _flat_link(name, root)._replace(negated=any(overlap(name, d) for d in denied))
        for name in names
        if not (subject and overlap(name, subject))
    ]
    for link in links:
        child = link.child
        kept = tuple(below for below in child.links if below.operator)
        valued = child.value or (child.choices and child.choices[0].value)
        if (valued and not link.operator) or kept or child.mark(*RANKS):
            flat.append(link._replace(child=child._replace(links=kept, name=None)))
    flat += [link for link in root.links if link.operator]
    column = root._replace(name=subject, links=tuple(flat), choices=())
    return Request((column,), request.polar, marks=request.marks)


def _flat_link(name: Word, root: Phrase) -> Link:
    """A name that shares a verb with the target keeps it, and which of the two is its subject."""
    for link in root.links:
        verbs = [word for word in link.words if word.lemma not in (link.near, link.far)]
        subject = "arg1" in (link.near, link.far)
        if verbs and subject and link.child.name and overlap(name, link.child.name):
            near = "arg1" if link.near == "arg1" else "done"
            return Link(Phrase(name=name), link.words, near, "flat")
    return Link(Phrase(name=name), far="flat")


def overlap(one: Word, other: Word) -> bool:
    return one.start < other.end and other.start < one.end


class _Trees:
    def __init__(self, graph: UngroundedGraph) -> None:
        self._graph = graph
        self.seen: set[int] = set()
        self._events: dict[int, list[int]] = {}
        for event, vertex in graph.vertices.items():
            for node in dict.fromkeys(argument.node for argument in vertex.arguments):
                self._events.setdefault(node, []).append(event)

    def columns(self, target: int, polar: bool) -> list[Phrase]:
        """A coordinated target is several columns, and so is one with several aggregates."""
        members = self._members(target)
        if members and not polar:
            shared = self.hang(target, frozenset(members))
            found = [column for member in members for column in self.columns(member, polar)]
            if not shared.mark("count"):
                return [_share(column, shared, n == 0) for n, column in enumerate(found)]
        phrase = self.hang(target, frozenset())
        if phrase.name and not polar:
            link = Link(Phrase(name=phrase.name), near="arg1", far="same")
            phrase = phrase._replace(name=None, links=(link, *phrase.links))
        marks = [mark for mark in phrase.marks if mark.kind in AGGREGATES[1:]]
        if len(marks) < 2:
            return [phrase] if polar else _hoisted(phrase)
        plain = phrase.unmarked(*AGGREGATES)
        return [
            plain._replace(marks=(*plain.marks, mark))
            for mark in sorted(marks, key=lambda m: m.word)
        ]

    def hang(self, node: int, above: frozenset[int]) -> Phrase:
        self.seen.add(node)
        vertex = self._graph.vertices[node]
        above |= {node}
        nouns, adjectives, marks = list(vertex.types), list(vertex.modifiers), list(vertex.marks)
        links: list[Link] = []
        for member in self._members(node):
            if member not in above:
                part = self.hang(member, above)
                nouns += part.nouns
                marks += [Mark("several", noun) for noun in part.nouns[:1]]
                adjectives += part.adjectives
                links += part.links
                if part.name:
                    links.append(Link(Phrase(name=part.name), far="same"))
        for number in self._events.get(node, ()):
            if number not in above:
                event = self._graph.vertices[number]
                links += self._links(node, event, above | {number})
                marks += event.marks
                adjectives += [event.verb] if event.verb and event.marks else []
        for tie in self._graph.ties:
            other = tie.other if tie.node == node else tie.node if tie.other == node else node
            if other in above or tie.operator == "member":
                continue
            child, place = self.hang(other, above), _placed(tie.scope, vertex.scope)
            if tie.word is None:
                links.append(Link(child, (), "", "same", "", *place))
            else:
                operator = tie.operator if tie.node == node else _turned(tie.operator)
                links.append(Link(child, (tie.word,), "", "", operator, *place))
        tied = _coordinate(links)
        if tied and (kin := [noun for noun in nouns if noun.lemma in _GRANDPARENTS]):
            between = Phrase(nouns=(kin[0],), marks=(Mark("between", kin[0]),), links=tied)
            tied = (Link(between, near="arg1", far="of"),)
        words = tuple(sorted(nouns)), tuple(sorted(adjectives))
        return Phrase(vertex.name, vertex.value, *words, tuple(sorted(marks)), tied)

    def _members(self, node: int) -> list[int]:
        return [t.other for t in self._graph.ties if t.operator == "member" and t.node == node]

    def _links(self, node: int, event: Vertex, above: frozenset[int]) -> list[Link]:
        own = next(argument for argument in event.arguments if argument.node == node)
        shared = [word for word in (event.verb, own.word, *event.modifiers) if word]
        home = self._graph.vertices[node].scope
        links = []
        for other in event.arguments:
            if other.node in above:
                continue
            child = self.hang(other.node, above)
            words = tuple(sorted([*shared, other.word] if other.word else shared))
            place = _placed(max(other.scope, own.scope, key=len), home)
            links.append(Link(child, words, own.role, other.role, "", *place))
        solid = [link for link in links if link.child.unmarked("pronoun") != Phrase()]
        if solid or not event.verb:
            return solid
        return [Link(Phrase(), tuple(shared), own.role, "", "", *_placed(own.scope, home))]


def _placed(scope: Scope, home: Scope) -> tuple[bool, int]:
    """Whether a link is negated, and its disjunction, seen from the scope of the phrase above."""
    inner = scope[len(home) :]
    negations = [branch.operator for branch in inner].count("not")
    either = next((branch.number for branch in inner if branch.operator == "or"), 0)
    return negations % 2 == 1, either


def _turned(operator: str) -> str:
    return operator.translate(str.maketrans("<>", "><"))


def _hoisted(phrase: Phrase) -> list[Phrase]:
    """In "the names of singers and their ages", the ages are a column: no name is of both."""
    links: dict[object, Link] = {}
    columns: list[Phrase] = []
    phrase = _without_owned(phrase, columns)
    for link in phrase.links:
        first = links.setdefault(link.words if link.far in ("of", "for") else link, link)
        if first is not link and link.child.nouns and first.child.nouns and not link.either:
            columns.append(
                link.child._replace(marks=(*link.child.marks, Mark("target", link.child.nouns[0])))
            )
        else:
            links[link] = link
    return [phrase._replace(links=tuple(dict.fromkeys(links.values()))), *columns]


def _without_owned(phrase: Phrase, columns: list[Phrase]) -> Phrase:
    """In "countries in Asia with their capitals", what is "theirs" is a column, however deep."""
    kept = []
    for link in phrase.links:
        child = link.child
        repeated = sum(other[1:4] == link[1:4] for other in phrase.links) > 1
        joined = link.far == "with" or repeated
        owned = child.mark("owned") or (link.far == "with" and child.mark("several"))
        if (
            owned
            and joined
            and not (child.links or child.name or child.value or child.mark(*RANKS))
        ):
            nouns = [(noun,) for noun in child.nouns] if child.mark("several") else [child.nouns]
            columns += [
                child._replace(nouns=n, marks=(*child.marks, Mark("target", owned.word)))
                for n in nouns
            ]
        else:
            kept.append(link._replace(child=_without_owned(child, columns)))
    return phrase._replace(links=tuple(kept))


def _share(column: Phrase, shared: Phrase, first: bool) -> Phrase:
    """In "the average age and height of singers", each column has the links and the operators."""
    own = column.mark(*AGGREGATES)
    marks = [m for m in shared.marks if m.kind not in AGGREGATES or (first and not own)]
    return column._replace(
        nouns=(*shared.nouns, *column.nouns),
        adjectives=(*shared.adjectives, *column.adjectives) if first else column.adjectives,
        marks=(*column.marks, *marks),
        links=(*column.links, *shared.links),
    )


def _coordinate(links: list[Link]) -> tuple[Link, ...]:
    """Make one link of several that come from the same words and end in names or values."""
    groups: dict[object, list[Link]] = {}
    for link in dict.fromkeys(links):
        plain = (link.child.name or link.child.value) and not link.operator
        repeated = link.words or link.either or link.far == "same"
        groups.setdefault(link[1:] if plain and repeated else link, []).append(link)
    joined = []
    for first, *others in groups.values():
        if not others:
            joined.append(first)
            continue
        marks = () if first.either or first.negated else (Mark("and", Word(0, 0, "and")),)
        ranks = [mark for link in (first, *others) if (mark := link.child.mark(*RANKS))]
        choices = tuple(link.child.unmarked(*RANKS) for link in (first, *others))
        child = Phrase(marks=(*marks, *ranks[:1]), choices=choices)
        joined.append(first._replace(child=child, either=0))
    return tuple(joined)
