"""Work on a second thread, for libraries that let other threads run meanwhile."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event


@contextmanager
def alongside(work: Callable[[Event], None]) -> Iterator[None]:
    """Do `work` during the block, and then wait for it. Its event is set if the block fails."""
    stop = Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            done = pool.submit(work, stop)
            yield
            done.result()
        finally:
            stop.set()
