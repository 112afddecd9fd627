"""The web page: its files, and what it asks the server for."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Query, Response

from graphqa.server import jobs
from graphqa.server.pool import TimedOut
from graphqa.server.replies import Json
from graphqa.server.service import Service
from graphqa.server.shapes import Asked

_STATIC = Path(__file__).parent / "static"
_PAGES = {"index.html": "/", "docs.html": "/docs"}
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_LONGEST_TEXT = 1000


def add_page(app: FastAPI, service: Service, sparql: bool) -> None:
    @app.get("/trace")
    async def trace(asked: Annotated[Asked, Query()]) -> Json:
        """Give the `result`, the best `readings`, the `parse` and the `grounded` graph."""
        job = partial(jobs.trace, asked.question, asked.options())
        return Json(await service.current.questions.submit(job))

    @app.get("/complete")
    async def complete(
        text: Annotated[str, Query(max_length=_LONGEST_TEXT, description="A question so far.")],
    ) -> Json:
        """List each `name` that the text may end in part of, with the `text` that it makes."""
        return Json(await service.current.questions.submit(partial(jobs.complete, text)))

    @app.get("/about")
    async def about() -> Json:
        """Give the number of `triples`, `examples` that work, and whether `sparql` is served."""
        edition = service.current
        if edition.examples is None:
            try:
                edition.examples = await edition.questions.submit(jobs.examples)
            except TimedOut:
                edition.examples = []
        return Json({"triples": edition.triples, "examples": edition.examples, "sparql": sparql})

    for file in _STATIC.iterdir():
        if file.suffix in _TYPES:
            path = _PAGES.get(file.name, f"/static/{file.name}")
            app.add_api_route(path, _sender(file), include_in_schema=False)


def _sender(file: Path) -> Callable[[], Awaitable[Response]]:
    async def send() -> Response:
        return Response(file.read_bytes(), media_type=_TYPES[file.suffix])

    return send
