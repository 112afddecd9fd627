"""Compare Virtuoso, with its row cap at 10,000, with the local store: same model, same questions.

    python -m benchmarks.endpoints DATA [--model MODEL] [--sample N] [--set NAME] [--way WAY]

It starts Virtuoso and loads it. To use one that is running, give its --url; it must hold the graphs
urn:geo and urn:fb, with a text index.
"""

import random
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, median

import click

from benchmarks.servers import TEXT_SEARCH, virtuoso
from graphqa import Endpoint, GraphQA, Result
from graphqa.evaluation.questions import Question, read_questions
from graphqa.evaluation.scoring import Gold
from graphqa.learning.model import read_model
from graphqa.store.endpoint.store import EndpointStore

_SETS = {
    "geo": ("Geo880 train, exact", "geo/graph.ttl", "geo/train.jsonl"),
    "fb": ("WebQSP dev, F1", "freebase/graph.ttl.gz", "freebase/webqsp/dev.jsonl"),
}
_WAYS = {"copy": ("auto", ""), "search": ("live", TEXT_SEARCH), "spellings": ("live", "")}
_PATH = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=_PATH)
@click.option("--model", type=_PATH)
@click.option("--url")
@click.option("--sample", type=click.IntRange(1), help="Ask so many questions, drawn with seed 0.")
@click.option("--set", "sets", type=click.Choice(list(_SETS)), multiple=True, default=list(_SETS))
@click.option("--way", "ways", type=click.Choice(list(_WAYS)), multiple=True, default=list(_WAYS))
def main(
    data: Path,
    model: Path | None,
    url: str | None,
    sample: int | None,
    sets: Sequence[str],
    ways: Sequence[str],
) -> None:
    loaded = read_model(model)
    with ExitStack() as holds:
        if url is None:
            folder = Path(holds.enter_context(tempfile.TemporaryDirectory()))
            graphs = {f"urn:{name}": data / _SETS[name][1] for name in sets}
            server = holds.enter_context(virtuoso(folder, graphs))
            for graph in graphs:
                server.index_text(graph)
            url = server.url
        print("| Set | n | Way | Local | Endpoint | Errors | Median requests | Median ms |")
        print("|---" * 8 + "|")
        for name in sets:
            title, graph, file = _SETS[name]
            asked = read_questions(data / file)
            asked = random.Random(0).sample(asked, min(sample or len(asked), len(asked)))
            with GraphQA(data / graph, loaded, min_confidence=0) as engine:
                local = _score(name, asked, [_ask(engine, question) for question in asked])
            for way in ways:
                mode, search = _WAYS[way]
                endpoint = Endpoint(url, [f"urn:{name}"], mode, text_search=search)
                with GraphQA(endpoint, loaded, min_confidence=0) as engine:
                    figures = _measure(engine, name, asked)
                print(f"| {title} | {len(asked)} | {way} | {local:.1f} | {figures} |", flush=True)


def _measure(engine: GraphQA, name: str, asked: Sequence[Question]) -> str:
    assert isinstance(engine.kb.store, EndpointStore)
    client, results, requests = engine.kb.store.client, [], []
    for question in asked:
        before = client.requests
        results.append(_ask(engine, question))
        requests.append(client.requests - before)
        if results[-1].status == "error":
            click.echo(f"{question.id}: {results[-1].reason}", err=True)
    errors = sum(result.status == "error" for result in results)
    ms = median(result.ms for result in results)
    return f"{_score(name, asked, results):.1f} | {errors} | {median(requests):g} | {ms:,.0f}"


def _ask(engine: GraphQA, question: Question) -> Result:
    (result,) = engine.ask_many([question])
    return result


def _score(name: str, asked: Sequence[Question], results: Sequence[Result]) -> float:
    grades = [Gold(q).grade(r.answers, r.status) for q, r in zip(asked, results, strict=True)]
    return 100 * fmean(grade.exact if name == "geo" else grade.f1 for grade in grades)


if __name__ == "__main__":
    main()
