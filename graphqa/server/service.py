"""The graph being served, and the switch to a new one when its files change."""

from __future__ import annotations

import asyncio
import datetime
import logging
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from graphqa.errors import GraphQAError
from graphqa.server import jobs
from graphqa.server.pool import Pool
from graphqa.server.queries import Runner, open_runner
from graphqa.server.settings import Limits
from graphqa.store.loading.leases import Lease
from graphqa.store.loading.manifest import MANIFEST

if TYPE_CHECKING:
    from graphqa.answering.engine import GraphQA

_POLL = 0.25
_QUERY_WORKERS = 4
"""At least, so that a runaway or two leave room for others. They start only as they are needed."""
_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Edition:
    """One opening of the graph. SPARQL has its own workers, so it cannot hold up questions."""

    questions: Pool[GraphQA]
    queries: Pool[Runner]
    triples: int | None
    """None for an endpoint that is too large to count."""
    opened: datetime.datetime
    holds: AsyncExitStack
    examples: list[str] | None = None

    def __str__(self) -> str:
        return "an endpoint" if self.triples is None else f"{self.triples:,} triples"


class Service:
    """`current` is replaced once its successor can answer, and closed after its last request."""

    current: Edition

    def __init__(
        self, opener: Callable[[], GraphQA], watched: Sequence[str], limits: Limits
    ) -> None:
        self.limits = limits
        self.stale = False
        """Whether the files have changed into something that could not be opened."""
        self._opener = opener
        self._watched = watched
        self._forced = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Open the graph, and follow its changes until the block ends."""
        stamp = self._stamp()
        self.current = await self._open()
        watching = asyncio.create_task(self._watch(stamp))
        try:
            yield
        finally:
            watching.cancel()
            with suppress(asyncio.CancelledError):
                await watching
            await self.current.holds.aclose()

    def reload(self) -> None:
        """Open the graph again soon, whether or not its files have changed."""
        self._forced = True

    async def _open(self) -> Edition:
        async with AsyncExitStack() as holds:
            questions = Pool(self._opener, self.limits)
            holds.push_async_callback(questions.close)
            await questions.warm()
            triples, place = await questions.run(jobs.whereabouts)
            if isinstance(place, Path):
                holds.callback(Lease(place.parent).close)
            workers = max(self.limits.workers, _QUERY_WORKERS)
            queries = Pool(partial(open_runner, place), replace(self.limits, workers=workers))
            holds.push_async_callback(queries.close)
            now = datetime.datetime.now(datetime.UTC)
            return Edition(questions, queries, triples, now, holds.pop_all())

    async def _watch(self, served: object) -> None:
        seen = served
        async with asyncio.TaskGroup() as retiring:
            while True:
                await asyncio.sleep(_POLL)
                before, seen = seen, self._stamp()
                # A file that is still being written is left until it holds still.
                if not (self._forced or served != seen == before):
                    continue
                served, self._forced = seen, False
                try:
                    successor = await self._open()
                except (GraphQAError, OSError) as error:
                    self.stale = True
                    _log.warning("Still serving the earlier graph. %s", error)
                else:
                    retiring.create_task(_retire(self.current))
                    self.current, self.stale = successor, False
                    _log.info("Now serving %s.", successor)

    def _stamp(self) -> object:
        return [_state(path) for path in self._watched]


async def _retire(edition: Edition) -> None:
    async with edition.holds:
        await edition.questions.drain()
        await edition.queries.drain()


def _state(path: str) -> tuple[int, ...] | None:
    path = os.path.expanduser(path)
    try:
        status = os.stat(os.path.join(path, MANIFEST) if os.path.isdir(path) else path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
