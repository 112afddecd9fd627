"""Read a corpus in waves of chunks, on all cores, with only one wave in memory."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from joblib import delayed, effective_n_jobs

from graphqa.ccg.lexicon import english_with
from graphqa.learning.courses import Report
from graphqa.learning.sentences.checkpoint import Checkpoint
from graphqa.learning.sentences.corpus import Sentence, read_sentences
from graphqa.learning.sentences.facts import Facts
from graphqa.learning.sentences.reading import tally_sentences
from graphqa.learning.sentences.tally import Tally
from graphqa.store.local import LocalStore
from graphqa.workers import spread

SAMPLE = 2000
_SPARE = 4
"""How many statements are kept for each question that is wanted."""
_CHUNK = 100
_WAVE = 16
"""Chunks for each worker."""
_WORTH_A_PROCESS = 8
"""Chunks."""


@dataclass(frozen=True, slots=True)
class Job:
    """Files of sentences about one graph."""

    files: Sequence[Path]
    index: Path
    """The `location` of a knowledge base, which must stay open meanwhile."""
    sample: int = SAMPLE
    """How many questions are made for the perceptron."""
    seed: int = 0
    entries: str = ""
    """Additions to the grammar."""
    today: datetime.date = field(default_factory=datetime.date.today, repr=False)


def read_corpus(
    job: Job, checkpoint: Path | None = None, report: Report = lambda *_: None
) -> Tally:
    """The tally of all the files, the same on any number of cores, and however often resumed.

    The checkpoint is left for the caller to delete.
    """
    states = [(file.stat().st_size, file.stat().st_mtime_ns) for file in job.files]
    saved = Checkpoint(checkpoint, repr((job, states))) if checkpoint else None
    tally = saved.load() if saved else Tally()
    done = tally.fates.total()
    stage = f"resuming after {done:,} sentences" if done else "reading sentences"
    places = [0] * len(job.files)
    sentences = islice(_sentences(job.files, places), done, None)
    chunks = iter(lambda: list(islice(sentences, _CHUNK)), [])
    report(stage, 0, 0)
    while wave := list(islice(chunks, _WAVE * effective_n_jobs(-1))):
        tasks = (delayed(_tally)(chunk, job) for chunk in wave)
        for part in spread(tasks, -1 if len(wave) > _WORTH_A_PROCESS else 1):
            tally.add(part, _SPARE * job.sample)
        if saved:
            saved.save(tally)
        report(stage, sum(places), sum(size for size, _ in states))
    if saved:
        saved.save(tally, last=True)
    _facts.cache_clear()
    return tally


def _sentences(files: Sequence[Path], places: list[int]) -> Iterator[Sentence]:
    """The sentences of each file in turn. `places` follows the bytes read of each."""
    for at, file in enumerate(files):

        def meter(done: int, _: int, at: int = at) -> None:
            places[at] = done

        yield from read_sentences(file, meter)


def _tally(chunk: list[Sentence], job: Job) -> Tally:
    return tally_sentences(chunk, _facts(job.index), english_with(job.entries), job.today, job.seed)


@lru_cache(maxsize=1)
def _facts(index: Path) -> Facts:
    return Facts(LocalStore(index))
