"""The graphs and question sets of the benchmarks, opened once."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphqa.assessment.outcomes import Outcome
from graphqa.assessment.report import Report as Scores
from graphqa.commands.progress import Progress
from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import Question, read_questions
from graphqa.learning.courses import Course, Report
from graphqa.store.knowledge_base import BUNDLED, KnowledgeBase, open_kb

ROOT = Path(__file__).parent.parent


class Subject(NamedTuple):
    """A graph, and the files of questions about it that the base model may learn from."""

    name: str
    graph: Path
    files: tuple[Path, ...]
    limits: Path | None = None
    """Model-written questions that the graph cannot answer, to calibrate confidence with."""


def own_subjects() -> list[Subject]:
    """The project's model-written practice material."""
    practice = [_folder(folder) for folder in sorted((ROOT / "kb" / "practice").iterdir())]
    return [
        Subject("world", BUNDLED, (ROOT / "kb/training.jsonl",), ROOT / "kb/limits.jsonl"),
        *practice,
    ]


def fresh_subjects() -> list[Subject]:
    return [_folder(path.parent) for path in sorted(ROOT.glob("benchmarks/fresh/*/graph.ttl"))]


def table_subjects(data: Path) -> list[Subject]:
    return [_folder(folder) for folder in sorted((data / "tables").iterdir())]


def public_subjects(data: Path) -> list[Subject]:
    dbpedia = [
        data / f"dbpedia/{name}.jsonl" for name in ("simple-dev", "qald-train", "lcquad-train")
    ]
    freebase = [
        data / f"freebase/{name}.jsonl" for name in ("webqsp/train", "free917/train-on-slice")
    ]
    return [
        Subject("geo", data / "geo/graph.ttl", (data / "geo/train.jsonl",)),
        *table_subjects(data),
        Subject("dbpedia", data / "dbpedia/graph.nt.gz", tuple(dbpedia)),
        Subject("freebase", data / "freebase/graph.ttl.gz", tuple(freebase)),
    ]


@cache
def opened(graph: Path) -> KnowledgeBase:
    """The graph, indexed in the cache on first use and left open."""
    return open_kb(graph)


def questions(graph: Path, *files: Path) -> list[Question]:
    """Those questions of the files whose answers can be known."""
    resolved = [
        resolve_gold(q, opened(graph).query) for file in files for q in read_questions(file)
    ]
    return [question for question in resolved if question]


def course(graph: Path, asked: list[Question], share: float = 1.0) -> Course:
    return Course(opened(graph).location, asked, share=share)


def unseen(report: Scores) -> list[Outcome]:
    """The outcomes, less those of questions whose very text is in the training data too."""
    seen = {question.id for question in report.overlap}
    if seen:
        print(f"Left out {len(seen)} that the training questions repeat.", file=sys.stderr)
    return [one for one in report.outcomes if one.question.id not in seen]


@contextmanager
def reporting() -> Iterator[Report]:
    """Draw the progress of training."""
    with Progress() as progress:
        stages = [""]

        def report(stage: str, done: int, total: int) -> None:
            if stage != stages[-1]:
                stages.append(stage)
                progress(stage)
            progress.advance(done, total)

        yield report


def _folder(folder: Path) -> Subject:
    graph, limits = next(folder.glob("graph.*")), next(folder.glob("limits.jsonl"), None)
    return Subject(folder.name, graph, (folder / "questions.jsonl",), limits)
