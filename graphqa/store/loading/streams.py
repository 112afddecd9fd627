"""A file as a stream of blocks, decompressed within limits, and blocks as a file again."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TypeAlias

from graphqa.store.loading import limits
from graphqa.store.loading.faults import Fault

Meter: TypeAlias = Callable[[int, int], None]
"""Told how many bytes of a file have been read, and how many it has."""

BLOCK = limits.MEGABYTE
_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    "": lambda file: file,
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def file_blocks(path: Path, compression: str, meter: Meter | None = None) -> Iterator[bytes]:
    """The content of a file, decompressed."""
    with path.open("rb") as file, _OPENERS[compression](file) as content:
        size = os.fstat(file.fileno()).st_size
        produced, blank = 0, True
        while block := _read(content, compression):
            produced += len(block)
            if produced > max(limits.FREE_EXPANSION, limits.EXPANSION * file.tell()):
                raise Fault(
                    f"it expands to over {limits.EXPANSION} times its size, as a compressed "
                    "bomb does. If you trust it, decompress it first"
                )
            if meter:
                meter(file.tell(), size)
            blank = blank and block.isspace()
            yield block
    if blank:
        raise Fault("the file is empty, as a failed export or download leaves it")


def _read(content: IO[bytes], compression: str) -> bytes:
    try:
        return content.read(BLOCK)
    except EOFError as error:
        raise Fault("the compressed data is cut short; fetch the file again") from error
    except (OSError, zlib.error, lzma.LZMAError) as error:
        if getattr(error, "errno", None):
            raise
        raise Fault(f"it is damaged, or is not a {compression} file ({error})") from error


def text_blocks(blocks: Iterable[bytes]) -> Iterator[str]:
    """Blocks as text. Bytes that are not UTF-8 survive, for the parser to report with a line."""
    text = io.TextIOWrapper(as_file(blocks), encoding="utf-8-sig", errors="surrogateescape")
    while block := text.read(BLOCK):
        yield block


def encoded(text: str) -> bytes:
    """The bytes that `text_blocks` read as `text`."""
    return text.encode(errors="surrogateescape")


def as_file(blocks: Iterable[bytes]) -> IO[bytes]:
    """A file that reads `blocks`."""
    return io.BufferedReader(Trickle(blocks), BLOCK)


class Trickle(io.RawIOBase):
    """A file that reads `blocks`, and takes none before it is needed."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size] = rest[:size]
        self._rest = rest[size:]
        return size
