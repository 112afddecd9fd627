"""Time GraphQA beside its baselines, on questions that the process has not seen.

    python -m benchmarks.speed DATA [NAME]...

Times are of the CPU, over all cores, unless a row says "wall". Those need an idle machine.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import click

from benchmarks import probing, servers, timing, workloads
from benchmarks.graphs import opened
from benchmarks.parsing import parse_each
from benchmarks.timing import GRAPHQA, Cost, afresh, command, duration, median, tail, volume
from graphqa.evaluation.questions import read_questions

Rows = Iterator[list[str]]
_BARE_IMPORTS = sys.executable, "-c", "import numpy, onnxruntime, pyoxigraph"
_RUNS = 5


class Bench:
    """The data, a scratch folder, and the baselines that several rows share."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.graph = data / "freebase/graph.ttl.gz"
        self.free917 = read_questions(data / "freebase/free917/train-on-slice.jsonl")
        self.texts = [question.text for question in self.free917]
        self.webqsp = data / "freebase/webqsp/train.jsonl"
        opened(self.graph)

    @cached_property
    def bare_load(self) -> Cost:
        return timing.bulk_load(self.graph, self.scratch / "bare")

    @cached_property
    def answering(self) -> Cost:
        return self.batch()

    def batch(self, **environment: str) -> Cost:
        options = "--kb", self.graph, "--batch", self.webqsp, "--format", "jsonl"
        return command(*GRAPHQA, "ask", *options, **environment)


def faster(work: str, ours: float, baseline: str, theirs: float, reach: float) -> list[str]:
    ratio = theirs / ours
    verdict = f"{reach:g}× faster: {'met' if ratio >= reach else 'missed'}"
    return [work, duration(ours), baseline, duration(theirs), f"{ratio:.1f}× faster", verdict]


def within(work: str, ours: float, baseline: str, theirs: float, most: float = 0) -> list[str]:
    ratio = ours / theirs
    verdict = f"at most {most:g}×: {'met' if ratio <= most else 'missed'}" if most else ""
    return [work, duration(ours), baseline, duration(theirs), f"{ratio:.2f}× its time", verdict]


def memory(work: str, size: int, most: float) -> list[str]:
    verdict = f"under {volume(most)}: {'met' if size < most else 'missed'}"
    return [work, volume(size), "", "", "", verdict]


def question(bench: Bench) -> Rows:
    _ = bench.bare_load
    probed = afresh(probing.probe_each, bench.scratch / "bare", probing.topics(bench.free917))
    ours, private = afresh(timing.ask_each, bench.graph, bench.texts)
    baseline = "probing its candidates on pyoxigraph"
    yield faster("A warm question, median", median(ours), baseline, median(probed), 4)
    yield faster("The same, 95th percentile", tail(ours), "the same", tail(probed), 6)
    yield memory("Private memory while answering", private, 5e8)
    explained = afresh(timing.ask_each, bench.graph, bench.texts[:60], True).seconds
    yield within("With `--explain`, median", median(explained), "without", median(ours[:59]))


def candidates(bench: Bench) -> Rows:
    if not all(map(shutil.which, servers.PROGRAMS["virtuoso"])):
        yield ["Evaluating candidates", "", "Virtuoso is not installed", "", "", ""]
        return
    (folder := bench.scratch / "virtuoso").mkdir()
    with servers.virtuoso(folder, {"urn:graphqa:slice": bench.graph}) as server:
        entities = probing.topics(bench.free917)[:40]
        ours, theirs = probing.evaluate_candidates(opened(bench.graph).store, server.url, entities)
    work = "Evaluating an entity's candidates, median, wall"
    yield faster(work, median(ours), "a query each on Virtuoso", median(theirs), 50)


def parsing(bench: Bench) -> Rows:
    texts = [question.text for question in read_questions(bench.webqsp)[:300]]
    ours, theirs = afresh(parse_each, texts, 30)
    yield faster("Parsing, median", median(ours), "NLTK's CCG chart parser", median(theirs), 20)


def cold(bench: Bench) -> Rows:
    def typical(runs: Sequence[Sequence[object]]) -> float:
        """The first run only fills the caches of files and bytecode."""
        return median([command(*run).cpu for run in runs][1:])

    texts, ask = bench.texts[: _RUNS + 1], (*GRAPHQA, "ask", "--min-confidence", 0)
    places = ("Peru", "Chile", "Kenya", "Nepal", "Spain", "Ghana")
    bare = typical([_BARE_IMPORTS] * (_RUNS + 1))
    for work, runs, most in (
        ("`ask` from a cold process", [(*ask, "--kb", bench.graph, text) for text in texts], 4),
        ("The same, bundled graph", [(*ask, f"What is the area of {p}?") for p in places], 4),
        ("`parse`", [(*GRAPHQA, "parse", text) for text in texts], 0),
        ("`info`", [(*GRAPHQA, "info", "--kb", bench.graph)] * 2, 0),
    ):
        yield within(work, typical(runs), "importing numpy, onnxruntime, pyoxigraph", bare, most)


def load(bench: Bench) -> Rows:
    ours, bare = (
        command(*GRAPHQA, "load", bench.graph, "--kb", bench.scratch / "kb"),
        bench.bare_load,
    )
    yield within("`load`, wall", ours.wall, "pyoxigraph's `bulk_load`", bare.wall, 2.5)
    yield within("`load`", ours.cpu, "the same", bare.cpu, 2.5)
    yield memory("`load`, peak memory", ours.memory, 3e9)


def batch(bench: Bench) -> Rows:
    one = bench.batch(LOKY_MAX_CPU_COUNT="1")
    yield faster("WebQSP train as a batch, wall", bench.answering.wall, "one core", one.wall, 1.7)


def train(bench: Bench) -> Rows:
    options = "--kb", bench.graph, "--questions", bench.webqsp, "--out", bench.scratch / "model"
    ours = command(*GRAPHQA, "train", *options)
    yield within("`train` on WebQSP, wall", ours.wall, "that batch", bench.answering.wall, 2)


def kinds(bench: Bench) -> Rows:
    data, orders = bench.data, bench.scratch / "orders"
    workloads.write_orders(bench.scratch / "orders.ttl")
    command(*GRAPHQA, "load", bench.scratch / "orders.ttl", "--kb", orders)
    for work, kb, texts, queried in (
        ("Nested questions on Geo880", data / "geo/graph.ttl", workloads.nested(data), 100),
        (
            "Tables and groups",
            next(data.glob("tables/world_1/graph.*")),
            workloads.grouped(data),
            9,
        ),
        ("Hubs", bench.graph, workloads.HUBS, 5),
        ("A class of a million", orders, workloads.ORDERS, 3),
    ):
        ours, theirs = afresh(workloads.ask_and_query, kb, texts, queried)
        baseline = f"only their SPARQL on pyoxigraph, first {len(theirs)}"
        work = f"{work}, median (slowest of {len(ours)}: {duration(max(ours))})"
        yield within(work, median(ours), baseline, median(theirs))


SECTIONS: dict[str, Callable[[Bench], Rows]] = {
    section.__name__: section
    for section in (question, candidates, parsing, cold, load, batch, train, kinds)
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)))
def main(data: Path, names: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory(prefix="graphqa-") as scratch:
        bench = Bench(data, Path(scratch))
        rows = (row for name in names or SECTIONS for row in SECTIONS[name](bench))
        timing.print_table(["Work", "GraphQA", "Baseline", "Its time", "Ratio", "Aim"], rows)


if __name__ == "__main__":
    main()
