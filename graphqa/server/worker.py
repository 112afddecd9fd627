"""A worker process: it opens one thing, and then does jobs on it until its input ends."""

import gc
import math
import os
import pickle
import signal
import struct
import sys
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from graphqa.errors import BackendError, GraphQAError

SIZE = struct.Struct("!Q")
_GRACE = 5


def frame(message: object) -> bytes:
    """A message for the pipe between the server and one of its own workers."""
    data = pickle.dumps(message)
    return SIZE.pack(len(data)) + data


def _work(jobs: BinaryIO, outcomes: BinaryIO) -> None:
    opened: list[object] = []
    while head := jobs.read(SIZE.size):
        job, seconds = pickle.loads(jobs.read(*SIZE.unpack(head)))
        if opened:
            _die_after(math.ceil(seconds) + _GRACE)
            outcome = _outcome(partial(job, *opened))
            _die_after(0)
        else:
            opened.append(_outcome(job))
            outcome = opened[0] if isinstance(opened[0], GraphQAError) else None
            gc.freeze()
        outcomes.write(frame(outcome))
        outcomes.flush()


def _outcome(job: Callable[[], object]) -> object:
    try:
        return job()
    except GraphQAError as error:
        return error
    except Exception as error:
        return BackendError(f"GraphQA failed ({type(error).__name__}: {error}). Please report it.")


def _die_after(seconds: int) -> None:
    """The server stops an overrun, but this ends one even if the server has been killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    # A signal to the whole group must leave the server its workers while it finishes its requests.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        _work(sys.stdin.buffer, pipe)
    except BrokenPipeError:
        os._exit(0)
