"""Columns of numbers and of strings, one `.npy` file each, mapped into memory and never parsed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from graphqa.errors import InputError


def write_column(folder: Path, name: str, column: NDArray[Any]) -> None:
    np.save(folder / f"{name}.npy", column, allow_pickle=False)


def open_column(folder: Path, name: str) -> NDArray[Any]:
    """A read-only column, as a plain array: slicing an `np.memmap` is ten times slower."""
    path = folder / f"{name}.npy"
    try:
        column: NDArray[Any] = np.load(path, mmap_mode="r", allow_pickle=False).view(np.ndarray)
    except (OSError, ValueError, EOFError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is cut short or damaged"
        raise InputError(
            f"{path}: this part of the index cannot be read ({cause}). Load the graph again."
        ) from error
    return column


class Strings(Sequence[str]):
    """Strings kept end to end as UTF-8, and decoded one at a time."""

    def __init__(self, text: NDArray[np.uint8], offsets: NDArray[np.int64]) -> None:
        self.text = text
        self.offsets = offsets
        self._text = text.data
        self._offsets = offsets.data

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        return cls.of_bytes([string.encode() for string in strings])

    @classmethod
    def of_bytes(cls, strings: Sequence[bytes]) -> Strings:
        offsets = np.zeros(len(strings) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings)), out=offsets[1:])
        text = bytearray()
        for start in range(0, len(strings), 1 << 16):  # `join` needs 80 bytes an item to work in
            text += b"".join(strings[start : start + (1 << 16)])
        return cls(np.frombuffer(text, np.uint8), offsets)

    @classmethod
    def open(cls, folder: Path, name: str) -> Strings:
        return cls(open_column(folder, f"{name}.text"), open_column(folder, f"{name}.offsets"))

    def write(self, folder: Path, name: str) -> None:
        write_column(folder, f"{name}.text", self.text)
        write_column(folder, f"{name}.offsets", self.offsets)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, place: int) -> str: ...

    @overload
    def __getitem__(self, place: slice) -> list[str]: ...

    def __getitem__(self, place: int | slice) -> str | list[str]:
        if isinstance(place, slice):
            return self.take(np.arange(*place.indices(len(self))))
        if place < 0:
            place = range(len(self))[place]
        return str(self._text[self._offsets[place] : self._offsets[place + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def take(self, places: NDArray[np.integer[Any]]) -> list[str]:
        """The strings at many places."""
        text = self._text
        spans = zip(self.offsets[places].tolist(), self.offsets[places + 1].tolist(), strict=True)
        return [str(text[start:stop], "utf-8") for start, stop in spans]
