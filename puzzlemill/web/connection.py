"""A client's connection. Uvicorn alone would wait for ever on one that stops reading or sending."""

import asyncio
import socket
import struct
from contextlib import suppress

from starlette.types import Scope
from uvicorn.protocols.http.h11_impl import H11Protocol

from puzzlemill.web import settings

CHECK_SECONDS = 1
UNSENT_BYTES = 128 << 10


class Connection(H11Protocol):
    stalled_seconds = 0  # how long the client has read none of what waits to be sent
    _idle_seconds = 0  # since the last response, with no whole request head
    _unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = {**self.app_state, "connection": self}
        # Without this the system buffers megabytes, and a slow reader looks like a stalled one.
        with suppress(AttributeError, OSError):
            self._set_option(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
        self._timer = self.loop.call_later(CHECK_SECONDS, self._check)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self.stalled_seconds = 0
        super().connection_lost(exc)

    def resume_writing(self) -> None:
        self.stalled_seconds = self._unsent = 0
        super().resume_writing()

    def on_response_complete(self) -> None:
        self._idle_seconds = 0
        super().on_response_complete()

    def reset(self) -> None:
        """Abort. After a normal close, an HTTP/1.0 proxy would take half a download as whole."""
        with suppress(OSError):
            self._set_option(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.transport.abort()

    def _check(self) -> None:
        self._timer = self.loop.call_later(CHECK_SECONDS, self._check)
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        is_stalled = 0 < before <= self._unsent
        is_idle = not self._unsent and (self.cycle is None or self.cycle.response_complete)
        self.stalled_seconds = self.stalled_seconds + CHECK_SECONDS if is_stalled else 0
        self._idle_seconds = self._idle_seconds + CHECK_SECONDS if is_idle else 0
        if self.stalled_seconds >= settings.STALLED_SECONDS:
            self.reset()
        elif self._idle_seconds > settings.KEEP_ALIVE_SECONDS:
            self.transport.close()

    def _set_option(self, level: int, name: int, value: int | bytes) -> None:
        self.transport.get_extra_info("socket").setsockopt(level, name, value)


def connection_of(scope: Scope) -> Connection | None:
    """None where the application is called without our server."""
    connection: Connection | None = scope.get("state", {}).get("connection")
    return connection
