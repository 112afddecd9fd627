"""Responses in JSON, and the status that each kind of failure gets."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from graphqa.errors import GraphQAError, InputError
from graphqa.server.jobs import json_bytes
from graphqa.server.pool import Overloaded, TimedOut
from graphqa.server.queries import Unacceptable

Outcome = TypeVar("Outcome")
FAILURES = (GraphQAError, HTTPException, RequestValidationError)
_STATUSES = {Unacceptable: 406, InputError: 400, Overloaded: 503, TimedOut: 504}
_BACK_END_FAILED = 500


class Json(Response):
    """A record, or the bytes that a worker has already made of one."""

    media_type = "application/json"

    def render(self, content: object) -> bytes:
        return content if isinstance(content, bytes) else json_bytes(content)


def refusal(error: Exception) -> Response:
    """Every failure has the `status` and `reason` of a result that is an error."""
    headers = {"Retry-After": "1"} if isinstance(error, Overloaded) else {}
    if isinstance(error, HTTPException):
        status, reason, headers = error.status_code, error.detail, dict(error.headers or {})
    elif isinstance(error, RequestValidationError):
        status, reason = 400, _complaint(error.errors()[0])
    else:
        codes = (code for kind, code in _STATUSES.items() if isinstance(error, kind))
        status, reason = next(codes, _BACK_END_FAILED), str(error)
    return Json({"status": "error", "reason": reason}, status, headers)


async def while_connected(request: Request, work: Coroutine[Any, Any, Outcome]) -> Outcome:
    """Do work that may be long, and give it up if the client leaves."""
    await request.body()
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
    finally:
        working.cancel()
        leaving.cancel()
    if not working.done():
        raise HTTPException(499, "The client has gone.")
    return working.result()


def body_text(body: bytes) -> str:
    try:
        return body.decode()
    except UnicodeDecodeError:
        raise InputError("The request's body is not UTF-8. Send it in that encoding.") from None


def _complaint(mistake: dict[str, Any]) -> str:
    path = [str(part) for part in mistake["loc"][1:]]
    path = path[1:] if mistake["loc"][0] == "body" else path
    if mistake["type"] == "json_invalid" or not path:
        return (
            'The body must be JSON such as {"question": "Who directed Titanic?"}, sent with '
            "Content-Type: application/json."
        )
    return f'"{".".join(path)}": {mistake["msg"]}. See /docs.'
