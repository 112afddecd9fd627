"""Opening an endpoint: its copy or its summary, from the cache if that is recent enough."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from graphqa.store.conventions import Conventions
from graphqa.store.endpoint.client import Client
from graphqa.store.endpoint.settings import Endpoint, variable
from graphqa.store.endpoint.store import EndpointStore
from graphqa.store.loading.cached import cached
from graphqa.store.loading.leases import Lease
from graphqa.store.loading.manifest import INDEX, Manifest, Source

_UNLIMITED = 10**9
_SUMMARY = "summary"


class Remote(NamedTuple):
    """What another process needs to open the same endpoint. It is never written to disk."""

    endpoint: Endpoint
    conventions: Conventions
    generation: Path
    source: Source

    @property
    def is_live(self) -> bool:
        return self.source.target == _SUMMARY

    def open(self) -> EndpointStore:
        folder, client = self.generation / INDEX, Client(self.endpoint)
        if not self.is_live:
            return EndpointStore(folder, client, self.conventions)
        from graphqa.store.endpoint.live import LiveStore

        return LiveStore(folder, client, self.conventions, self.generation / self.source.facts)


def fetch(
    endpoint: Endpoint, conventions: Conventions, progress: Callable[[str], None]
) -> tuple[Manifest, Lease]:
    """The endpoint's entry in the cache. Nothing is kept of an attempt that fails."""

    def build(entry: Path, stamp: str) -> None:
        from graphqa.store.endpoint.copying import copy_facts, count_facts
        from graphqa.store.endpoint.summary import summarise
        from graphqa.store.loading.generation import Draft

        client, draft = Client(endpoint), Draft(entry, progress)
        most = _UNLIMITED if endpoint.mode == "copy" else endpoint.copy_limit
        total = most + 1 if endpoint.mode == "live" else count_facts(client, most + 1)
        if total > most:
            progress(f"Reading the schema of {endpoint.name}")
            source, blocks = Source(endpoint.name, _SUMMARY), summarise(client, conventions)
        else:
            source, blocks = Source(endpoint.name, "copy"), copy_facts(client, total, progress)
        if not draft.add(source, blocks, endpoint.name):
            where = "the graphs that are named" if endpoint.graphs else "its default graph"
            raise client.failure(
                f"has no facts in {where}. Name the right graphs in {variable('graphs')}."
            )
        draft.commit_index(None, conventions, stamp)

    since = time.time() - endpoint.max_age
    return cached(endpoint.fingerprint(), conventions, "", build, progress, since)
