"""Work on other processes, which leave Ctrl-C to this one and do not outlive it."""

import os
import signal
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from threading import Thread
from typing import Any, cast

from joblib import Parallel

_PATIENCE = 0.5
"""Seconds between a worker's looks for its parent."""


def spread(tasks: Iterable[Any], processes: int) -> Iterator[Any]:
    """The results of joblib's `delayed` tasks, in order. -1 processes is one for each core."""
    if processes == 1:
        return cast(Iterator[Any], Parallel(1, return_as="generator")(tasks))
    # A caller may stop early, as `head` or Ctrl-C makes it, and joblib would print a complaint.
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")
    pool = Parallel(processes, return_as="generator", initializer=_follow, initargs=(os.getpid(),))
    with _interrupts_held():
        return cast(Iterator[Any], pool(tasks))


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts in this block never sees Ctrl-C, and so prints no traceback for it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting it would let the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow(parent: int) -> None:
    """End this worker when its parent has gone, as after `kill -9`."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_PATIENCE)
        os._exit(1)

    Thread(target=watch, daemon=True).start()
