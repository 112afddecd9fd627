"""One query over HTTP: credentials, the time limit, retries and redirects."""

from __future__ import annotations

import base64
import time
import urllib.request
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse, IncompleteRead
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from graphqa.errors import BackendError
from graphqa.store.endpoint.settings import Endpoint, variable

AGENT = f"GraphQA/{version('graphqa')} (question answering; SPARQLWrapper)"
LARGEST_REPLY = 512 << 20
_FIRST_PAUSE = 0.25
_REDIRECTS = 3
_MOVED = (301, 302, 303, 307, 308)
_BUSY = (429, 502, 503)
_CREDENTIALS = f"Check {variable('user')} and {variable('password')}, or {variable('token')}."
_ADVICE = {401: _CREDENTIALS, 403: _CREDENTIALS} | dict.fromkeys(
    (404, 405), "Check that this is the URL that takes queries."
)


class RefusedQuery(BackendError):
    """The server is working, but cannot run this query."""


class Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


class Transport:
    """Sends queries to one endpoint. Safe to share between threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        pair = f"{endpoint.user}:{endpoint.password}".encode(errors="surrogateescape")
        self._basic = base64.b64encode(pair).decode() if endpoint.user else ""
        # urllib's usual handlers would drop a redirected query, and pass its credentials on.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler())
        self._opener.add_handler(urllib.request.HTTPHandler())
        if endpoint.url.lower().startswith("https"):
            self._opener.add_handler(urllib.request.HTTPSHandler())

    def send(self, query: str) -> Reply:
        """The server's reply, if its status is one of success."""
        endpoint = self._endpoint
        deadline = time.monotonic() + endpoint.timeout
        for attempt in range(endpoint.retries + 1):
            pause = _FIRST_PAUSE * 2**attempt
            try:
                reply = self._follow(query, deadline)
            except (OSError, HTTPException) as error:
                cause = getattr(error, "reason", error)
                if isinstance(cause, TimeoutError):
                    raise self.failure(
                        f"did not answer within {endpoint.timeout:g} s. "
                        f"Ask something narrower, or raise {variable('timeout')}."
                    ) from None
                trouble = f"cannot be reached ({self.quote(str(cause))})"
                if isinstance(cause, IncompleteRead):
                    trouble = "broke off its reply, as some servers do at their own time limit"
            else:
                if reply.status not in _BUSY:
                    return self._accepted(reply)
                trouble = f"is busy (status {reply.status})"
                if asked := _retry_after(reply.headers):
                    trouble, pause = f"{trouble} and asks for a wait of {asked:.0f} s", asked
            if attempt == endpoint.retries or time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
        raise self.failure(f"{trouble}. Check the server, or try again later.")

    def failure(self, what: str, kind: type[BackendError] = BackendError) -> BackendError:
        return kind(f"The endpoint {self._endpoint.name} {what}")

    def quote(self, text: str | bytes) -> str:
        """The start of what a server said, fit to print, and without any secret that it echoed."""
        text = text if isinstance(text, str) else text[:4000].decode(errors="replace")
        endpoint = self._endpoint
        for secret in (
            self._basic,
            endpoint.token,
            endpoint.password,
            urlsplit(endpoint.url).query,
        ):
            text = text.replace(secret, "***") if secret else text
        line = text.strip().partition("\n\n")[0]
        return " ".join("".join(c if c.isprintable() else " " for c in line).split())[:200]

    def _accepted(self, reply: Reply) -> Reply:
        if 200 <= reply.status < 300:
            return reply
        said = "" if reply.body.lstrip().startswith(b"<") else self.quote(reply.body).rstrip(".")
        advice = _ADVICE.get(reply.status, "Try other words, or check the server.")
        raise self.failure(
            f"refused a query (status {reply.status}{said and ': '}{said}). {advice}",
            RefusedQuery if reply.status in (400, 500) else BackendError,
        )

    def _follow(self, query: str, deadline: float) -> Reply:
        url = self._endpoint.url
        for _ in range(_REDIRECTS + 1):
            reply = self._post(url, query, deadline)
            if reply.status not in _MOVED:
                return reply
            location = reply.headers.get("Location", "")
            with suppress(ValueError):
                if urlsplit(target := urljoin(url, location))[:2] == urlsplit(url)[:2]:
                    url = target
                    continue
            raise self.failure(
                f"redirects to another server, {self.quote(location.partition('?')[0])}. "
                "If you trust that one, name its URL instead."
            )
        raise self.failure("redirects again and again. Check the URL.")

    def _post(self, url: str, query: str, deadline: float) -> Reply:
        """Always a POST, since servers refuse long URLs."""
        wrapper = SPARQLWrapper(url, returnFormat=JSON, agent=AGENT)
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.queryString = query  # `setQuery` would guess its form, and may guess an update.
        for graph in self._endpoint.graphs:
            wrapper.addParameter("default-graph-uri", graph)
        if self._basic or self._endpoint.token:
            scheme = f"Basic {self._basic}" if self._basic else f"Bearer {self._endpoint.token}"
            wrapper.addCustomHttpHeader("Authorization", scheme)
        with self._opener.open(wrapper._createRequest(), timeout=_left(deadline)) as response:
            return Reply(response.status, response.headers, self._read(response, deadline))

    def _read(self, response: HTTPResponse, deadline: float) -> bytes:
        body = bytearray()
        while _left(deadline) and (block := response.read1(1 << 20)):
            body += block
            if len(body) > LARGEST_REPLY:
                raise self.failure(
                    f"sent more than {LARGEST_REPLY >> 20} MB at once. Ask something narrower."
                )
        if response.length:
            raise IncompleteRead(b"")
        return bytes(body)


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _retry_after(headers: Message) -> float:
    """The seconds that a server asks for, as a number or a date; or else 0."""
    text = headers.get("Retry-After", "").strip()
    try:
        if text.isdecimal():
            return float(text)
        return max(parsedate_to_datetime(text).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return 0
