"""`graphqa serve` under load: errors, agreement with the command line, memory and latency.

    python benchmarks/serving.py DATA                            # Geo880's training questions
    python benchmarks/serving.py my-kb --questions dev.jsonl

Exits with 1 if a request fails, an answer differs, memory grows or HTTP costs too much.
"""

import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click
import psutil

from graphqa import GraphQA
from graphqa.answering.suggestions import example_questions
from graphqa.evaluation.questions import read_questions

GRAPHQA = (sys.executable, str(Path(__file__).parent.parent / "cli.py"))
_STAGES = 5
_MOST_RATIO = 1.3
_MOST_GROWTH = 1.05


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    log: Path

    def said(self, pattern: str) -> re.Match[str]:
        """Wait until the log has a match."""
        deadline = time.monotonic() + 600
        while not (found := re.search(pattern, self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server never said {pattern!r}:\n{self.log.read_text()}")
            time.sleep(0.02)
        return found

    @property
    def port(self) -> int:
        return int(self.said(r"Serving .*:(\d+)/")[1])

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def workers(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children()

    def megabytes(self) -> int:
        """What the server and its workers hold that no other process shares."""
        processes = (psutil.Process(self.process.pid), *self.workers())
        return round(sum(each.memory_full_info().uss for each in processes) / 1e6)


@contextmanager
def served(*arguments: object, **environment: str) -> Iterator[Server]:
    """Run `graphqa serve` on a free port."""
    command = [*GRAPHQA, "serve", "--port", "0", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        with log.open("wb") as file:
            process = subprocess.Popen(command, stderr=file, env=os.environ | environment)
        try:
            server = Server(process, log)
            server.said("Serving")
            yield server
        finally:
            process.terminate()
            process.wait()


def _ask(connection: http.client.HTTPConnection, question: str) -> dict[str, Any] | None:
    try:
        connection.request("GET", "/ask?" + urlencode({"question": question}))
        response = connection.getresponse()
        result: dict[str, Any] = json.loads(response.read())
    except (OSError, http.client.HTTPException):
        connection.close()
        return None
    return result if response.status == 200 else None


def _essence(result: dict[str, Any]) -> dict[str, Any]:
    return result | {"id": None, "ms": None}


def _from_command_line(kb: Path, questions: Sequence[str]) -> dict[str, dict[str, Any]]:
    command = [*GRAPHQA, "ask", "--kb", str(kb), "--batch", "-", "--format", "json"]
    lines = "".join(json.dumps({"question": question}) + "\n" for question in questions)
    output = subprocess.run(command, input=lines, capture_output=True, text=True).stdout
    return dict(zip(questions, map(_essence, json.loads(output)), strict=True))


def _load(
    server: Server, expected: dict[str, dict[str, Any]], requests: int, clients: int
) -> dict[str, Any]:
    questions, port = list(expected), server.port

    def client(numbers: range) -> list[bool | None]:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            asked = [questions[number % len(questions)] for number in numbers]
            results = [(_ask(connection, question), expected[question]) for question in asked]
        return [None if got is None else _essence(got) == wanted for got, wanted in results]

    outcomes, memory, started = [], [], time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        for stage in range(_STAGES):
            numbers = range(requests * stage // _STAGES, requests * (stage + 1) // _STAGES)
            for some in pool.map(client, [numbers[n::clients] for n in range(clients)]):
                outcomes += some
            memory.append(server.megabytes())
    return {
        "requests": len(outcomes),
        "errors": outcomes.count(None),
        "different": outcomes.count(False),
        "per_second": round(requests / (time.perf_counter() - started)),
        "megabytes_after_each_fifth": memory,
    }


def _latency(server: Server, engine: GraphQA, questions: Sequence[str]) -> dict[str, float]:
    """The two take turns on each question, in the second of two passes, so both are warm."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        for _ in range(2):
            python, web = [], []
            for question in questions:
                started = time.perf_counter()
                engine.ask(question)
                between = time.perf_counter()
                _ask(connection, question)
                web.append(1e3 * (time.perf_counter() - between))
                python.append(1e3 * (between - started))
    ours, theirs = statistics.median(web), statistics.median(python)
    return {
        "python_ms": round(theirs, 2),
        "http_ms": round(ours, 2),
        "ratio": round(ours / theirs, 2),
    }


@click.command(help=__doc__)
@click.argument("place", metavar="DATA_OR_KB", type=click.Path(exists=True, path_type=Path))
@click.option("--questions", "file", help="Default: Geo880's, or the graph's own examples.")
@click.option("--requests", default=5000, show_default=True)
@click.option("--clients", default=16, show_default=True)
def main(place: Path, file: str | Path | None, requests: int, clients: int) -> None:
    if (place / "geo").is_dir():
        place, file = place / "geo" / "graph.ttl", file or place / "geo" / "train.jsonl"
    with GraphQA(place) as engine, served("--kb", place) as server:
        texts = [q.text for q in read_questions(file)] if file else example_questions(engine, 20)
        questions = list(dict.fromkeys(texts))
        figures = _load(server, _from_command_line(place, questions), requests, clients)
        figures |= _latency(server, engine, questions)
    click.echo(json.dumps({"questions": len(questions), **figures}))
    memory = figures["megabytes_after_each_fifth"]
    grew = memory[-1] > _MOST_GROWTH * memory[_STAGES // 2]
    sys.exit(
        bool(figures["errors"] or figures["different"] or grew or figures["ratio"] > _MOST_RATIO)
    )


if __name__ == "__main__":
    main()
