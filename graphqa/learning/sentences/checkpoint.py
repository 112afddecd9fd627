"""The tally so far, saved so that a reading which is cut short can go on from there."""

import gzip
import json
import time
import zlib
from pathlib import Path

from graphqa.errors import InputError
from graphqa.files import atomic_write
from graphqa.learning.sentences.tally import Tally

_SIGNATURE = b"GraphQA checkpoint 1\n"
_THRIFT = 20
"""Saving takes no more than one part in this many of the time."""


class Checkpoint:
    """A file that holds the tally of one `job`: some inputs and settings, as text."""

    def __init__(self, path: Path, job: str) -> None:
        self._path, self._job, self._due = path, job, 0.0

    def load(self) -> Tally:
        """The saved tally, or an empty one if there is none for this job."""
        if not self._path.exists():
            return Tally()
        with self._path.open("rb") as file:
            if file.read(len(_SIGNATURE)) != _SIGNATURE:
                raise InputError(
                    f"{self._path} exists and is not a GraphQA checkpoint. Move it, or choose "
                    "another name for the model."
                )
            try:
                saved = json.loads(gzip.decompress(file.read()))
                return Tally.from_json(saved["tally"]) if saved["job"] == self._job else Tally()
            except (gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
                raise InputError(f"{self._path} is damaged. Delete it to start again.") from error

    def save(self, tally: Tally, last: bool = False) -> None:
        started = time.monotonic()
        if last or started >= self._due:
            saved = json.dumps({"job": self._job, "tally": tally.to_json()})
            with atomic_write(self._path) as file:
                file.write(_SIGNATURE + gzip.compress(saved.encode(), 1))
            self._due = started + _THRIFT * (time.monotonic() - started)
