"""Why a question got its answer: what each stage made of it."""

from graphqa.answering.alternatives import told_apart
from graphqa.answering.facts import supporting_facts
from graphqa.answering.grounded import grounded_text
from graphqa.answering.links import span_text, used_mentions
from graphqa.answering.result import Explanation, Feature, Rival, Sighting, answer_of
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.grounding.candidates import Analysis, Reading
from graphqa.grounding.features import contributions
from graphqa.notation.text import WIDTH, derivation_text, formula_text, graph_text

_MENTIONS = 8
_FEATURES = 8
_FACTS = 20
_RUNNERS_UP = 5
_NEGLIGIBLE = 0.005


def explain(text: str, analysis: Analysis, choice: int) -> Explanation:
    """The case for reading `choice`, whether or not it was good enough to answer with."""
    scene, store = analysis.scene, analysis.scene.store
    reading = analysis.readings[choice] if analysis.readings else None
    parse = reading.parse if reading else analysis.parse
    rivals = [rival for rival in ranking(analysis, _RUNNERS_UP + 1) if rival["choice"] != choice]
    runner_up = analysis.readings[rivals[0]["choice"]] if rivals else None
    facts = supporting_facts(store, reading.query, scene.known, _FACTS) if reading else []
    return Explanation(
        mentions=_sightings(text, analysis, reading),
        derivation=derivation_text(parse, analysis.tokens),
        logical_form=formula_text(parse.formula, WIDTH),
        ungrounded_graph=graph_text(ungrounded_graph(parse.formula)),
        grounded_graph=grounded_text(store, reading.query) if reading else "",
        score=round(reading.support.total, 2) if reading else None,
        features=_deciding(analysis, reading, runner_up) if reading else [],
        sparql=store.sparql(reading.query) if reading else "",
        facts=list(map(list, facts)),
        runners_up=rivals[:_RUNNERS_UP],
    )


def ranking(analysis: Analysis, limit: int) -> list[Rival]:
    """The best readings, best first."""
    readings = analysis.readings[:limit]
    lines = told_apart(analysis, range(len(readings)))
    return [
        Rival(choice=at, reading=lines[at], score=round(reading.support.total, 2))
        for at, reading in enumerate(readings)
    ]


def _sightings(text: str, analysis: Analysis, reading: Reading | None) -> list[Sighting]:
    """The likeliest mentions, and any others that were used."""
    used = {(m.span, m.terms) for m in used_mentions(reading)} if reading else set()
    return [
        Sighting(
            text=span_text(text, analysis.tokens, mention.span),
            answers=list(map(answer_of, analysis.scene.store.cells(mention.terms))),
            match="corrected" if mention.corrected else str(mention.match),
            score=round(float(mention.score), 2),
            used=(mention.span, mention.terms) in used,
        )
        for at, mention in enumerate(analysis.mentions)
        if at < _MENTIONS or (mention.span, mention.terms) in used
    ]


def _deciding(analysis: Analysis, reading: Reading, runner_up: Reading | None) -> list[Feature]:
    """The features in which the two differ most."""
    ours = contributions(analysis.scene, reading.support)
    theirs = contributions(analysis.scene, runner_up.support) if runner_up else {}
    gaps = {name: abs(ours.get(name, 0.0) - theirs.get(name, 0.0)) for name in ours | theirs}
    return [
        Feature(
            name=name,
            reading=round(float(ours.get(name, 0.0)), 2),
            runner_up=round(float(theirs.get(name, 0.0)), 2),
        )
        for name in sorted(gaps, key=lambda name: -gaps[name])[:_FEATURES]
        if gaps[name] > _NEGLIGIBLE
    ]
