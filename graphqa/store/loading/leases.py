"""Keeping a generation on disk while any process reads it, whatever is loaded meanwhile.

A reader holds the generation's lease file open with a shared lock, which ends with the process.
Windows needs no lock: it refuses to delete an open file.
"""

import os
import shutil
import sys
import weakref
from contextlib import suppress
from pathlib import Path

from graphqa.store.loading.manifest import Manifest, read_manifest

LEASE = "lease"


class Lease:
    """A reader's hold on one generation. Raises `FileNotFoundError` if that has been removed."""

    def __init__(self, generation: Path) -> None:
        self.generation = generation
        descriptor = os.open(generation / LEASE, os.O_RDONLY)
        self._finalizer = weakref.finalize(self, os.close, descriptor)
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_SH)
        # A sweep that held the lock first has removed the file by now.
        (generation / LEASE).stat()

    def close(self) -> None:
        self._finalizer()


def lease_current(folder: Path) -> tuple[Manifest | None, Lease | None]:
    """The folder's manifest and a hold on its generation; no hold if that is damaged."""
    manifest = read_manifest(folder)
    while manifest is not None:
        with suppress(FileNotFoundError):
            lease = Lease(folder / manifest.generation)
            return manifest, lease if manifest.is_whole(folder) else None
        earlier, manifest = manifest, read_manifest(folder)
        if manifest == earlier:
            break
    return manifest, None


def remove_unless_leased(generation: Path) -> None:
    """Remove a generation that nobody is reading. Another is left for a later sweep."""
    try:
        with suppress(FileNotFoundError):
            _revoke(generation / LEASE)
    except OSError:
        return
    shutil.rmtree(generation, ignore_errors=True)


def _revoke(lease: Path) -> None:
    if sys.platform == "win32":
        lease.unlink()
    else:
        import fcntl

        with lease.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            lease.unlink()
