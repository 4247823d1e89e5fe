"""Request bodies, taken in within a limit.

A body goes to a temporary file before it is read, so a slow client holds no thread, one that waits
holds little memory, and one that goes away leaves no batch behind.
"""

import io
import re
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

import anyio
from fastapi import HTTPException, Request
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from puzzlemill.api.inputs import Upload
from puzzlemill.errors import InputError
from puzzlemill.web.settings import MEGABYTE, STALLED_SECONDS

LONGEST_FILE_NAME = 200
_TAIL_BYTES = 16


@asynccontextmanager
async def spooled(request: Request, limit_mb: int) -> AsyncIterator[BinaryIO]:
    with SpooledTemporaryFile(MEGABYTE) as file:
        received = UploadFile(cast(BinaryIO, file))  # which writes to disk on a thread
        async for piece in _pieces(request, limit_mb):
            await received.write(piece)
        file.seek(0)
        yield received.file


@asynccontextmanager
async def uploads(
    request: Request, limit_mb: int, name: str | None, others: Collection[str] = ()
) -> AsyncIterator[dict[str, Upload]]:
    """By the form's fields: `file`, which a raw body also is, and any of the `others`."""
    # Any other type is raw: curl calls a body a URL-encoded form unless it is told not to.
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        async with spooled(request, limit_mb) as file:
            yield {"file": Upload(file, _label(name) or "upload")}
        return
    form = await _form(request, limit_mb, others)
    try:
        found = {field: _upload(sent, field) for field, sent in form.items()}
        yield found | {"file": _upload(form["file"], "upload", name)}
    finally:
        with anyio.CancelScope(shield=True):
            await form.close()


def _upload(sent: UploadFile | str, otherwise: str, name: str | None = None) -> Upload:
    if isinstance(sent, str):
        sent = UploadFile(io.BytesIO(sent.encode(errors="replace")))
    return Upload(sent.file, _label(name or sent.filename) or otherwise)


def _label(name: str | None) -> str:
    return re.split(r"[/\\]", name or "")[-1][-LONGEST_FILE_NAME:]


async def _pieces(request: Request, limit_mb: int) -> AsyncGenerator[bytes, None]:
    too_large = HTTPException(413, f"the body is larger than the limit of {limit_mb:,} MB")
    left = limit_mb * MEGABYTE
    if int(request.headers.get("content-length", 0)) > left:
        raise too_large
    stream = request.stream()
    while True:
        try:
            with anyio.fail_after(STALLED_SECONDS):
                piece = await anext(stream, None)
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "the body stopped before its end") from None
        if piece is None:
            return
        if (left := left - len(piece)) < 0:
            raise too_large
        yield piece


async def _form(request: Request, limit_mb: int, others: Collection[str]) -> FormData:
    tail = b""

    async def watched() -> AsyncGenerator[bytes, None]:
        nonlocal tail
        async for piece in _pieces(request, limit_mb):
            tail = (tail + piece[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            yield piece

    try:
        form = await MultiPartParser(request.headers, watched(), max_files=3, max_fields=3).parse()
    except (MultiPartException, ValueError, LookupError) as error:
        raise InputError(f"the form cannot be read: {getattr(error, 'message', error)}") from None
    # The parser drops a last field that was cut short, and says nothing.
    is_whole = len(form) > len(others) or tail.rstrip().endswith(b"--")
    if not is_whole or len(form.multi_items()) > len(form) or form.keys() - set(others) != {"file"}:
        await form.close()
        optional = "".join(f", and may have `{field}`" for field in others)
        raise InputError(
            f"the form must have one whole field, `file`{optional}; options go in the query"
        )
    return form
