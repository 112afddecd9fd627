"""Writing files so that a failure or a kill leaves the earlier content whole."""

import errno
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from graphqa.errors import BackendError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` in one step, if the block ends without an error.

    Until then it is `.NAME.<random>.partial` beside `path`. Whether an existing `path` may be
    replaced is for the caller to decide. Failures of the disk are raised as `BackendError`.
    """
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{path.name}.{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(FileNotFoundError):
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise BackendError(f"{path}: cannot be written ({cause(error)}).") from error
    finally:
        with suppress(OSError):
            partial.unlink()
    sync(path.parent)


def sync(path: Path) -> None:
    """Flush a file or a folder's entries to the disk, on systems that allow it."""
    with suppress(PermissionError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def file_sizes(folder: Path) -> dict[str, int]:
    """The size of every file under `folder`, by its relative path."""
    sizes = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            path = Path(parent, name)
            with suppress(FileNotFoundError):
                sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
    return sizes


def cause(error: OSError) -> str:
    """Why an operation on a file failed, without the error's number.

    numpy gives no number for a write that is cut short:

    >>> cause(OSError("4096 requested and 512 written"))
    'No space left on device'
    """
    if re.fullmatch(r"\d+ requested and \d+ written", str(error)):
        return os.strerror(errno.ENOSPC)
    return error.strerror or str(error)
