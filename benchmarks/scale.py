"""Load and ask the Freebase slice, and a graph ten times its size with the same skew.

    python -m benchmarks.scale DATA [COPIES]

It needs about 20 GB in the temporary folder.
"""

import gzip
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
from pyoxigraph import RdfFormat, parse

from benchmarks import timing
from benchmarks.timing import GRAPHQA, duration, median, tail, volume
from graphqa.evaluation.questions import read_questions
from graphqa.files import file_sizes
from graphqa.store.loading.facts import ntriples

_HUBS = 100
_QUESTIONS = 300
_THING = re.compile(rb"(<http://rdf\.freebase\.com/ns/[mng]\.[^>]*>)")
_ENGLISH = b'"@en .\n'


def multiply(graph: Path, copies: int, out: Path) -> int:
    """Write the graph as N-Triples, then copies of it about other things, and count the lines.

    Each copy keeps the schema, numbers, dates and the largest hubs, so classes and hubs grow with
    the graph while other degrees keep their distribution. A name gets the last word of another.
    """
    blocks = list(ntriples(parse(gzip.decompress(graph.read_bytes()), RdfFormat.TURTLE)))
    degrees: Counter[bytes] = Counter()
    for block in blocks:
        degrees.update(_THING.findall(block))
    hubs = {term for term, _ in degrees.most_common(_HUBS)}
    words = [_last_word(text)[1] for block in blocks for text in block.split(_ENGLISH)[:-1]]
    chance = random.Random(0)

    def marked(block: bytes) -> bytes:
        parts = _THING.split(block)
        parts[1::2] = [term if term in hubs else term[:-1] + b"\0>" for term in parts[1::2]]
        lines = b"".join(parts).splitlines(keepends=True)
        return b"".join([line for line in lines if b"\0" in line])

    templates = list(map(marked, blocks)) if copies > 1 else []
    with out.open("wb") as file:
        file.writelines(blocks)
        for copy in range(1, copies):
            for template in templates:
                *texts, rest = template.replace(b"\0", b"_%d" % copy).split(_ENGLISH)
                renamed = [_last_word(text)[0] + chance.choice(words) for text in texts]
                file.write(_ENGLISH.join([*renamed, rest]))
    return sum(block.count(b"\n") for block in blocks + templates * (copies - 1))


def _last_word(text: bytes) -> tuple[bytes, bytes]:
    """Text that ends within a name, cut before the last word. A lone word is on both sides."""
    head, _, word = text.rpartition(b" ")
    return (text + b" ", word[1:]) if word.startswith(b'"') else (head + b" ", word)


class Trial(NamedTuple):
    triples: int
    load: timing.Cost
    disk: int
    asked: timing.Asked
    cold: float


def trial(data: Path, copies: int) -> Trial:
    texts = [q.text for q in read_questions(data / "freebase/webqsp/dev.jsonl")][: _QUESTIONS + 1]
    with tempfile.TemporaryDirectory(prefix="graphqa-") as scratch:
        graph, kb = Path(scratch, "graph.nt"), Path(scratch, "kb")
        triples = timing.afresh(multiply, data / "freebase/graph.ttl.gz", copies, graph)
        load = timing.command(*GRAPHQA, "load", graph, "--kb", kb)
        asked = timing.afresh(timing.ask_each, kb, texts)
        ask = *GRAPHQA, "ask", "--kb", kb, "--min-confidence", 0
        cold = median([timing.command(*ask, text).cpu for text in texts[:5]])
        return Trial(triples, load, sum(file_sizes(kb).values()), asked, cold)


def _rows(trials: list[Trial]) -> Iterator[list[str]]:
    for name, show, (small, large) in (
        ("Triples", "{:,}".format, [t.triples for t in trials]),
        ("`load`, CPU time", duration, [t.load.cpu for t in trials]),
        ("`load`, wall time", duration, [t.load.wall for t in trials]),
        ("`load`, peak memory", volume, [t.load.memory for t in trials]),
        ("Folder", volume, [t.disk for t in trials]),
        ("A question, median", duration, [median(t.asked.seconds) for t in trials]),
        ("A question, 95th percentile", duration, [tail(t.asked.seconds) for t in trials]),
        ("A question, slowest", duration, [max(t.asked.seconds) for t in trials]),
        ("Private memory while answering", volume, [t.asked.memory for t in trials]),
        ("`ask` from a cold process", duration, [t.cold for t in trials]),
    ):
        yield [name, show(small), show(large), f"{large / small:.2f}×"]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("copies", type=click.IntRange(2), default=10)
def main(data: Path, copies: int) -> None:
    trials = [trial(data, 1), trial(data, copies)]
    timing.print_table(["", "The slice", f"{copies} copies", "Ratio"], _rows(trials))


if __name__ == "__main__":
    main()
