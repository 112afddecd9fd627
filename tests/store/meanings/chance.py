"""Random small graphs, and random queries that are steered towards having answers."""

from dataclasses import replace

import numpy as np

from graphqa.graphs.query import (
    Among,
    AnyOf,
    Arithmetic,
    Ask,
    Best,
    Compare,
    Function,
    IsA,
    Matches,
    Measure,
    Not,
    Order,
    Related,
    Scale,
    Select,
)
from graphqa.store.interface import Kind
from graphqa.store.shapes import scale_of

THINGS = [":a", ":b", ":c", ":d", ":e", "<http://example.org/m.0f.g>"]
UNSPELLABLE = "<http://example.org/100%>"
LINKS = [":knows", ":owns", ":near"]
CLASSES = [":Person", ":Place", ":Town"]
INTEGERS = ["0", "1", "2", "3", "-4", "10"]
DECIMALS = ["1.0", "2.5", "0.1", "0.2", "0.3"]
DOUBLES = ["1e0", "2.5e0", "1e3", '"0.5"^^xsd:float']
NUMERALS = ['"2"', '"10"', '"007"', '"+3"', '"2.50"']
DATES = [
    *('"1997"^^xsd:gYear', '"1997-05"^^xsd:gYearMonth', '"1997-05-03"^^xsd:date', '"1998-01-01"'),
    *('"1998-01-01T10:00:00"^^xsd:dateTime', '"1998-01-01 09:00"', '"2001-02-03"^^xsd:date'),
]
TEXTS = ['"Ada"', '"ada b"', '"Éa"@fr', '"n/a"', '""', r'"say \"a\"\n\\u0022"']
ODDITIES = [
    *("true", '"12"@en', '"5"^^:unit', '"many"^^xsd:integer', '"1997-05-03"@en', ":a"),
    *('"NaN"^^xsd:double', '"INF"^^xsd:double', '"5"^^xsd:int', '"2020-13-45"^^xsd:date'),
]
POOLS = [INTEGERS, INTEGERS, DECIMALS, DOUBLES, NUMERALS, DATES, TEXTS, ODDITIES]
STANDARDS = {
    Scale.NUMBER: [0, 1, 2, 2.5, 3, -1, 0.25, 10],
    Scale.DATE: ["1997", "1997-05-03", "1998", "1998-01-01T", "2002"],
    Scale.TEXT: ["", "2", "Ada", "b"],
}


def random_graph(random):
    """Turtle for a few things with links, values, classes, mediators and some axioms."""
    pick = random.choice
    things = THINGS + [UNSPELLABLE] * (random.random() < 0.15)
    links = LINKS + ["<http://example.org/5%>"] * (random.random() < 0.1)
    classes = CLASSES + ["<http://example.org/Top1%>"] * (random.random() < 0.1)
    facts = [(pick(things), pick(links), pick(things)) for _ in range(random.randint(5, 16))]
    facts += [(thing, "a", pick(classes)) for thing in things * 2 if random.random() < 0.4]
    facts += [(pick(things), "a", "owl:Thing")] * (random.random() < 0.2)
    facts += [(thing, "rdfs:label", pick(TEXTS[:3])) for thing in things if random.random() < 0.5]
    mediators = [f"_:m{number}" for number in range(random.randint(0, 3))]
    for mediator in mediators:
        facts += [(pick(things), ":deal", mediator), (mediator, ":code", f'"{mediator[2:]}"')]
        facts += [(mediator, pick(links), pick(things)) for _ in range(2)]
    for attribute, usual in ((":size", INTEGERS), (":born", DATES)):
        pools = random.sample(POOLS, pick([0, 0, 1, 2, 3])) + [usual] * (random.random() < 0.8)
        for thing in things + mediators:
            facts += [
                (thing, attribute, pick(pick(pools or POOLS))) for _ in range(pick([0, 1, 1, 2]))
            ]
    if random.random() < 0.15:
        facts.append((pick(things), ":crew", f"({' '.join(random.choices(things, k=3))} 2)"))
    axioms = [
        (pick(links), "rdfs:subPropertyOf", pick(links)),
        (pick(links), "owl:inverseOf", pick(links)),
        (pick(links), "a", "owl:SymmetricProperty"),
        (pick(LINKS), "a", "owl:TransitiveProperty"),
        (pick(classes), "rdfs:subClassOf", pick(classes)),
        (pick(classes), "owl:equivalentClass", pick(classes)),
        (pick([*links, ":size"]), "rdfs:domain", pick(classes)),
        (pick([*links, ":size"]), "rdfs:range", pick(classes)),
        (":born", "rdfs:subPropertyOf", ":size"),
    ]
    facts += random.sample(axioms, pick([0, 0, 1, 2, 4]))
    if random.random() < 0.15:
        same = [*things, ":Elsewhere"]
        facts += [(pick(same), "owl:sameAs", pick(same)) for _ in range(random.randint(1, 3))]
    return "\n".join(f"{subject} {verb} {end} ." for subject, verb, end in facts)


