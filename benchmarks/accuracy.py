"""Train and score the supervised benchmarks, with ceilings, intervals and the peers' predictions.

    python -m benchmarks.accuracy DATA MODELS [NAME...]

MODELS is the folder that benchmarks.base_model wrote with --held-out. With no NAME, all are run.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click

from benchmarks import graphs
from graphqa import GraphQA, Report, evaluate
from graphqa.answering.response import respond
from graphqa.assessment.outcomes import Outcome
from graphqa.evaluation.questions import Question, read_questions
from graphqa.evaluation.scoring import Gold, bootstrap_interval, paired_interval
from graphqa.learning.courses import Plan
from graphqa.learning.model import Model, read_model
from graphqa.learning.training import train

_FOLDS = 5
Rows = Iterator[str]


def webqsp_dev(data: Path, _: Path) -> Rows:
    started = time.perf_counter()
    model = _freebase_model(data, "webqsp/train")
    seconds = time.perf_counter() - started
    outcomes = _score(_freebase(data), model, _asked(data, "webqsp/dev"))
    figures = Report(outcomes, [], [], 0).to_json()
    yield _row("WebQSP dev, F1", outcomes, f"trained in {seconds:.0f} s; ECE {figures['ece']}")
    with GraphQA(_freebase(data), model) as engine:
        asked = _asked(data, "webquestions/dev")
        parses = [
            respond(engine.setup.grounder, q.text, engine.policy(0)).analysis.parse for q in asked
        ]
    whole = [float(len(parse.fragments) == 1 and not parse.skipped) for parse in parses]
    yield f"| WebQuestions dev, spanning derivations | {len(whole)} | {_mean(whole)} | | |"


def webqsp(data: Path, _: Path) -> Rows:
    model = _freebase_model(data, "webqsp/train", "webqsp/dev")
    yield _row("WebQSP test, F1", _score(_freebase(data), model, _asked(data, "webqsp/test")))


def webquestions(data: Path, _: Path) -> Rows:
    model = _freebase_model(data, "webquestions/train", "webquestions/dev")
    outcomes = _score(_freebase(data), model, _asked(data, "webquestions/test"))
    reachable = [one for one in outcomes if "reachable" in one.question.tags]
    for name, some in {
        "WebQuestions test, F1": outcomes,
        "the same, `reachable`": reachable,
    }.items():
        ours, asked = [one.grade.f1 for one in some], [one.question for one in some]
        peers = [
            _against(peer, ours, _peer(data, f"{peer.lower()}-webquestions", asked))
            for peer in ("Aqqu", "STAGG")
        ]
        yield _row(name, some, "; ".join(peers))


def free917(data: Path, _: Path) -> Rows:
    model = _freebase_model(data, "free917/train-on-slice", "webqsp/train", "webqsp/dev")
    outcomes = _score(_freebase(data), model, _asked(data, "free917/test-on-slice"))
    full = {question.id: question for question in _asked(data, "free917/test")}
    marks = _peer(data, "aqqu-free917", [full[one.question.id] for one in outcomes])
    peer = _against("Aqqu", _exact(outcomes), [float(mark == 1) for mark in marks])
    yield _row("Free917 test-on-slice, exact", outcomes, peer)


def geo(data: Path, models: Path) -> Rows:
    graph, start = data / "geo/graph.ttl", read_model(models / "geo.model")
    asked = graphs.questions(graph, data / "geo/train.jsonl")
    flat = replace(start, settings=replace(start.settings, parses=0))
    ours, ablated = (_cross_validate(graph, asked, model) for model in (start, flat))
    peer = _against("flat graph alone", _exact(ours), _exact(ablated))
    yield _row(f"Geo880 train, {_FOLDS}-fold, exact", ours, peer)


BENCHMARKS: dict[str, Callable[[Path, Path], Rows]] = {
    run.__name__: run for run in (webqsp_dev, webqsp, webquestions, free917, geo)
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(data: Path, models: Path, names: tuple[str, ...]) -> None:
    click.echo("| Set | Questions | Score (95% interval) | Ceiling | Others, and our lead |")
    click.echo("|---" * 5 + "|")
    for name in names or BENCHMARKS:
        for row in BENCHMARKS[name](data, models):
            click.echo(row)


def _freebase(data: Path) -> Path:
    return data / "freebase/graph.ttl.gz"


def _asked(data: Path, *names: str) -> list[Question]:
    return [q for name in names for q in read_questions(data / f"freebase/{name}.jsonl")]


def _freebase_model(data: Path, *names: str) -> Model:
    return _train(_freebase(data), _asked(data, *names), Model())


def _train(graph: Path, asked: list[Question], start: Model) -> Model:
    with graphs.reporting() as report:
        return train([graphs.course(graph, asked)], start, Plan(), report)


def _score(graph: Path, model: Model, asked: list[Question]) -> list[Outcome]:
    with GraphQA(graph, model) as engine:
        return graphs.unseen(evaluate(engine, asked, min_confidence=0))


def _cross_validate(graph: Path, asked: list[Question], start: Model) -> list[Outcome]:
    outcomes = []
    for fold in range(_FOLDS):
        others = [question for at, question in enumerate(asked) if at % _FOLDS != fold]
        outcomes += _score(graph, _train(graph, others, start), asked[fold::_FOLDS])
    return outcomes


def _peer(data: Path, name: str, asked: Sequence[Question]) -> list[float]:
    lines = (data / f"freebase/peers/{name}.jsonl").read_text(encoding="utf-8").splitlines()
    predicted = {record["id"]: record["answers"] for record in map(json.loads, lines)}
    return [Gold(question).grade(predicted.get(question.id, ())).f1 for question in asked]


def _exact(outcomes: Sequence[Outcome]) -> list[float]:
    return [float(one.grade.exact) for one in outcomes]


def _against(name: str, ours: list[float], theirs: list[float]) -> str:
    low, high = paired_interval(ours, theirs)
    return f"{name} {100 * fmean(theirs):.1f} ({100 * low:+.1f} to {100 * high:+.1f})"


def _mean(marks: Sequence[float]) -> str:
    low, high = bootstrap_interval(marks)
    return f"{100 * fmean(marks):.1f} ({100 * low:.1f} to {100 * high:.1f})"


def _row(name: str, outcomes: Sequence[Outcome], others: str = "") -> str:
    exact = name.endswith("exact")
    marks = _exact(outcomes) if exact else [one.grade.f1 for one in outcomes]
    ceiling = fmean(float(one.ceiling == 1) if exact else one.ceiling for one in outcomes)
    return f"| {name} | {len(marks)} | {_mean(marks)} | {100 * ceiling:.1f} | {others} |"


if __name__ == "__main__":
    main()
