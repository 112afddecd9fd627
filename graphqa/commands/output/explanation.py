"""An explanation as people read it: a section for each stage."""

from graphqa.answering.result import Explanation, Rival, Sighting
from graphqa.commands.output.answers import inline
from graphqa.commands.output.layout import section, table
from graphqa.notation.derivations import printable


def explanation_text(explanation: Explanation) -> str:
    """Every section that has something to show."""
    features = [
        [feature["name"], f"{feature['reading']:+.2f}", f"{feature['runner_up']:+.2f}"]
        for feature in explanation["features"]
    ]
    if features and explanation["runners_up"]:
        scores = explanation["score"], explanation["runners_up"][0]["score"]
        features.append(["score, from all features", *(f"{score:+.2f}" for score in scores)])
    sections = {
        "Mentions": _mentions(explanation["mentions"]),
        "Derivation": safe_lines(explanation["derivation"]),
        "Logical form": safe_lines(explanation["logical_form"]),
        "Ungrounded graph": safe_lines(explanation["ungrounded_graph"]),
        "Grounded graph": safe_lines(explanation["grounded_graph"]),
        "Deciding features": features and table(features, ["", "reading", "runner-up"], {1, 2}),
        "SPARQL": safe_lines(explanation["sparql"]),
        "Supporting triples": table(explanation["facts"]),
        "Runners-up": ranking_text(explanation["runners_up"]),
    }
    return "\n\n".join(section(title, str(body)) for title, body in sections.items() if body)


def ranking_text(rivals: list[Rival]) -> str:
    rows = [[str(rival["choice"]), f"{rival['score']:.2f}", rival["reading"]] for rival in rivals]
    return table(rows, ["choice", "score", "reading"], {0, 1}) if rows else ""


def safe_lines(text: str) -> str:
    """Text of several lines, with any other control character spelt out."""
    return "\n".join(map(printable, text.rstrip().split("\n")))


def _mentions(mentions: list[Sighting]) -> str:
    rows = [
        [
            "*" if mention["used"] else "",
            mention["text"],
            inline(mention["answers"]),
            mention["match"],
            f"{mention['score']:.2f}",
            _iri(mention),
        ]
        for mention in mentions
    ]
    return table(rows, ["used", "words", "taken for", "match", "score", "IRI"], {4}) if rows else ""


def _iri(mention: Sighting) -> str:
    first, *others = mention["answers"]
    return first["iri"] if isinstance(first, dict) and not others else ""
