"""Results on their way to a client, as a file or as a page. Each holds a place until it is sent."""

import asyncio
import re
from collections.abc import Callable, Generator
from contextlib import closing

import anyio.to_thread
from fastapi import Response
from starlette.types import Receive, Scope, Send

from puzzlemill.api.batch import Batch
from puzzlemill.api.filters import Query
from puzzlemill.api.selection import Selection
from puzzlemill.formats.writing import FORMATS, WriteOptions, render
from puzzlemill.web.connection import connection_of
from puzzlemill.web.places import Places
from puzzlemill.web.responses import Json

Pieces = Generator[bytes, None, None]
Start = tuple[dict[str, str], Pieces]  # the headers, and the body to come


class Download(Response):
    """An error before the first piece is an ordinary refusal. A later one breaks the transfer.

    Nothing is read until there is a place, so a request that waits costs only its socket.
    """

    def __init__(self, places: Places, start: Callable[[], Start]) -> None:
        super().__init__()
        self._places, self._start = places, start

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with anyio.CancelScope() as transfer:
            listener = asyncio.create_task(_cancel_on_disconnect(receive, transfer))
            try:
                async with self._places.taken(scope):
                    await self._transfer(scope, send)
            finally:
                listener.cancel()

    async def _transfer(self, scope: Scope, send: Send) -> None:
        threads = self._places.threads
        headers, pieces = await anyio.to_thread.run_sync(self._start, limiter=threads)
        started = False
        try:
            piece = await anyio.to_thread.run_sync(next, pieces, None, limiter=threads)
            encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
            await send({"type": "http.response.start", "status": 200, "headers": encoded})
            started = True
            while piece is not None:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                # The next send waits for the client. An empty one does so with no piece in hand.
                piece = b""
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                piece = await anyio.to_thread.run_sync(next, pieces, None, limiter=threads)
            await send({"type": "http.response.body"})
        except BaseException:
            if started and (connection := connection_of(scope)):
                connection.reset()
            raise
        finally:
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(pieces.close, limiter=threads)


def as_body(
    places: Places, read: Callable[[], bytes], media_type: str = Json.media_type
) -> Download:
    def start() -> Start:
        body = read()
        headers = {"content-type": media_type, "content-length": str(len(body))}
        return headers, (piece for piece in [body])

    return Download(places, start)


def as_file(places: Places, batch: Batch, query: Query, options: WriteOptions) -> Download:
    def start() -> Start:
        selection = Selection(batch.backend, [batch.id])
        [status], format = selection.statuses, FORMATS[options.to]
        words = re.findall(r"[A-Za-z0-9]+", (status.name or "")[:60])
        words += ["partial"] * (status.state != "done")
        name = "-".join(["batch", str(batch.id), *words]) + format.extensions[0]
        headers = {
            "content-type": Response(media_type=format.media_type).headers["content-type"],
            "content-disposition": f'attachment; filename="{name}"',
        }
        return headers, _pieces(selection, query, options)

    return Download(places, start)


def _pieces(selection: Selection, query: Query, options: WriteOptions) -> Pieces:
    with closing(selection.pages(query)) as pages:
        yield from render(pages, options, selection.layout, lambda _: None)


async def _cancel_on_disconnect(receive: Receive, transfer: anyio.CancelScope) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    transfer.cancel()
