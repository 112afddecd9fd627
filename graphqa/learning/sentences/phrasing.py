"""Turn a clause with one argument hidden into the text of a question."""

from collections.abc import Sequence
from random import Random

from graphqa.learning.sentences.clauses import BE, CALLED, Clause, Part

_IMPLIED = {"where": ("in", "at", "on"), "when": ("in", "at", "on")}
"""The prepositions that a question word stands for: "where was she born", with no "in"."""
_SPATIAL = ("to", "from", "near")


def phrase(clause: Clause, hidden: Part, shown: Sequence[Part], wh: str, random: Random) -> str:
    """The question, or "" if there is none. `wh` is such as "who", "when" or "what city"."""
    roles = {"of" if part.role == "mod" else part.role: part.text for part in shown[::-1]}
    roles = dict(reversed(roles.items()))
    role = "of" if hidden.role == "mod" else hidden.role
    gap = "" if role in ("arg1", "arg2", CALLED, *_IMPLIED.get(wh, ())) else role
    if wh in _IMPLIED and role not in (*_IMPLIED[wh], *_SPATIAL):
        wh = "what"
    if clause.word == BE:
        wh = random.choice([wh, "what"]) if role == CALLED else wh
        words = [wh, _be(random), roles["arg1"], gap] if "arg1" in roles and role != "of" else []
    elif clause.word.startswith("="):
        words = _nominal(clause.said, role, roles, wh, random)
    else:
        words = _verbal(clause, role, gap, roles, wh, random)
    return " ".join(filter(None, words)).lower() + "?" if words else ""


def _verbal(
    clause: Clause, role: str, gap: str, roles: dict[str, str], wh: str, random: Random
) -> list[str]:
    subject, thing = roles.pop("arg1", ""), roles.pop("arg2", "")
    rest = [thing, gap, *map(" ".join, roles.items())]
    if role == "arg1":
        return [wh, _be(random) * clause.said.endswith("ing"), clause.said, *rest]
    if subject:
        return [wh, random.choice(["did", "did", "does"]), subject, clause.word, *rest]
    if any(part.role == "arg1" for part in clause.parts):
        return []
    return [wh, _be(random), thing, clause.said, *rest[1:]]


def _nominal(noun: str, role: str, roles: dict[str, str], wh: str, random: Random) -> list[str]:
    if role != "arg1":
        return [wh, _be(random), roles["arg1"], "the", noun, role] if "arg1" in roles else []
    opening = ["who" if wh == "who" else "what", _be(random)]
    forms = [[*opening, "the", noun, *map(" ".join, roles.items())]]
    if owner := roles.pop("of", ""):
        rest = [noun, *map(" ".join, roles.items())]
        forms += [[*opening, f"{owner}'s", *rest], [*opening, owner, *rest]]
        forms += [["what", noun, "does", owner, "have", *rest[1:]]]
    return random.choice(forms)


def _be(random: Random) -> str:
    return random.choice(["is", "was"])
