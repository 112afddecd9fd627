"""Steps and classes as patterns that carry what the schema implies.

A variable always holds the representative of terms that `owl:sameAs` merged, as the index does.
"""

from __future__ import annotations

from collections.abc import Sequence

from graphqa.errors import InputError
from graphqa.graphs.query import Among, AnyOf, IsA, Node, Related, Step
from graphqa.store.arrays import contains
from graphqa.store.index import LIST_MEMBER, Alternative, Index, Link
from graphqa.store.interface import Kind, Terms
from graphqa.store.namespaces import RDFS
from graphqa.store.sparql.dialect import Whole
from graphqa.store.sparql.scales import possible_terms
from graphqa.store.sparql.syntax import ALWAYS, Group, Slot, all_of, alternation, negate, one_of
from graphqa.store.sparql.tokens import SAME_AS, Tokens, can_spell, can_spell_iri, string

_LONGEST_CHAIN = 24
"""How far a transitive property is written out, if its IRI cannot go in a property path."""
_MOST_LISTED = 8
"""How many merged terms a query excludes by name, rather than by comparing their IRIs."""


class Schema:
    """Writes the steps and classes of one query."""

    def __init__(self, index: Index, tokens: Tokens) -> None:
        self._index = index
        self._tokens = tokens

    def noun(self, node: Node, step: Step | None) -> str:
        """What to call the terms of a node, which `step` may lead to."""
        index = self._index
        classes = [condition.category for condition in node if isinstance(condition, IsA)]
        if classes:
            return index.classes.labels[classes[0]]
        steps = [] if step is None else [step]
        steps += [c.path[0] ^ 1 for c in node if isinstance(c, Related) and c.path]
        for step in steps:
            if index.steps.kinds[step] == Kind.MEDIATOR and index.steps.targets[step] >= 0:
                return index.classes.labels[int(index.steps.targets[step])]
            if not index.steps.backwards[step]:
                return index.steps.labels[step]
        classes = [int(index.steps.targets[step]) for step in steps]
        for condition in node:
            if isinstance(condition, Among) and condition.terms:
                classes.append(int(index.homes[condition.terms[0]]))
            elif isinstance(condition, AnyOf) and condition.nodes and max(classes, default=-1) < 0:
                return self.noun(condition.nodes[0], None)
        return next((index.classes.labels[c] for c in classes if c >= 0), "thing")

    def step(self, group: Group, start: Slot, step: Step, end: Slot, *fresh: Slot) -> None:
        """Say that `step` leads from one slot to another. Nothing else binds those in `fresh`."""
        near, far = self._index.sources(step), self._index.sources(step ^ 1)
        alternatives, key = self._index.alternatives(step), self._index.steps.keys[step]
        if whole := self._tokens.dialect.whole:
            link = Link(key.removeprefix("^"), key.startswith("^"))
            alternatives = whole.alternatives.get(link, alternatives)
        chained = any(a.transitive for a in alternatives) and self._has_merged(near)
        chained = chained and self._has_merged(far)
        before = chained or self._is_merged(start, near)
        after = chained or self._is_merged(end, far)
        if all(can_spell_iri(link.iri) for a in alternatives for link in a.links):
            self._path(group, start.text, alternatives, end.text, before, after, chained)
        else:
            group.union(
                [
                    self._chain(start.text, links, end.text, length, before, after)
                    for links, transitive in alternatives
                    for length in range(1, 1 + (self._longest_chain(step) if transitive else 1))
                ]
            )
        for slot, merged in ((start, before), (end, after)):
            if merged and any(slot is other for other in fresh):
                self._represent(group, slot)

    def membership(self, member: Slot, category: int, listing: bool) -> list[Group]:
        """The ways to be in a class: by having a type, or by having none but the right facts."""
        index = self._index
        classes, ends = index.derivation(category)
        merged = self._is_merged(member, index.members(category))
        types = [Link(iri, False) for iri in index.typing.properties]
        if (whole := self._tokens.dialect.whole) and can_spell_iri(index.classes.keys[category]):
            return self._by_schema(member, category, whole)
        ways = []
        if classes:
            typed = Group()
            spellable = all(map(can_spell_iri, classes))
            if spellable and len(classes) == 1:
                self._links(typed, member.text, types, self._tokens.iri(classes[0]), merged)
            else:
                kind = self._tokens.variable("class")
                if spellable and listing:
                    typed.values(kind, [self._tokens.iri(iri) for iri in classes])
                self._links(typed, member.text, types, kind, merged)
                if not (spellable and listing):
                    typed.filter(self._among(kind, classes))
            ways.append(typed)
        if ends:
            implied = Group()
            self._links(implied, member.text, ends, self._tokens.variable("any"), merged)
            if any(link.backwards for link in ends) and (listing or self._may_be_literal(member)):
                implied.filter(f"!isLiteral({member.text})")
            if index.classes.asserted.any():
                implied.filter(self._is_untyped(member, types))
                merged = merged or self._is_merged(member, None)
            ways.append(implied)
        for way in ways if merged and listing else ():
            self._represent(way, member)
        return ways

    def _by_schema(self, member: Slot, category: int, whole: Whole) -> list[Group]:
        """The same ways, through whatever subclasses, domains and ranges the engine holds."""
        tokens, (classes, ends) = self._tokens, self._index.derivation(category)
        key, types = self._index.classes.keys[category], [Link(t, False) for t in whole.types]
        listed = whole.narrower(key)

        def belongs(group: Group, subject: str, verb: str) -> None:
            if listed is None:
                upward = "|".join(map(tokens.iri, whole.subclasses))
                group.triple(subject, f"{verb}/({upward})*", tokens.iri(key))
            elif len(listed) == 1:
                group.triple(subject, verb, tokens.iri(key))
            else:
                group.triple(subject, verb, kind := tokens.variable("class"))
                group.filter(self._among(kind, listed))
            group.repeats |= listed != [key]

        ways = []
        for iri in whole.types:
            ways.append(Group())
            belongs(ways[-1], member.text, tokens.verb(iri))
        for axiom in ("domain", "range") if ends or not classes else ():
            way, verb, other = Group(repeats=True), *map(tokens.variable, ("property", "any"))
            belongs(way, verb, tokens.iri(RDFS + axiom))
            way.triple(*(member.text, verb, other)[:: 1 if axiom == "domain" else -1])
            way.filter(f"!isLiteral({member.text})" if axiom == "range" else ALWAYS)
            way.filter(self._is_untyped(member, types) if types else ALWAYS)
            ways.append(way)
        return ways

    def _is_untyped(self, member: Slot, types: Sequence[Link]) -> str:
        typed, kind = Group(), self._tokens.variable("class")
        self._links(typed, member.text, types, kind, self._is_merged(member, None))
        telling = self._among(kind, self._index.typing.ignored, negated=True)
        typed.filter(all_of([f"isIRI({kind})", telling]))
        return negate(typed.as_test())

    def _may_be_literal(self, slot: Slot) -> bool:
        terms = possible_terms(self._index, slot)
        return bool(len(terms) and terms[0] < self._index.literals)

    def _among(self, variable: str, iris: Sequence[str], negated: bool = False) -> str:
        if not iris:
            return ALWAYS
        if all(map(can_spell_iri, iris)):
            return one_of(variable, [self._tokens.iri(iri) for iri in iris], negated)
        test = one_of(f"STR({variable})", [string(iri) for iri in iris], negated)
        return test if negated else all_of([f"isIRI({variable})", test])

    def _links(self, group: Group, start: str, links: Sequence[Link], end: str, same: bool) -> None:
        if all(can_spell_iri(link.iri) for link in links):
            alternatives = [Alternative((link,), False) for link in links]
            self._path(group, start, alternatives, end, before=same)
        else:
            group.extend(self._chain(start, links, end, 1, before=same, after=False))

    def _path(
        self,
        group: Group,
        start: str,
        alternatives: Sequence[Alternative],
        end: str,
        before: bool = False,
        after: bool = False,
        chained: bool = False,
    ) -> None:
        """One triple. `owl:sameAs` may be followed before it, after it, and within its chains."""
        if all(link.backwards for alternative in alternatives for link in alternative.links):
            start, end, before, after = end, start, after, before
            alternatives = [
                Alternative(tuple(Link(link.iri, False) for link in links), transitive)
                for links, transitive in alternatives
            ]
        options = []
        for links, transitive in alternatives:
            verbs = [
                ("^" if link.backwards else "") + self._tokens.verb(link.iri) for link in links
            ]
            verb = "|".join(verbs)
            if transitive:
                verb = f"({verb})" if len(verbs) > 1 or links[0].backwards else verb
                if longest := self._tokens.dialect.longest(links):
                    verb = "|".join("/".join([verb] * n) for n in range(1, longest + 1))
                else:
                    verb = f"({self._same()}*/{verb})+" if chained else f"{verb}+"
            elif chained:
                verb = f"{self._same()}*/{verb}"
            options.append(verb)
        verb = alternation(options)
        group.repeats |= alternatives[0].links[0].iri == LIST_MEMBER
        group.repeats |= len(options) > 1 or before or after or alternatives[0].transitive
        if len(options) > 1 and (before or after):
            verb = f"({verb})"
        verb = f"{self._same()}*/{verb}" if before and not chained else verb
        group.triple(start, f"{verb}/{self._same()}*" if after else verb, end)

    def _chain(
        self, start: str, links: Sequence[Link], end: str, length: int, before: bool, after: bool
    ) -> Group:
        """So many links in a row, found by their text because no query can spell them."""
        group = Group(repeats=True)
        for place in range(length):
            last = place == length - 1
            if before or (place and after):
                alias = self._tokens.variable("alias")
                group.triple(start, f"{self._same()}*", alias)
                start = alias
            stop = end if last and not after else self._tokens.variable("next")
            ways = []
            for link in links:
                way, verb = Group(), self._tokens.variable("property")
                way.triple(*((stop, verb, start) if link.backwards else (start, verb, stop)))
                way.filter(f"STR({verb}) = {string(link.iri)}")
                ways.append(way)
            group.union(ways)
            start = stop
        if after:
            group.triple(start, f"{self._same()}*", end)
        return group

    def _longest_chain(self, step: Step) -> int:
        """No shortest chain is longer than the number of terms that its start reaches."""
        index = self._index
        longest = max(len(index.neighbours(term, step)) for term in index.sources(step).tolist())
        if longest > _LONGEST_CHAIN:
            raise InputError(
                f"The transitive property <{index.steps.keys[step].lstrip('^')}> involves an IRI "
                "that SPARQL cannot spell. Correct the IRI and load the graph again."
            )
        return longest

    def _same(self) -> str:
        same = self._tokens.iri(SAME_AS)
        return f"({same}|^{same})"

    def _has_merged(self, terms: Terms) -> bool:
        return bool(contains(terms, self._index.representatives).any())

    def _is_merged(self, slot: Slot, terms: Terms | None) -> bool:
        """Whether a slot, if it holds one of `terms`, may stand for others too."""
        if not slot.is_variable and not isinstance(slot.origin, int):
            return self._has_merged(slot.origin)
        return len(self._index.merged) > 0 if terms is None else self._has_merged(terms)

    def _represent(self, group: Group, slot: Slot) -> None:
        """Of the terms that are the same, keep the one with the least IRI that has other facts."""
        term = slot.text
        if not slot.is_variable:
            return
        group.filter(self._has_facts(term))
        merged = self._index.merged
        spellings = [self._index.spell(alias) for alias in merged[:_MOST_LISTED].tolist()]
        if len(merged) <= _MOST_LISTED and all(map(can_spell, spellings)):
            aliases = [self._tokens.constant(spelling) for spelling in spellings]
            group.filter(one_of(term, aliases, negated=True))
            return
        rivals, twin = Group(), self._tokens.variable("twin")
        rivals.triple(term, f"{self._same()}+", twin)
        rivals.filter(f"isIRI({twin}) && (isBlank({term}) || STR({twin}) < STR({term}))")
        rivals.filter(self._has_facts(twin))
        group.filter(negate(rivals.as_test()))

    def _has_facts(self, term: str) -> str:
        verb, other = f"!{self._tokens.iri(SAME_AS)}", self._tokens.variable("any")
        return f"EXISTS {{ {{ {term} {verb} {other} }} UNION {{ {other} {verb} {term} }} }}"
