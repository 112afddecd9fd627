"""Nodes and measures as English noun phrases."""

from __future__ import annotations

from collections.abc import Sequence

from graphqa.answering.english import (
    Clause,
    Form,
    enclosed,
    indefinite,
    modifiers,
    ordinal,
    pluralise,
    series,
    singularise,
)
from graphqa.answering.scaffolding import essentials, unfolded, without_owners
from graphqa.answering.steps import (
    Description,
    class_noun,
    end_noun,
    link_clause,
    path_noun,
    sort_noun,
    stated,
    worded,
)
from graphqa.answering.terms import bound_text, names_text
from graphqa.graphs.query import (
    Among,
    AnyOf,
    Best,
    Compare,
    Condition,
    Function,
    IsA,
    Matches,
    Measure,
    Node,
    Not,
    Path,
    Related,
    Scale,
    reverse,
)
from graphqa.store.interface import Known, Store
from graphqa.store.shapes import listable, scale_of

_IT = Among(())
"""Stands for the row that a measure is taken of."""
_FUNCTIONS = {function: f"{function} " for function in Function}
_FUNCTIONS |= {Function.VALUE: "", Function.SUM: "total "}
_EXTREMES = {Scale.DATE: ("earliest", "latest"), Scale.TEXT: ("first", "last")}
_PLACES = {"contains": "contain", "starts": "start with", "ends": "end with"}
_COUNT = "number of"


