"""The graphs and question sets of the benchmarks, opened once."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from graphqa.commands.progress import Progress
from graphqa.evaluation.gold import resolve_gold
from graphqa.evaluation.questions import Question, read_questions
from graphqa.learning.training import Course, Report
from graphqa.store.knowledge_base import BUNDLED, KnowledgeBase, open_kb

ROOT = Path(__file__).parent.parent


class Subject(NamedTuple):
    """A graph, and the files of questions about it that the base model may learn from."""

    name: str
    graph: Path
    files: tuple[Path, ...]


def own_subjects() -> list[Subject]:
    """The project's model-written practice material."""
    practice = [_folder(folder) for folder in sorted((ROOT / "kb" / "practice").iterdir())]
    return [Subject("world", BUNDLED, (ROOT / "kb" / "training.jsonl",)), *practice]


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
    return Subject(folder.name, next(folder.glob("graph.*")), (folder / "questions.jsonl",))
