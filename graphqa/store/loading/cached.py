"""Indexes made on first use, in the user's cache. Each entry is a folder like one from `load`."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from graphqa.cache import cache_folder
from graphqa.errors import BackendError, GraphQAError, InputError
from graphqa.files import cause
from graphqa.language.encoder import ENCODER
from graphqa.store.conventions import Conventions
from graphqa.store.loading.leases import Lease, lease_current
from graphqa.store.loading.manifest import FORMAT, MANIFEST, Manifest, read_manifest


def indexes_folder() -> Path:
    """The part of the cache that holds indexes. Only its owner may enter it."""
    folder = cache_folder() / "indexes"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise BackendError(
            f"{folder}: cannot be made ({cause(error)}). "
            "Set GRAPHQA_CACHE to a folder that you can write to."
        ) from error
    return folder


def cached(
    origin: Path | str,
    conventions: Conventions,
    stamp: str,
    build: Callable[[Path, str], object],
    progress: Callable[[str], None],
    since: float = 0,
) -> tuple[Manifest, Lease]:
    """The entry for the file or folder `origin`, in the state `stamp`, under some conventions.

    If it is missing, stale, damaged or older than the time `since`, `build` is given its folder and
    the stamp to commit. An endpoint's `origin` is its fingerprint.
    """
    key = hashlib.sha256(os.fsencode(f"{origin}\n{conventions!r}\n{FORMAT}")).hexdigest()[:24]
    entry = indexes_folder() / key
    stamp = f"{origin}\n{stamp}"
    if found := _current(entry, stamp, since):
        return found

    from graphqa.store.loading.folder import writing

    with writing(entry, progress):
        if not (found := _current(entry, stamp, since)):
            build(entry, stamp)
            found = _current(entry, stamp)
    _prune()
    if not found:
        raise BackendError(f"{entry}: the new index was removed as it was made. Try again.")
    return found


def clear_indexes() -> None:
    """Remove every entry, except what a running process is reading or writing."""
    for entry in indexes_folder().iterdir():
        _remove(entry)


def _current(entry: Path, stamp: str, since: float = 0) -> tuple[Manifest, Lease] | None:
    with suppress(InputError, FileNotFoundError):
        if (entry / MANIFEST).stat().st_mtime < since:
            return None
        manifest, lease = lease_current(entry)
        if manifest and lease and (manifest.stamp, manifest.encoder) == (stamp, ENCODER):
            return manifest, lease
    return None


def _prune() -> None:
    """Remove the entries whose original has gone, and those whose first build was killed."""
    for entry in indexes_folder().iterdir():
        with suppress(InputError):
            if manifest := read_manifest(entry):
                origin = manifest.stamp.rpartition("\n")[0]
                if os.path.isabs(origin) and not os.path.exists(origin):
                    _remove(entry)
            elif any(entry.glob("generation-*")):
                _remove(entry)


def _remove(entry: Path) -> None:
    from graphqa.store.loading.folder import writing

    with suppress(GraphQAError, OSError):
        with writing(entry, lambda stage: None, wait=False):
            (entry / MANIFEST).unlink(missing_ok=True)
        entry.rmdir()
