"""/ask: one question, or a batch."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import Annotated

from fastapi import Body, FastAPI, Query, Request

from graphqa.errors import BackendError
from graphqa.server import jobs
from graphqa.server.pool import TimedOut
from graphqa.server.replies import Json, while_connected
from graphqa.server.service import Service
from graphqa.server.settings import BATCH_TIME
from graphqa.server.shapes import Asked, Batch, Posted, Result


def add_asking(app: FastAPI, service: Service) -> None:
    @app.get("/ask", response_model=Result)
    async def ask(asked: Annotated[Asked, Query()]) -> Json:
        """Answer a question. One that is declined has status 200 too, and a `reason`."""
        job = partial(jobs.ask_encoded, asked.question, asked.options())
        return Json(await service.current.questions.submit(job))

    @app.post("/ask", response_model=Result | list[Result])
    async def ask_one_or_many(posted: Annotated[Posted, Body()], request: Request) -> Json:
        """Answer a question, or each of a batch, in which a bad one spoils no other."""
        if isinstance(posted, Batch):
            return Json(await while_connected(request, _batch(service, posted)))
        job = partial(jobs.ask, posted.question, posted.options())
        return Json(await service.current.questions.submit(job) | {"id": posted.id})


async def _batch(service: Service, batch: Batch) -> bytes:
    """Each question waits its own turn, so a batch shares the workers with other requests."""
    from graphqa.answering.result import failure
    from graphqa.evaluation.questions import Question, entry_of

    pool, seconds = service.current.questions, BATCH_TIME * service.limits.seconds
    options = batch.model_dump(exclude={"questions"})
    results = [b""] * len(batch.questions)
    waiting = enumerate(batch.questions)

    async def lane() -> None:
        for at, item in waiting:
            entry = entry_of(item, at + 1)
            try:
                results[at] = await pool.run(partial(jobs.ask_entry, entry, options))
            except BackendError as error:
                text = entry.text if isinstance(entry, Question) else ""
                results[at] = jobs.json_bytes(failure(entry.id, text, error).to_json())

    try:
        with pool.admission():
            async with asyncio.timeout(seconds):
                await asyncio.gather(*(lane() for _ in range(service.limits.workers)))
    except TimeoutError:
        raise TimedOut(f"The batch was stopped after {seconds:g} seconds. Split it.") from None
    return b"[" + b",\n".join(results) + b"]"
