"""Worker processes that take jobs in turn. One that overruns or dies is replaced."""

from __future__ import annotations

import asyncio
import logging
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

from graphqa.errors import BackendError, GraphQAError
from graphqa.server.settings import Limits
from graphqa.server.worker import SIZE, frame

Opened = TypeVar("Opened")
Outcome = TypeVar("Outcome")
_STARTING = 15
"""However short the time limit, a request waits this many seconds for a worker to start."""
_log = logging.getLogger(__name__)


class Overloaded(BackendError):
    """There is no room for the request now."""

    def __init__(self, message: str = "The server is busy. Try again in a moment.") -> None:
        super().__init__(message)


class TimedOut(BackendError):
    """A job was stopped at the time limit."""


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._jobs, self._outcomes = process, process.stdin, process.stdout
        self._stopped = False

    @property
    def alive(self) -> bool:
        return not self._stopped and self._process.returncode is None

    async def call(self, job: Callable[..., object], seconds: float | None) -> Any:
        self._jobs.write(frame((job, seconds)))
        try:
            async with asyncio.timeout(seconds):
                head = await self._outcomes.readexactly(SIZE.size)
                outcome = pickle.loads(await self._outcomes.readexactly(*SIZE.unpack(head)))
        except BaseException as error:
            await self.stop()
            if isinstance(error, TimeoutError):
                raise TimedOut(
                    f"The request was stopped at the limit of {seconds:g} seconds. "
                    "Ask for less, or start the server with a longer --timeout."
                ) from None
            if isinstance(error, asyncio.IncompleteReadError):
                raise BackendError(
                    "The request ended the process that ran it, perhaps for want of memory. "
                    "Ask for less, or in another way."
                ) from None
            raise
        if isinstance(outcome, GraphQAError):
            raise outcome
        return outcome

    async def stop(self) -> None:
        """A worker only reads, so it has nothing to put away."""
        if self.alive and not self._outcomes.at_eof():
            with suppress(ProcessLookupError):
                self._process.kill()
        self._stopped = True
        await self._process.communicate()


class Pool(Generic[Opened]):
    """Up to `limits.workers` processes, each of which calls `opener` and hands that to its jobs."""

    def __init__(self, opener: Callable[[], Opened], limits: Limits) -> None:
        self._opener = opener
        self._limits = limits
        self._workers: set[_Worker] = set()
        self._starting: set[asyncio.Task[None]] = set()
        # The last used is the next used: its caches are the warmest.
        self._idle: asyncio.LifoQueue[_Worker | BackendError] = asyncio.LifoQueue()
        self._turn = asyncio.Lock()
        self._admitted = 0

    async def warm(self) -> None:
        """Start one worker, which does any indexing, and then the others in the background."""
        await self._start()
        for _ in range(self._limits.workers - 1):
            self._grow()

    async def submit(self, job: Callable[[Opened], Outcome]) -> Outcome:
        """Do the job of one request."""
        with self.admission():
            return await self.run(job)

    @contextmanager
    def admission(self) -> Iterator[None]:
        """Hold a place for one request, which may `run` many jobs."""
        if self._admitted >= self._limits.workers + self._limits.queue:
            raise Overloaded
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def run(self, job: Callable[[Opened], Outcome]) -> Outcome:
        """Do a job of a request that has its `admission`."""
        worker = await self._take()
        try:
            outcome: Outcome = await worker.call(job, self._limits.seconds)
            return outcome
        finally:
            if worker.alive:
                self._idle.put_nowait(worker)
            else:
                self._replace(worker)

    async def drain(self) -> None:
        """Wait until no request is left."""
        while self._admitted:
            await asyncio.sleep(0.05)

    async def close(self) -> None:
        """Stop every worker."""
        for task in self._starting:
            task.cancel()
        await asyncio.gather(*self._starting, return_exceptions=True)
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def _take(self) -> _Worker:
        try:
            async with asyncio.timeout(max(self._limits.seconds, _STARTING)), self._turn:
                while True:
                    if self._idle.empty():
                        self._grow()
                    worker = await self._idle.get()
                    if isinstance(worker, BackendError):
                        raise worker
                    if worker.alive:
                        return worker
                    self._replace(worker)
        except TimeoutError:
            raise Overloaded from None

    def _replace(self, worker: _Worker) -> None:
        self._workers.discard(worker)
        self._grow()

    def _grow(self) -> None:
        self._starting = {task for task in self._starting if not task.done()}
        if len(self._workers) + len(self._starting) < self._limits.workers:
            self._starting.add(asyncio.create_task(self._start_another()))

    async def _start_another(self) -> None:
        try:
            await self._start()
        except (GraphQAError, OSError) as error:
            _log.warning("A worker could not start. %s", error)
            if not self._workers:
                self._idle.put_nowait(BackendError("No worker can start. See the server's log."))

    async def _start(self) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "graphqa.server.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        worker = _Worker(process)
        try:
            await worker.call(self._opener, None)
        except GraphQAError:
            await worker.stop()
            raise
        self._workers.add(worker)
        self._idle.put_nowait(worker)
