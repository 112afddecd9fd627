"""A logical form as first-order logic or as a DRS, in the syntax that NLTK reads."""

import re

from graphqa.ccg.logic import Formula
from graphqa.notation.boxes import Box, Compound, Condition, box_of

_RESERVED = re.compile(
    r"[A-Za-z]\d*|all|and|exist|exists|forall|iff|implies|iota|not|or|some|DRS|PRO"
)
"""NLTK's keywords, and what it reads as a variable."""
_TAUTOLOGY = "all x.(x = x)"


def formula_fol(formula: Formula) -> str:
    """A closed formula for `nltk.sem.Expression.fromstring`."""
    return _Writer().first_order(box_of(formula))


def formula_drs(formula: Formula) -> str:
    """A structure for `nltk.sem.drt.DrtExpression.fromstring`."""
    return _Writer().structure(box_of(formula))


class _Writer:
    """Gives each constant and predicate a legal identifier that no other has."""

    def __init__(self) -> None:
        self._identifiers: dict[tuple[str, int], str] = {}

    def first_order(self, box: Box) -> str:
        body = _balanced([self._condition(c, drs=False) for c in box.conditions] or [_TAUTOLOGY])
        variables = " ".join(variable.text for variable in box.variables)
        return f"exists {variables}.({body})" if variables else body

    def structure(self, box: Box) -> str:
        variables = ", ".join(variable.text for variable in box.variables)
        conditions = ", ".join(self._condition(c, drs=True) for c in box.conditions)
        return f"([{variables}], [{conditions}])"

    def _condition(self, condition: Condition | Compound, drs: bool) -> str:
        if isinstance(condition, Compound):
            sides = [
                self.structure(box) if drs else f"({self.first_order(box)})"
                for box in condition.boxes
            ]
            return f"-{sides[0]}" if condition.operator == "not" else f"({' | '.join(sides)})"
        arguments = [
            self._identifier(a.text, 0) if a.is_constant else a.text for a in condition.arguments
        ]
        if condition.is_equation:
            return f"({' = '.join(arguments)})"
        return f"{self._identifier(condition.predicate, len(arguments))}({', '.join(arguments)})"

    def _identifier(self, text: str, arity: int) -> str:
        if (text, arity) not in self._identifiers:
            identifier = re.sub(r"\W+", "_", text) or "_"
            while _RESERVED.fullmatch(identifier) or identifier in self._identifiers.values():
                identifier += "_"
            self._identifiers[text, arity] = identifier
        return self._identifiers[text, arity]


def _balanced(conjuncts: list[str]) -> str:
    """NLTK nests a conjunction one level for each part, so a long one is split into halves."""
    if len(conjuncts) <= 32:
        return " & ".join(conjuncts)
    middle = len(conjuncts) // 2
    return f"({_balanced(conjuncts[:middle])}) & ({_balanced(conjuncts[middle:])})"
