"""Filling the pyoxigraph store on other cores, while files are read and indexed on the first."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from threading import Event

from isal import igzip
from pyoxigraph import RdfFormat, Store, parse

from graphqa.store.loading.facts import BLANK, gathered, read_facts
from graphqa.store.loading.limits import MEGABYTE

_SLICE = 200 * MEGABYTE
"""Text loaded at once: 1.5 million triples. Less costs time, and more costs memory."""


def fill_store(
    folder: Path, facts: Sequence[Path], packets: SimpleQueue[bytes], stop: Event
) -> None:
    """Add `facts` to the store in `folder`, then gzipped `packets` up to an empty one."""
    store = Store(folder)
    blocks = chain(read_facts(facts), map(igzip.decompress, iter(packets.get, b"")))
    try:
        while (text := gathered(blocks, _SLICE)) and not stop.is_set():
            # `bulk_load` lets other threads run, but relabels blank nodes, which the index shares.
            if BLANK in text:
                store.bulk_extend(parse(text, RdfFormat.N_TRIPLES, lenient=True))
            else:
                store.bulk_load(text, RdfFormat.N_TRIPLES, lenient=True)
    finally:
        # A store closes with its last reference, which a traceback would keep.
        del store
