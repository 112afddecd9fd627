"""/sparql: the query half of the SPARQL 1.1 Protocol."""

from functools import partial
from urllib.parse import parse_qs

from fastapi import FastAPI, HTTPException, Request, Response

from graphqa.errors import InputError
from graphqa.server import queries
from graphqa.server.replies import body_text, while_connected
from graphqa.server.service import Service

_FORM = "application/x-www-form-urlencoded"
_QUERY = "application/sparql-query"
_UPDATE = "application/sparql-update"
_RDFLIB_DEFAULT = "urn:x-rdflib:default"
"""What rdflib sends to mean the default graph."""
_ANY: dict[str, str] = {}
_RESULTS = {"200": {"content": dict.fromkeys((*queries.TABLES, *queries.GRAPHS), _ANY)}}
_IN_URL = [{"name": "query", "in": "query", "required": True, "schema": {"type": "string"}}]
_IN_BODY = {"content": {_QUERY: {"example": "ASK {}"}, _FORM: {"example": "query=ASK+%7B%7D"}}}


def add_sparql(app: FastAPI, service: Service, enabled: bool) -> None:
    async def sparql(request: Request) -> Response:
        """Run a SELECT, ASK, CONSTRUCT or DESCRIBE. The Accept header chooses the format."""
        if not enabled:
            raise HTTPException(404, "/sparql is off. Start the server with --sparql.")
        job = partial(queries.run, await _query(request), request.headers.get("accept", ""))

        async def run() -> queries.Document:
            return await service.current.queries.submit(job)

        media_type, content = await while_connected(request, run())
        return Response(content, media_type=media_type, headers={"Vary": "Accept"})

    for method, extra in ("GET", {"parameters": _IN_URL}), ("POST", {"requestBody": _IN_BODY}):
        app.add_api_route(
            "/sparql",
            sparql,
            methods=[method],
            response_class=Response,
            include_in_schema=enabled,
            openapi_extra={"responses": _RESULTS, **extra},
        )


async def _query(request: Request) -> str:
    posted = request.method == "POST"
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower() * posted
    body = body_text(await request.body()) if posted else ""
    try:
        fields = parse_qs(f"{request.url.query}&{body * (kind == _FORM)}", errors="strict")
    except UnicodeDecodeError:
        raise InputError("The request's escapes are not UTF-8. Use that encoding.") from None
    if kind == _UPDATE or "update" in fields:
        raise HTTPException(403, "This endpoint is read-only. Change the graph with graphqa load.")
    if posted and kind not in (_FORM, _QUERY):
        raise HTTPException(415, f"A query is posted as {_QUERY} or {_FORM}.")
    if {*fields.get("default-graph-uri", ())} - {_RDFLIB_DEFAULT} or "named-graph-uri" in fields:
        raise InputError("There is only one graph here. Leave out the graph's URI.")
    given = fields.get("query", []) + [body] * (kind == _QUERY)
    if len(given) != 1:
        raise InputError("Send exactly one query, as in /sparql?query=ASK+%7B%7D")
    return given[0]
