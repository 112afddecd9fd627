"""Opening a knowledge base: a folder made by `load`, an RDF file, an rdflib graph or an endpoint.

What is already indexed opens without importing anything that builds an index.
"""

from __future__ import annotations

import os
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

from graphqa.errors import InputError
from graphqa.language.encoder import ENCODER
from graphqa.store.conventions import DEFAULT, Conventions
from graphqa.store.endpoint.settings import Endpoint, is_endpoint
from graphqa.store.index import Index
from graphqa.store.interface import Cell, Entity
from graphqa.store.loading.cached import cached
from graphqa.store.loading.formats import check_file, local_path
from graphqa.store.loading.leases import Lease, lease_current
from graphqa.store.loading.manifest import INDEX, STORE, Manifest, Source
from graphqa.store.local import LocalStore
from graphqa.store.spelling import lexical, value

if TYPE_CHECKING:
    import pyoxigraph
    import rdflib

    from graphqa.store.endpoint.opening import Remote

Origin: TypeAlias = "str | os.PathLike[str] | rdflib.Graph | Endpoint | None"
"""What a knowledge base can be opened from."""
Location: TypeAlias = "Path | Remote"
"""Where an open knowledge base is: the folder of its index, or an endpoint."""

BUNDLED = Path(__file__).parent.parent / "data" / "world.ttl.gz"


class KnowledgeBase:
    """One generation of a graph. It stays the same until closed, whatever is loaded meanwhile."""

    def __init__(
        self, manifest: Manifest, facts: Lease, location: Location, holds: ExitStack
    ) -> None:
        self.location = location
        """While this is open, other processes can give it to `store_at`."""
        self.is_live = not isinstance(location, Path) and location.is_live
        """Whether `store` and `triples` stand for no more than the summary of an endpoint."""
        self.triples: int = manifest.triples
        self.sources: tuple[Source, ...] = manifest.sources
        """The files that it was made from. That of an rdflib graph has an empty path."""
        self.store = store_at(location)
        self.facts = facts.generation / STORE
        """The folder of its pyoxigraph store, unless it is an endpoint."""
        self._holds = holds.pop_all()
        self._lock = threading.Lock()
        self._opened: pyoxigraph.Store | None = None
        self._closed = False

    def query(self, sparql: str) -> list[tuple[Cell, ...]]:
        """The rows of a SELECT over the stated facts, or for an ASK one row with its truth.

        Raises `InputError` for bad syntax, an update, SERVICE, CONSTRUCT or DESCRIBE.
        """
        from graphqa.store.loading.queries import for_endpoint, open_store, run_query

        if self._closed:
            raise InputError("The knowledge base has been closed.")
        if not isinstance(self.location, Path):
            from graphqa.store.endpoint.store import EndpointStore

            assert isinstance(self.store, EndpointStore)
            return self.store.query(for_endpoint(sparql))
        with self._lock:
            index = self.store.index
            if self._opened is None:
                self._opened = open_store(self.facts)
            store = self._opened
        result = run_query(store, sparql)
        if isinstance(result, bool):
            return [(result,)]
        spellings = {spelling for row in result for spelling in row}
        cells = {spelling: _cell(spelling, index) for spelling in spellings}
        return [tuple(cells[spelling] for spelling in row) for row in result]

    def close(self) -> None:
        """Let go of the files, so that a later load can remove them."""
        with self._lock:
            self._closed = True
            self._opened = None
            self.store.close()
            self._holds.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def store_at(location: Location) -> LocalStore:
    """The store of a knowledge base that some process holds open."""
    return LocalStore(location) if isinstance(location, Path) else location.open()


def _cell(spelling: str | None, index: Index) -> Cell:
    if spelling is None:
        return None
    if spelling[0] == '"':
        return value(spelling)
    term = index.term(spelling)
    return Entity(lexical(spelling), None) if term is None else index.cells([term])[0]


