"""Making one immutable generation, and committing it: its sources' facts, a store and an index."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self

from graphqa.background import alongside
from graphqa.errors import InputError
from graphqa.files import file_sizes, sync
from graphqa.language.encoder import ENCODER
from graphqa.store.conventions import Conventions
from graphqa.store.indexing import index_ntriples
from graphqa.store.loading.facts import read_facts, write_facts
from graphqa.store.loading.faults import Fault
from graphqa.store.loading.folder import fresh_generation
from graphqa.store.loading.leases import LEASE
from graphqa.store.loading.manifest import INDEX, STORE, Manifest, Source, write_manifest
from graphqa.store.loading.reading import Skipped, read_file
from graphqa.store.loading.storing import fill_store
from graphqa.store.loading.streams import Meter


class Draft:
    """A generation under construction, in a folder that the caller is `writing`."""

    def __init__(
        self, folder: Path, progress: Callable[[str], None], meter: Meter | None = None
    ) -> None:
        self._path = fresh_generation(folder)
        self._progress = progress
        self._meter = meter
        self._sources: list[Source] = []

    def add_file(self, file: Path, *, skip_broken: bool = False) -> Skipped:
        """Add an RDF file as a source."""
        self._progress(f"Reading {file.name}")
        source, skipped = Source.of(file), Skipped()
        base = Path(source.path).as_uri()
        blocks = read_file(file, base, skipped if skip_broken else None, self._meter)
        if not self.add(source, blocks, str(file)) and skipped.first:
            raise InputError(
                f"{skipped.first.at(str(file))} No line is sound, so nothing was loaded."
            )
        self._sources[-1] = replace(self._sources[-1], skipped=skipped.count)
        return skipped

    def add(self, source: Source, ntriples: Iterable[bytes], name: str) -> int:
        """Add the facts of a source, which messages call `name`, and count them."""
        number = 1 + max((each.number for each in self._sources), default=0)
        source = replace(source, number=number)
        try:
            statements = write_facts(self._path / source.facts, ntriples, number, self._share)
        except Fault as fault:
            hint = " To load the rest, use: graphqa load --skip-broken" if fault.skippable else ""
            raise InputError(f"{fault.at(name)} Nothing was loaded.{hint}") from fault
        self._sources.append(replace(source, statements=statements))
        return statements

    def commit_index(
        self, facts: Sequence[Path] | None, conventions: Conventions, stamp: str
    ) -> Manifest:
        """Become a generation with no store: an index of facts kept elsewhere, or of its own."""
        own = [self._path / source.facts for source in self._sources]
        self._index(own if facts is None else facts, conventions)
        return self._seal(sum(source.statements for source in self._sources), stamp)

    def _share(self, packet: bytes) -> None:
        """Is given the facts of each source as they are read, gzipped."""

    def _index(self, facts: Sequence[Path], conventions: Conventions) -> int:
        text = read_facts(facts, self._meter)
        return index_ntriples(text, self._path / INDEX, conventions, self._progress)

    def _seal(self, triples: int, stamp: str) -> Manifest:
        (self._path / LEASE).touch()
        sizes = file_sizes(self._path)
        for path in (*self._path.rglob("*"), self._path):
            sync(path)
        manifest = Manifest(ENCODER, self._path.name, sizes, triples, tuple(self._sources), stamp)
        write_manifest(self._path.parent, manifest)
        return manifest


class StoredDraft(Draft):
    """A draft with a store, which is filled in the background for as long as it is open."""

    def __init__(
        self,
        folder: Path,
        progress: Callable[[str], None],
        meter: Meter | None = None,
        earlier: Manifest | None = None,
        kept: Sequence[Source] = (),
    ) -> None:
        """It begins with the sources that are `kept` of the folder's `earlier` generation."""
        super().__init__(folder, progress, meter)
        stored = earlier is not None and self._inherit(earlier, kept)
        facts = [] if stored else [self._path / source.facts for source in kept]
        self._packets: SimpleQueue[bytes] = SimpleQueue()
        self._fill = partial(fill_store, self._path / STORE, facts, self._packets)
        self._filling = ExitStack()

    def __enter__(self) -> Self:
        self._filling.enter_context(alongside(self._fill))
        return self

    def __exit__(self, *failure: Any) -> None:
        self._packets.put(b"")
        self._filling.__exit__(*failure)

    def commit(self, conventions: Conventions, stamp: str = "") -> Manifest:
        """Finish the store and the index, and become the folder's current generation."""
        self._packets.put(b"")
        triples = self._index([self._path / each.facts for each in self._sources], conventions)
        self._progress("Storing the facts")
        self._filling.close()
        return self._seal(triples, stamp)

    def _share(self, packet: bytes) -> None:
        self._packets.put(packet)

    def _inherit(self, earlier: Manifest, sources: Sequence[Source]) -> bool:
        """Take over some sources, and say whether the store could be taken with them."""
        folder = self._path.parent
        for source in sources:
            facts = folder / earlier.generation / source.facts
            if not facts.is_file() or facts.stat().st_size != earlier.sizes.get(source.facts):
                raise InputError(
                    f"{folder}: the facts that it kept of {source.path} are damaged. Nothing was "
                    "loaded. Name that file too, or start afresh with --replace."
                )
            _link(facts, self._path / source.facts)
            self._sources.append(source)
        if tuple(sources) != earlier.sources or not earlier.is_whole(folder):
            return False
        (self._path / STORE).mkdir()
        for file in (folder / earlier.generation / STORE).iterdir():
            _link(file, self._path / STORE / file.name)
        return True


def _link(original: Path, copy: Path) -> None:
    """Link facts and the store's tables, which never change, and copy the store's other files."""
    if original.suffix in (".gz", ".sst"):
        with suppress(OSError):
            os.link(original, copy)
            return
    shutil.copyfile(original, copy)
