"""The right to change a knowledge base's folder: whose it is, one writer at a time, sweeping."""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from graphqa.errors import BackendError, InputError
from graphqa.files import cause
from graphqa.store.loading.leases import remove_unless_leased
from graphqa.store.loading.manifest import GENERATION, MANIFEST, read_manifest

LOCK = "graphqa-kb.lock"
_PARTIAL = re.compile(rf"\.{re.escape(MANIFEST)}\.[0-9a-f]{{16}}\.partial")


def fresh_generation(folder: Path) -> Path:
    """Make the folder of a new generation."""
    generation = folder / f"generation-{secrets.token_hex(8)}"
    generation.mkdir()
    return generation


@contextmanager
def writing(folder: Path, progress: Callable[[str], None], *, wait: bool = True) -> Iterator[None]:
    """Be the folder's only writer. On the way out, whatever its manifest does not name goes.

    So there is nothing to undo after a failure, and nothing to tidy after a success. Without
    `wait`, a folder that has a writer raises `TimeoutError`.
    """
    _check_ours(folder)
    made = [path for path in (folder, *folder.parents) if not os.path.exists(path)]
    lock = FileLock(folder / LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if not wait:
                raise
            progress(f"Waiting for another load into {folder}")
            lock.acquire()
        try:
            sweep(folder)
            yield
        finally:
            sweep(folder)
            _remove_if_unused(folder, made)
            lock.release()
    except Timeout:
        raise
    except OSError as error:
        raise BackendError(
            f"{folder}: cannot be written ({cause(error)}). Nothing was loaded."
        ) from error


def sweep(folder: Path) -> None:
    """Remove what earlier loads left, unless the manifest names it or cannot be understood."""
    with suppress(InputError, OSError):
        manifest = read_manifest(folder)
        for path in folder.iterdir():
            if _PARTIAL.fullmatch(path.name):
                path.unlink()
            elif GENERATION.fullmatch(path.name) and not (
                manifest and manifest.generation == path.name
            ):
                remove_unless_leased(path)


def _is_leftover(name: str) -> bool:
    return bool(name == LOCK or GENERATION.fullmatch(name) or _PARTIAL.fullmatch(name))


def _check_ours(folder: Path) -> None:
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        return
    except NotADirectoryError as error:
        raise InputError(f"{folder} is not a folder. Name a new or empty one.") from error
    except OSError as error:
        raise BackendError(f"{folder}: cannot be read ({cause(error)}).") from error
    if MANIFEST not in names and not all(map(_is_leftover, names)):
        raise InputError(
            f"{folder} holds other files and is not a knowledge base, so it was left alone. "
            "Name a new or empty folder."
        )


def _remove_if_unused(folder: Path, made: list[Path]) -> None:
    with suppress(OSError):
        if os.listdir(folder) == [LOCK]:
            (folder / LOCK).unlink()
            for path in made:
                path.rmdir()