class Queries:
    """Most conditions are chosen to be true of some `witness`, or nearly all results are empty."""

    def __init__(self, random, index):
        self.random = random
        self.index = index
        self.terms = np.flatnonzero(index.degrees).tolist()
        self.things = [term for term in self.terms if term >= index.literals]

    def query(self, depth=2):
        witness, kind = self.witness(), self.random.random()
        if kind < 0.1:
            return Ask(self.listable(witness, depth))
        if kind < 0.5:
            return Select(self.listable(witness, depth), order=self.order(witness))
        width = self.random.choice([1, 1, 2, 3])
        if kind < 0.65:
            return Select(None, tuple(self.column(None, depth - 1) for _ in range(width)))
        columns = [Measure()] * self.chance(0.5)
        columns += [self.column(witness, depth - 1) for _ in range(width)]
        if isinstance(columns[-1], Measure) and columns[-1].link is not None and self.chance(0.2):
            columns.append(replace(columns[-1], function=self.random.choice(list(Function))))
        order = self.order(witness)
        if isinstance(columns[-1], Measure) and self.chance(0.2):
            order = Order(columns[-1], self.chance(0.5))
        return Select(self.listable(witness, depth - 1), tuple(columns), order)

    def chance(self, probability):
        return self.random.random() < probability

    def witness(self):
        return self.random.choice(self.things if self.chance(0.85) else self.terms)

    def order(self, witness):
        return Order(self.measure(witness, 0), self.chance(0.5)) if self.chance(0.3) else None

    def column(self, witness, depth):
        if self.chance(0.15):
            sides = [self.measure(witness, depth, Scale.NUMBER) for _ in range(2)]
            return Arithmetic(self.random.choice("-/"), *sides)
        return self.measure(witness, depth)

    def walk(self, term, length, towards_values=False):
        """A path from a term, and the terms along it."""
        path, trail = [], [term]
        for place in range(length):
            exits = self.index.exit_steps[self.index.exits(np.array([trail[-1]]))[1]].tolist()
            valued = [
                s for s in exits if self.index.neighbours(trail[-1], s)[0] < self.index.literals
            ]
            if place == length - 1 and towards_values and valued:
                exits = valued
            if not exits or self.chance(0.05):
                exits = range(len(self.index.steps.keys))
            path.append(self.random.choice(exits))
            ends = self.index.neighbours(trail[-1], path[-1]).tolist()
            trail.append(self.random.choice(ends or self.terms))
        return tuple(path), trail

    def listable(self, witness, depth):
        node = (self.generator(witness, depth),)
        for _ in range(self.random.choice([0, 1, 1, 2]) if depth >= 0 else 0):
            best = depth > 0 and self.chance(0.25)
            node += (self.best(witness, depth) if best else self.condition(witness, depth),)
        return node

    def node(self, witness, depth):
        if self.chance(0.5):
            return self.listable(witness, depth)
        size = self.random.choice([0, 1, 1, 2]) if depth >= 0 else 0
        return tuple(self.condition(witness, depth) for _ in range(size))

    def generator(self, witness, depth):
        kind = self.random.random()
        categories = self.index.categories(np.array([witness])).tolist()
        if kind < 0.25 and categories:
            return IsA(self.random.choice(categories))
        if kind < 0.5:
            others = self.random.sample(
                self.terms, min(self.random.choice([0, 0, 2, 5]), len(self.terms))
            )
            return Among((witness, *others) if self.chance(0.97) else ())
        if kind < 0.6 and depth > 0:
            return AnyOf(
                (self.listable(witness, depth - 1), self.listable(self.witness(), depth - 1))
            )
        path, trail = self.walk(witness, self.random.choice([1, 1, 1, 2, 2, 3]))
        other = self.node(trail[-1], depth - 1) if depth >= 0 and self.chance(0.7) else ()
        via = self.node(trail[1], depth - 1) if depth >= 0 and path[1:] and self.chance(0.4) else ()
        return Related(path, other, via)

    def condition(self, witness, depth):
        kind = self.random.random()
        if witness < self.index.literals and kind < 0.4:
            text = self.index.texts(np.array([witness]))[0].upper()
            place = self.random.choice(["contains", "starts", "ends"])
            return Matches(place, self.random.choice([text, text[:1], text[-6:]]))
        if kind < 0.02:
            return Matches("contains", "a")
        if kind < 0.2:
            return Not(self.node(self.witness(), depth - 1))
        if kind < 0.3:
            return AnyOf((self.node(witness, depth - 1), self.node(self.witness(), depth - 1)))
        return self.compare(witness, depth) if kind < 0.65 else self.generator(witness, depth)

    def compare(self, witness, depth):
        measure = self.measure(witness, depth - 1)
        scale = scale_of(measure)
        operator = self.random.choice(["<", "<=", "=", "!=", ">=", ">"])
        standard, upper = (self.random.choice(STANDARDS[scale]) for _ in range(2))
        if depth > 0 and self.chance(0.3):
            standard = self.measure(witness if self.chance(0.2) else None, depth - 1, scale)
        return Compare(measure, operator, standard, upper if self.chance(0.15) else None)

    def best(self, witness, depth):
        count, place = self.random.choice([(1, 1), (1, 1), (2, 1), (3, 1), (1, 2), (1, 3)])
        return Best(self.measure(witness, depth - 1), self.chance(0.5), count, place)

    def measure(self, witness, depth, scale=None):
        """A measure of a row like `witness`, or of the whole graph if that is None."""
        if witness is None or self.chance(0.03):
            thing = self.witness()
            link, things = None, self.listable(thing, depth - 1)
        else:
            link, trail = self.walk(witness, self.random.choice([0, 0, 0, 1, 1, 2]))
            thing = trail[-1]
            things = self.node(thing, depth - 1) if depth >= 0 and self.chance(0.3) else ()
        length = self.random.choice(
            [0, 0, 0, 2] if thing < self.index.literals else [1] * 7 + [0, 2]
        )
        attribute, trail = self.walk(thing, length, towards_values=True)
        if scale is None:
            natural = {Kind.NUMBER: Scale.NUMBER, Kind.DATE: Scale.DATE}
            scale = natural.get(self.index.kinds[trail[-1]], Scale.TEXT)
            scale = self.random.choice(list(Scale)) if self.chance(0.15) else scale
        functions = [Function.VALUE] * 3 + [Function.MINIMUM, Function.MAXIMUM]
        if scale is Scale.NUMBER:
            functions += [Function.COUNT, Function.COUNT, Function.SUM, Function.AVERAGE]
        return Measure(self.random.choice(functions), attribute, link, things, scale)
