"""The HTTP application: every route, behind the guard."""

from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route
from starlette.types import ASGIApp

from graphqa.server.asking import add_asking
from graphqa.server.challenges import add_challenges
from graphqa.server.guard import Guard
from graphqa.server.page import add_page
from graphqa.server.replies import FAILURES, Json, refusal
from graphqa.server.service import Service
from graphqa.server.settings import Access
from graphqa.server.shapes import Failure
from graphqa.server.sparql import add_sparql


def create_app(service: Service, access: Access, datasets: tuple[str, ...]) -> ASGIApp:
    app = FastAPI(
        title="GraphQA",
        summary="Ask an RDF graph questions in English.",
        version=version("graphqa"),
        responses={"default": {"model": Failure, "description": "Refused, or failed."}},
        exception_handlers=dict.fromkeys(FAILURES, _refuse),
        redirect_slashes=False,
        # FastAPI's own pages load their scripts from other hosts, and its traces hold whole URLs.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    add_asking(app, service)
    add_challenges(app, service, datasets)
    add_sparql(app, service, access.serves_sparql)

    @app.get("/health")
    async def health() -> Json:
        """Say what is served: `stale` if changed files could not be opened. Needs no token."""
        edition = service.current
        opened = edition.opened.isoformat(timespec="milliseconds")
        return Json(
            {"status": "ok", "triples": edition.triples, "opened": opened, "stale": service.stale}
        )

    add_page(app, service, access.serves_sparql)
    routes = {route.path for route in app.routes if isinstance(route, Route)}
    shared: ASGIApp = app
    if access.origins:
        shared = CORSMiddleware(app, access.origins, ("GET", "POST"), ("Authorization",))
    return Guard(shared, access, service.limits.seconds, routes)


async def _refuse(_: Request, error: Exception) -> Response:
    return refusal(error)
