"""Filling the pyoxigraph store on a second core, while the index is built on the first."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from threading import Event

from pyoxigraph import RdfFormat, Store, parse

from graphqa.store.loading.facts import BLANK, read_facts

_SLICE = 128
"""Blocks loaded at once: nearly a million triples. More would add to the index's peak of memory."""


@contextmanager
def storing(folder: Path, facts: Sequence[Path]) -> Iterator[Callable[[], None]]:
    """Add `facts` to the store in `folder` during the block, which leaves the store closed.

    The function given waits for the end.
    """
    stop = Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(_fill, folder, facts, stop).result
        finally:
            stop.set()


def _fill(folder: Path, facts: Sequence[Path], stop: Event) -> None:
    store = Store(folder)
    blocks = read_facts(facts)
    try:
        while not stop.is_set() and (text := b"".join(islice(blocks, _SLICE))):
            # `bulk_load` lets other threads run, but relabels blank nodes, which the index shares.
            if BLANK in text:
                store.bulk_extend(parse(text, RdfFormat.N_TRIPLES, lenient=True))
            else:
                store.bulk_load(text, RdfFormat.N_TRIPLES, lenient=True)
    finally:
        # A store closes with its last reference, which a traceback would keep.
        del store
