"""A cap on the requests that are served at once, which no one client can use up."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import anyio
from fastapi import HTTPException
from starlette.types import Scope

from puzzlemill.web import settings
from puzzlemill.web.connection import Connection, connection_of
from puzzlemill.web.proxy import client_of

CHECK_SECONDS = 0.25


@dataclass(eq=False)
class _Ticket:
    client: str
    connection: Connection | None
    granted: asyncio.Event = field(default_factory=asyncio.Event)
    evicted: bool = False

    @property
    def stalled_seconds(self) -> int:
        return self.connection.stalled_seconds if self.connection else 0


class Places:
    """Requests wait in order. While any does, a holder that has stopped reading is evicted."""

    def __init__(self, total: int, per_client: int) -> None:
        self.threads = anyio.CapacityLimiter(total)  # apart from the threads of other routes
        self._total, self._per_client = total, per_client
        self._holders: list[_Ticket] = []
        self._waiting: list[_Ticket] = []

    @asynccontextmanager
    async def taken(self, scope: Scope) -> AsyncIterator[None]:
        give_back = await self.take(scope)
        try:
            yield
        finally:
            give_back()

    async def take(
        self, scope: Scope, while_waiting: Callable[[], None] = lambda: None
    ) -> Callable[[], None]:
        """Return the function that gives the place back. `while_waiting` may raise, to give up."""
        ticket = _Ticket(client_of(scope), connection_of(scope))
        if len(_of_same_client(self._waiting, ticket)) >= settings.WAITING_PER_CLIENT:
            cause = "too many requests of this kind wait from this address; send fewer at once"
            raise HTTPException(429, cause, {"Retry-After": str(settings.EVICTION_SECONDS)})
        self._waiting.append(ticket)
        try:
            self._grant(newest_first=False)
            while not ticket.granted.is_set():
                while_waiting()
                self._evict_for(ticket)
                with anyio.move_on_after(CHECK_SECONDS):
                    await ticket.granted.wait()
        except BaseException:
            self._leave(ticket)
            raise
        return lambda: self._leave(ticket)

    def _leave(self, ticket: _Ticket) -> None:
        (self._holders if ticket.granted.is_set() else self._waiting).remove(ticket)
        # Requests that queued right behind a stalled one tend to stall too, so newer ones go first.
        self._grant(newest_first=ticket.evicted)

    def _grant(self, newest_first: bool) -> None:
        for ticket in self._waiting[:: -1 if newest_first else 1]:
            if len(self._holders) == self._total:
                return
            if len(_of_same_client(self._holders, ticket)) < self._per_client:
                self._waiting.remove(ticket)
                self._holders.append(ticket)
                ticket.granted.set()

    def _evict_for(self, ticket: _Ticket) -> None:
        own = _of_same_client(self._holders, ticket)
        in_the_way = own if len(own) == self._per_client else self._holders
        worst = max(in_the_way, key=lambda holder: holder.stalled_seconds)
        if worst.connection and worst.stalled_seconds >= settings.EVICTION_SECONDS:
            worst.evicted = True
            worst.connection.reset()


def _of_same_client(tickets: list[_Ticket], ticket: _Ticket) -> list[_Ticket]:
    return [other for other in tickets if other.client == ticket.client]
