"""Listening on a port until told to stop, and then finishing the requests in hand."""

from __future__ import annotations

import asyncio
import logging
import math
import os
import signal
import socket
from functools import partial
from typing import TYPE_CHECKING

from graphqa.errors import InputError
from graphqa.files import cause
from graphqa.server.service import Service
from graphqa.server.settings import Access

if TYPE_CHECKING:
    import uvicorn

_log = logging.getLogger(__name__)


def resolve(host: str) -> str:
    """The address that a name stands for, IPv4 if it has one."""
    try:
        return str(min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))[4][0])
    except (OSError, UnicodeError):
        raise InputError(
            f"--host {host!r} is not an address. Give one such as 127.0.0.1."
        ) from None


def run(service: Service, access: Access, port: int, datasets: tuple[str, ...]) -> None:
    """Serve until SIGINT or SIGTERM. SIGHUP reopens the graph."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, partial(_hang_up, service, os.isatty(2)))
    with _listen(access.address, port) as listener:
        asyncio.run(_serve(service, access, listener, datasets))


def _hang_up(service: Service, had_terminal: bool, *_: object) -> None:
    """The same signal says that a terminal has closed, which must not leave a server behind."""
    if had_terminal and not os.isatty(2):
        signal.raise_signal(signal.SIGINT)
    else:
        service.reload()


def _listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        reason = cause(error).partition(" (")[0]
        raise InputError(
            f"Cannot listen on port {port} of {address}: {reason}. Choose another --port or --host."
        ) from error
    # Without this, a reply's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _serve(
    service: Service, access: Access, listener: socket.socket, datasets: tuple[str, ...]
) -> None:
    # FastAPI is imported while the first worker opens the graph.
    making = asyncio.create_task(asyncio.to_thread(_server, service, access, datasets))
    async with service.running():
        server = await making
        # uvicorn raises these again once it has stopped, which must not cut the closing short.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
        host = f"[{access.address}]" if ":" in access.address else access.address
        url = f"http://{host}:{listener.getsockname()[1]}/"
        _log.info("Serving %s at %s", service.current, url)
        await server.serve([listener])
    _log.info("Stopped.")


def _server(service: Service, access: Access, datasets: tuple[str, ...]) -> uvicorn.Server:
    import uvicorn

    from graphqa.server.app import create_app
    from graphqa.server.connections import bounded_protocol

    seconds = service.limits.seconds
    config = uvicorn.Config(
        create_app(service, access, datasets),
        http=bounded_protocol(seconds),
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=math.ceil(seconds) + 1,
    )
    return uvicorn.Server(config)
