"""Limits on a request's line and headers, which uvicorn would otherwise collect without end."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from graphqa.server.settings import LONG_HEAD, MOST_HEAD_BYTES


def bounded_protocol(seconds: float) -> type[asyncio.Protocol]:
    """A connection that is closed if a request's head is too long or too slow."""

    class Bounded(HttpToolsProtocol):
        _deadline: asyncio.TimerHandle | None = None
        _received = 0

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._await_head()

        def connection_lost(self, exc: Exception | None) -> None:
            self._stop_waiting()
            super().connection_lost(exc)

        def data_received(self, data: Any) -> None:  # Its type varies with uvicorn.
            super().data_received(data)
            if self._deadline and not self.transport.is_closing():
                self._received += len(data)
                if self._received > MOST_HEAD_BYTES:
                    self.send_400_response(LONG_HEAD)

        def on_message_begin(self) -> None:
            super().on_message_begin()
            self._await_head()

        def on_headers_complete(self) -> None:
            self._stop_waiting()
            super().on_headers_complete()

        def _await_head(self) -> None:
            self._deadline = self._deadline or self.loop.call_later(seconds, self.transport.close)

        def _stop_waiting(self) -> None:
            if self._deadline:
                self._deadline.cancel()
            self._deadline, self._received = None, 0

    return Bounded