def open_kb(
    kb: Origin,
    conventions: Conventions = DEFAULT,
    progress: Callable[[str], None] | None = None,
) -> KnowledgeBase:
    """Open `kb`, indexing it first if need be. `None` is the bundled graph.

    `progress` is told each stage of any indexing.
    """
    report = progress or (lambda stage: None)
    if isinstance(kb, str) and is_endpoint(kb):
        kb = Endpoint.from_environment(kb)
    with ExitStack() as holds:
        if isinstance(kb, Endpoint):
            from graphqa.store.endpoint.opening import Remote, fetch

            manifest, facts = fetch(kb, conventions, report)
            holds.callback(facts.close)
            remote = Remote(kb, conventions, facts.generation, manifest.sources[0])
            return KnowledgeBase(manifest, facts, remote, holds)
        if kb is None or isinstance(kb, str | os.PathLike):
            path = BUNDLED if kb is None else local_path(kb)
            if os.path.isdir(path):
                manifest, facts = _open_folder(path)
                holds.callback(facts.close)
                index = _reindexed(manifest, facts, conventions, report)
            else:
                manifest, facts = _open_file(path, conventions, report)
                index = facts
        elif "rdflib" in sys.modules and isinstance(kb, sys.modules["rdflib"].Graph):
            scratch = tempfile.TemporaryDirectory(prefix="graphqa-", ignore_cleanup_errors=True)
            folder = Path(holds.enter_context(scratch))
            manifest = _index_graph(kb, folder, conventions, report)
            index = facts = Lease(folder / manifest.generation)
        else:
            raise InputError(
                f"A knowledge base is a path, a URL or an rdflib.Graph, not {type(kb).__name__}."
            )
        holds.callback(index.close)
        return KnowledgeBase(manifest, facts, index.generation / INDEX, holds)


def _open_folder(folder: Path) -> tuple[Manifest, Lease]:
    manifest, lease = lease_current(folder.resolve())
    if manifest is None:
        raise InputError(
            f"{folder} is not a knowledge base. Name an RDF file, or a folder made with: "
            "graphqa load FILE... --kb DIR"
        )
    if lease is None:
        raise InputError(
            f"{folder} is damaged: some of its files are missing or cut short. "
            f"To rebuild it, load one of its files again: graphqa load FILE --kb {folder}"
        )
    return manifest, lease


def _reindexed(
    manifest: Manifest, facts: Lease, conventions: Conventions, progress: Callable[[str], None]
) -> Lease:
    """The folder's own index, or one in the cache for other conventions or another encoder."""
    if conventions == DEFAULT and manifest.encoder == ENCODER:
        return facts

    def build(entry: Path, stamp: str) -> None:
        from graphqa.store.loading.generation import Draft

        kept = [facts.generation / source.facts for source in manifest.sources]
        Draft(entry, progress).commit_index(kept, conventions, stamp)

    folder = facts.generation.parent
    return cached(folder, conventions, manifest.generation, build, progress)[1]


def _open_file(
    file: Path, conventions: Conventions, progress: Callable[[str], None]
) -> tuple[Manifest, Lease]:
    def build(entry: Path, stamp: str) -> None:
        from graphqa.store.loading.generation import StoredDraft

        with StoredDraft(entry, progress) as draft:
            draft.add_file(file)
            draft.commit(conventions, stamp)

    if not os.path.exists(file):
        raise InputError(f"{file}: there is no such file or folder.")
    check_file(file)
    status = file.stat()
    state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
    return cached(Path(Source.of(file).path), conventions, state, build, progress)


def _index_graph(
    graph: rdflib.Graph, folder: Path, conventions: Conventions, progress: Callable[[str], None]
) -> Manifest:
    from graphqa.store.loading.facts import ntriples
    from graphqa.store.loading.folder import writing
    from graphqa.store.loading.generation import StoredDraft
    from graphqa.store.loading.interchange import graph_triples

    with writing(folder, progress), StoredDraft(folder, progress) as draft:
        draft.add(Source("", ""), ntriples(graph_triples(graph)), "The rdflib graph")
        return draft.commit(conventions)