class Describer:
    """Says the parts of one query."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: Known = {}

    def describe(self, node: Node, implied: Sequence[Path] = (), amount: str = "") -> Description:
        """The terms of a node. An `amount` such as "the most" takes the place of any article."""
        parts = list(essentials(without_owners(self._store, node, self._known), implied))
        rank = next((part for part in parts if isinstance(part, Best)), None)
        cut = parts.index(rank) + 1 if rank else len(parts)
        parts, later = parts[:cut], parts[cut:]
        head = self._head(node, parts, rank, amount)
        clauses = [self.clause(part, head.plural) for part in parts]
        text = " ".join([head.text, *modifiers(clauses, head.plural)])
        if later:
            text += f" (if {'they' if head.plural else 'it'} {self.predicate(later, head.plural)})"
        return Description(text, head.plural, head.open or bool(clauses))

    def predicate(self, parts: Sequence[Condition], plural: bool) -> str:
        """Conditions as what a subject is or does."""
        clauses = [self.clause(part, plural) for part in parts]
        return " and ".join(enclosed(clauses, [clause.predicate(plural) for clause in clauses]))

    def clause(self, part: Condition, plural: bool) -> Clause:
        match part:
            case Among(terms):
                return Clause("be", names_text(self._store, terms), Form.NOUN)
            case IsA(category):
                noun = class_noun(self._store, category)
                return Clause("be", pluralise(noun) if plural else indefinite(noun), Form.NOUN)
            case Related():
                return self._related(unfolded(part))
            case Matches(place, text):
                return Clause(_PLACES[place], f'"{" ".join(text.split())}"')
            case Not(node):
                return self._negated(essentials(node), plural)
            case AnyOf(nodes):
                return self._either(nodes, plural)
            case Compare():
                return self._compared(part)
        return self._ranked(part)

    def quantity(self, measure: Measure) -> str:
        """A measure, without an article: "population", "number of rivers that traverse it"."""
        link, things = measure.link, measure.things
        if measure.function is Function.COUNT and link and link[1:]:
            return self._counted(measure, _COUNT).rest
        if link:
            things = (*things, Related(reverse(link), (_IT,)))
        if measure.function is Function.COUNT:
            return self.describe(things, amount=_COUNT).text
        if link == () or measure.attribute:
            text = _applied(measure.function, path_noun(self._store, measure.attribute))
        else:
            text = _FUNCTIONS[measure.function].strip() or "value"
        if link != ():
            return f"{text} of {self.describe(things, [measure.attribute]).text}"
        return f"{text} (if it {self.predicate(things, False)})" if things else text

    def noun(self, node: Node) -> str:
        """What one of a node's terms is, in a word or two."""
        parts = essentials(node)
        if typed := next((part for part in parts if isinstance(part, IsA)), None):
            return class_noun(self._store, typed.category)
        role = next(filter(None, map(self._role, parts)), None)
        noun = role or sort_noun(self._store, node, self._known)
        return "name" if noun == "thing" else noun

    def heading(self, measure: Measure) -> str:
        """A measure without its conditions: "total area"."""
        if measure.function is Function.COUNT:
            return "count"
        path = (*(measure.link or ()), *measure.attribute)
        noun = path_noun(self._store, path[-1:]) if path else self.noun(measure.things)
        return _applied(measure.function, noun)

    def _head(
        self, node: Node, parts: list[Condition], rank: Best | None, amount: str
    ) -> Description:
        """The words that a description begins with. It takes from `parts` what they express."""
        among = f"{amount.removesuffix(' of')} of " if amount else ""
        if len(parts) == 1 and isinstance(parts[0], AnyOf):
            choices = [self.describe(choice).text for choice in parts[0].nodes]
            parts.clear()
            return Description(among + ", or ".join(choices), True, True)
        typed = next((part for part in parts if isinstance(part, IsA)), None)
        noun = class_noun(self._store, typed.category) if typed else None
        if typed:
            parts.remove(typed)
        if named := next((part for part in parts if isinstance(part, Among)), None):
            parts.remove(named)
            names = "it" if named is _IT else names_text(self._store, named.terms)
            return Description(among + (f"the {noun} {names}" if noun else names))
        plural = rank.count > 1 if rank else True
        if rank:
            amount = among + (f"the {rank.count}" if plural else "the")
        for part in parts:
            if (role := self._role(part)) and noun in (None, singularise(role)):
                assert isinstance(part, Related)
                parts.remove(part)
                owner = self._object(unfolded(part))
                plural &= bool(amount) or owner.plural
                whose = f"of {owner.text}"
                if parts and (owner.open or owner.plural):
                    whose = f"({whose})"
                text = f"{amount or 'the'} {pluralise(role) if plural else role} {whose}"
                return Description(text, plural, owner.open)
        noun = noun or sort_noun(self._store, node, self._known)
        return Description(f"{amount} {pluralise(noun) if plural else noun}".lstrip(), plural)

    def _role(self, part: Condition) -> str | None:
        """The noun, if a condition can be said as "the capital of Peru"."""
        if not isinstance(part, Related):
            return None
        (form, words), forwards = worded(self._store, part.path[0])
        return words if form is Form.NOUN and not forwards else None

    def _object(self, related: Related) -> Description:
        back = [reverse(related.path)]
        if essentials(related.other, back):
            return self.describe(related.other, back)
        return Description("anything")

    def _related(self, related: Related) -> Clause:
        (step,) = related.path
        (form, words), forwards = worded(self._store, step)
        tests = essentials(related.other, [(step ^ 1,)])
        if forwards and form is Form.NOUN and tests and not listable(tests):
            said = modifiers([self.clause(part, False) for part in tests], False)
            return Clause("have", " ".join([indefinite(words), *said]))
        other = self._object(related)
        if not forwards or other.text not in ("true", "false"):
            return link_clause(self._store, step, other)
        label = stated(self._store, step)[0]
        if not label.startswith(("is ", "has ")):
            return Clause("have", f"{label} {other.text}")
        return Clause("be" if label[0] == "i" else "have", words, negated=other.text == "false")

    def _negated(self, parts: Node, plural: bool) -> Clause:
        if len(parts) == 1 and not isinstance(parts[0], Best | AnyOf):
            clause = self.clause(parts[0], plural)
            if not clause.negated:
                return clause._replace(negated=True)
        others = self.describe(parts)
        return Clause("be", f"among {others.text}", Form.STATE, True, others.open)

    def _either(self, nodes: Sequence[Node], plural: bool) -> Clause:
        choices = [essentials(node) for node in nodes]
        if all(len(parts) == 1 and not isinstance(parts[0], Best) for parts in choices):
            clauses = [self.clause(parts[0], plural) for parts in choices]
            first = clauses[0]
            if all((c.verb, c.form, c.negated) == (first.verb, first.form, False) for c in clauses):
                rests = enclosed(clauses, [clause.rest for clause in clauses])
                return first._replace(rest=series(rests, "or"), open=True)
        texts = [self.describe(node).text for node in nodes]
        return Clause("be", f"among {', or '.join(texts)}", Form.STATE, open=True)

    def _compared(self, test: Compare) -> Clause:
        measure, standard = test.measure, test.standard
        whole = f"the {self.quantity(standard)}" if isinstance(standard, Measure) else None
        if measure.function is Function.COUNT and measure.link and not whole:
            return self._counted(measure, bound_text(test, counts=True))
        bound = bound_text(test, whole)
        if measure == Measure(scale=measure.scale):
            return Clause("be", bound, Form.STATE, open=bool(whole))
        if measure.link and bound[0].isdigit():
            bound = f"equal to {bound}"
        return Clause("have", f"{self.quantity(measure)} {bound}", open=bool(whole))

    def _ranked(self, rank: Best) -> Clause:
        measure = rank.measure
        place = "the " + f"{ordinal(rank.place)} " * (rank.place > 1)
        if measure.function is Function.COUNT and measure.link:
            return self._counted(measure, place + ("fewest", "most")[rank.descending])
        extreme = _EXTREMES.get(scale_of(measure), ("lowest", "highest"))[rank.descending]
        quantity = self.quantity(measure)
        if quantity.startswith(extreme):
            extreme = ("least", "greatest")[rank.descending]
        return Clause("have", f"{place}{extreme} {quantity}")

    def _counted(self, measure: Measure, amount: str) -> Clause:
        """Is linked to so many things: "borders the most states"."""
        assert measure.link
        *before, last = measure.link
        back = Related((last ^ 1,))
        (form, words), forwards = worded(self._store, last)
        owned = forwards and form is Form.NOUN
        if essentials(measure.things, [back.path]):
            things = self.describe((*measure.things, back), [back.path], amount)
        else:
            noun = words if owned else end_noun(self._store, last)
            things = Description(f"{amount} {pluralise(noun)}", True)
        if not (before or owned):
            return link_clause(self._store, last, things)
        labels = [stated(self._store, step)[0] for step in measure.link]
        way = series([label for label in labels if pluralise(label) not in things.text])
        return Clause("have", things.text + f" (by {way})" * bool(way), open=things.open)


def _applied(function: Function, noun: str) -> str:
    doubled = function is Function.SUM and noun.startswith("total")
    return ("summed " if doubled else _FUNCTIONS[function]) + noun
