"""What every request passes through: who may ask, how much they may send, and the log."""

import asyncio
import base64
import hmac
import logging
import re
import time
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphqa.server.replies import refusal
from graphqa.server.settings import LONG_HEAD, MOST_BODY_BYTES, MOST_HEAD_BYTES, Access, is_loopback

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:]+))(?::[0-9]*)?")
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]
_PAGES = ("/", "/docs")
_GONE = 499
_log = logging.getLogger(__name__)


class Guard:
    """ASGI middleware. It logs only paths among `routes`, since any other could hold a question."""

    def __init__(self, app: ASGIApp, access: Access, seconds: float, routes: Collection[str]):
        self._app = app
        self._access = access
        self._seconds = seconds
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), _GONE

        async def reply(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            headers = Headers(scope=scope)
            _check_head(scope)
            self._check_host(headers)
            self._check_origin(headers, scope["path"])
            self._check_token(headers, scope)
            if scope["method"] != "GET":
                receive = await self._read_body(headers, receive)
        except HTTPException as error:
            await refusal(error)(scope, receive, reply)
        else:
            await self._app(scope, receive, reply)
        finally:
            path = scope["path"] if scope["path"] in self._routes else "-"
            client, spent = (scope["client"] or "-")[0], 1e3 * (time.perf_counter() - started)
            _log.info("%s %s %s %d %.1f ms", client, scope["method"], path, status, spent)

    def _check_host(self, headers: Headers) -> None:
        """A page elsewhere can point its own name at this machine, and then shares its origin."""
        if not (self._access.local or self._access.hosts):
            return
        found = _HOST.fullmatch(headers.get("host", "").lower())
        name = (found[1] or found[2]) if found else ""
        if not (is_loopback(name) or name in self._access.hosts):
            raise HTTPException(
                403, "This server does not go by that Host. Use localhost, or give it --allow-host."
            )

    def _check_origin(self, headers: Headers, path: str) -> None:
        origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
        if origin is not None:
            own = site == "same-origin" or origin.partition("://")[2] == headers.get("host")
            allowed = own or origin in self._access.origins
        else:
            followed = path in _PAGES and headers.get("sec-fetch-mode") == "navigate"
            allowed = followed or site in ("none", "same-origin")
        if not allowed:
            raise HTTPException(
                403, "Pages of other origins may not use this server. Give it --allow-origin."
            )

    def _check_token(self, headers: Headers, scope: Scope) -> None:
        token = self._access.token
        if not token or scope["path"] == "/health" or scope["method"] == "OPTIONS":
            return
        if not hmac.compare_digest(_secret(headers), token.encode(errors="surrogateescape")):
            raise HTTPException(
                401,
                "This server needs its token. Send it as a Bearer token, or as a Basic password.",
                {"WWW-Authenticate": 'Basic realm="GraphQA: the token is the password"'},
            )

    async def _read_body(self, headers: Headers, receive: Receive) -> Receive:
        """Take the whole body now, and give a channel that repeats it."""
        body, more = bytearray(), True
        declared = int(headers.get("content-length", 0))
        try:
            async with asyncio.timeout(self._seconds):
                while more and max(declared, len(body)) <= MOST_BODY_BYTES:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise HTTPException(_GONE, "The client has gone.")
                    body += message["body"]
                    more = message["more_body"]
        except TimeoutError:
            late = f"The request did not arrive within {self._seconds:g} seconds. Send it again."
            raise HTTPException(408, late, {"Connection": "close"}) from None
        if more or len(body) > MOST_BODY_BYTES:
            raise HTTPException(413, f"The request is over {MOST_BODY_BYTES:,} bytes. Send less.")
        waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def repeat() -> Message:
            return waiting.pop() if waiting else await receive()

        return repeat


def _check_head(scope: Scope) -> None:
    lines = ((scope["raw_path"], scope["query_string"]), *scope["headers"])
    if sum(len(name) + len(value) for name, value in lines) > MOST_HEAD_BYTES:
        raise HTTPException(400, LONG_HEAD)


def _secret(headers: Headers) -> bytes:
    """Basic is for browsers, which ask for a password, and for clients that take only a URL."""
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return given.strip().encode("latin-1")
    try:
        return base64.b64decode(given).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
