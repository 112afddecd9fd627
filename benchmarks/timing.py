"""Clocks, gauges of memory and the Markdown table that the speed benchmarks share."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import psutil

# As in the command line. Threads that spin would also add to the CPU time of the baselines.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

Item = TypeVar("Item")
GIGABYTE = 1e9
GRAPHQA = (sys.executable, str(Path(__file__).parent.parent / "cli.py"))
_BULK_LOAD = """\
import gzip, sys, pyoxigraph as ox
name = sys.argv[1].removesuffix(".gz")
source = {"path": name} if name == sys.argv[1] else {"input": gzip.open(sys.argv[1])}
ox.Store(sys.argv[2]).bulk_load(format=ox.RdfFormat.from_extension(name.split(".")[-1]), **source)
"""


class Cost(NamedTuple):
    """What a process took: seconds on the clock and on all cores, and its peak of memory."""

    wall: float
    cpu: float
    memory: int


def command(*arguments: object, **environment: str) -> Cost:
    """Run a program to its end. It gets bytecode caches, as an installed one has."""
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    words = list(map(str, arguments))
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, env=inherited | environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), words)
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def bulk_load(graph: Path, folder: Path) -> Cost:
    """Fill a pyoxigraph store and do nothing else."""
    return command(sys.executable, "-c", _BULK_LOAD, graph, folder)


def each(
    work: Callable[[Item], object],
    items: Iterable[Item],
    clock: Callable[[], float] = time.process_time,
) -> list[float]:
    """The seconds that each item takes, once. The default clock ignores other processes."""
    seconds = []
    for item in items:
        started = clock()
        work(item)
        seconds.append(clock() - started)
    return seconds


def afresh(function: Callable[..., Item], *arguments: object) -> Item:
    """Call a function in a new process, whose caches are empty and whose memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


class Asked(NamedTuple):
    seconds: list[float]
    memory: int
    """The most that was private after any question. Mapped files are shared, and not counted."""


def ask_each(kb: Path | None, questions: Sequence[str], explain: bool = False) -> Asked:
    """Time each question but the first, which warms the engine."""
    from graphqa import GraphQA

    process, seconds, memory = psutil.Process(), [], 0
    with GraphQA(kb, min_confidence=0) as engine:
        for question in questions:
            seconds += each(lambda text: engine.ask(text, explain=explain), [question])
            usage = process.memory_info()
            memory = max(memory, usage.rss - usage.shared)
    return Asked(seconds[1:], memory)


def median(seconds: Sequence[float]) -> float:
    return float(np.median(seconds))


def tail(seconds: Sequence[float]) -> float:
    """The 95th percentile."""
    return float(np.quantile(seconds, 0.95))


def duration(seconds: float) -> str:
    size, unit = (seconds, "s") if seconds >= 1 else (1e3 * seconds, "ms")
    return f"{size:,.0f} {unit}" if size >= 100 else f"{size:.3g} {unit}"


def volume(size: float) -> str:
    return f"{size / GIGABYTE:.1f} GB" if size >= GIGABYTE else f"{size / 1e6:.0f} MB"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print each row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
