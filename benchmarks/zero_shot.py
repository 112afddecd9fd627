"""Score each graph with the model that has seen no question about it, with and without declining.

    python -m benchmarks.zero_shot DATA MODELS

MODELS is the folder that benchmarks.base_model wrote with --held-out.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from benchmarks import graphs
from graphqa import GraphQA, Report, evaluate
from graphqa.assessment.outcomes import Outcome
from graphqa.learning.confidence import DEFAULT_CONFIDENCE

Part = tuple[graphs.Subject, Path]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path, models: Path) -> None:
    geo, *tables, dbpedia, freebase = graphs.public_subjects(data)
    fresh = graphs.fresh_subjects()
    sets: dict[str, list[Part]] = {
        "tables": [(subject, subject.files[0]) for subject in tables],
        "Geo880 train": [(geo, geo.files[0])],
        **{f"DBpedia {file.stem}": [(dbpedia, file)] for file in dbpedia.files},
        "WebQSP dev": [(freebase, data / "freebase/webqsp/dev.jsonl")],
        **{f"fresh: {subject.name}": [(subject, subject.files[0])] for subject in fresh},
    }
    click.echo("| Set | Questions | F1 | Exact | Ceiling | Given, right | Right, lost | ECE |")
    click.echo("|---" * 8 + "|")
    for name, parts in sets.items():
        always, careful = (_outcomes(parts, models, least) for least in (0, DEFAULT_CONFIDENCE))
        click.echo(_row(name, always, careful))
        if name == "tables":
            narrow = [at for at, one in enumerate(always) if _has_one_column(one)]
            click.echo(
                _row("tables, one column", *([o[at] for at in narrow] for o in (always, careful)))
            )
    click.echo("\n| Set | Exact | Unanswerable, declined | Empty, reported |\n|---|---|---|---|")
    for name, parts in {
        "Geo limits": [(geo, data / "geo/limits.jsonl")],
        "fresh limits": [(subject, subject.graph.with_name("limits.jsonl")) for subject in fresh],
    }.items():
        outcomes = _outcomes(parts, models, DEFAULT_CONFIDENCE)
        click.echo(f"| {name} | {' | '.join(_limits(outcomes))} |")


def _outcomes(parts: Sequence[Part], models: Path, least: float) -> list[Outcome]:
    outcomes = []
    for subject, file in parts:
        with GraphQA(subject.graph, models / f"{subject.name}.model") as engine:
            report = evaluate(engine, file, min_confidence=least)
        outcomes += graphs.unseen(report)
    return outcomes


def _row(name: str, always: list[Outcome], careful: list[Outcome]) -> str:
    figures = Report(always, [], [], 0).to_json()
    given = [one for one in careful if one.result.status in ("answered", "empty")]
    right = sum(one.grade.exact for one in given)
    lost = 1 - right / sum(one.grade.exact for one in always)
    cells = [figures[key] for key in ("n", "f1", "exact", "ceiling")]
    cells += [f"{100 * right / max(len(given), 1):.1f}", f"{100 * lost:.1f}", figures["ece"]]
    return f"| {name} | {' | '.join(map(str, cells))} |"


def _limits(outcomes: list[Outcome]) -> Iterator[str]:
    for tag in ("", "unanswerable", "empty"):
        some = [one for one in outcomes if not tag or tag in one.question.tags]
        yield f"{sum(one.grade.exact for one in some)} of {len(some)}"


def _has_one_column(outcome: Outcome) -> bool:
    return not any(isinstance(row, list) and row[1:] for row in outcome.question.answers or ())


if __name__ == "__main__":
    main()
