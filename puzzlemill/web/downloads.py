"""Results on their way to a client, as a file or as a page. Each holds a place until it is sent."""

import asyncio
import re
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import anyio.to_thread
from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from puzzlemill.api.batch import Batch
from puzzlemill.api.filters import Page, Query, query_of
from puzzlemill.api.selection import Selection
from puzzlemill.formats.output import FORMATS, Layout, WriteOptions, render
from puzzlemill.web.connection import connection_of
from puzzlemill.web.parameters import FilterParameters
from puzzlemill.web.places import Places
from puzzlemill.web.responses import Json
from puzzlemill.web.settings import MOST_PAGE_BYTES, MOST_PAGE_RESULTS, PAGE_RESULTS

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
                # A send waits until the client has read the last one. Sending nothing first means
                # that we wait for a slow client without holding the next piece in memory.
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


class ResultsFound(NamedTuple):
    parts: list[Page]
    layout: Layout
    next: str | None


def query_from(filters: FilterParameters) -> Query:
    chosen = filters.model_dump(include=FilterParameters.model_fields.keys() - {"after", "offset"})
    return replace(query_of(**chosen), after=filters.after, offset=filters.offset)


def find_page(request: Request, batch: Batch, query: Query) -> ResultsFound:
    """Huge puzzles make a page shorter than was asked for."""
    wanted = min(PAGE_RESULTS if query.limit is None else query.limit, MOST_PAGE_RESULTS)
    parts: list[Page] = []
    count = size = 0
    selection = Selection(batch.backend, [batch.id])
    with closing(selection.pages(replace(query, limit=wanted and wanted + 1))) as pages:
        for page in pages:
            room = 0 if size >= MOST_PAGE_BYTES else wanted - count
            if room:
                parts.append(page.take(slice(room)))
                count += len(parts[-1])
                size += sum(map(len, filter(None, page.puzzle + page.solution + page.extra)))
            if len(page) > room:
                address = _next(request, query, parts[-1].position[-1], count)
                return ResultsFound(parts, selection.layout, address)
    return ResultsFound(parts, selection.layout, None)


def _next(request: Request, query: Query, last_position: int, count: int) -> str:
    if query.sort == "position":  # by key, so that a late page costs what the first does
        url = request.url.remove_query_params("offset")
        return str(url.include_query_params(after=last_position))
    return str(request.url.include_query_params(offset=query.offset + count))
