"""Request bodies, taken in within a limit.

A body goes to a temporary file before it is read, so a slow client holds no thread, one that waits
holds little memory, and one that goes away leaves no batch behind.
"""

import io
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, NamedTuple, cast

import anyio
from fastapi import HTTPException, Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from puzzlemill.errors import InputError
from puzzlemill.web.settings import MEGABYTE, STALLED_SECONDS

LONGEST_FILE_NAME = 200


class Upload(NamedTuple):
    file: BinaryIO
    name: str  # a label, never a path


@asynccontextmanager
async def spooled(request: Request, limit_mb: int) -> AsyncIterator[BinaryIO]:
    received = await _raw(_pieces(request, limit_mb))
    with received.file as file:
        file.seek(0)
        yield file


@asynccontextmanager
async def upload(request: Request, limit_mb: int, name: str | None) -> AsyncIterator[Upload]:
    pieces = _pieces(request, limit_mb)
    # Any other type is raw: curl calls a body a URL-encoded form unless it is told not to.
    is_form = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    received = await (_form_field(request, pieces) if is_form else _raw(pieces))
    try:
        await received.seek(0)
        label = re.split(r"[/\\]", name or received.filename or "")[-1][-LONGEST_FILE_NAME:]
        yield Upload(received.file, label or "upload")
    finally:
        received.file.close()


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


async def _raw(pieces: AsyncIterator[bytes]) -> UploadFile:
    received = UploadFile(cast(BinaryIO, SpooledTemporaryFile(MEGABYTE)))  # noqa: SIM115
    try:
        async for piece in pieces:
            await received.write(piece)
    except BaseException:
        received.file.close()
        raise
    return received


async def _form_field(request: Request, pieces: AsyncGenerator[bytes, None]) -> UploadFile:
    try:
        form = await MultiPartParser(request.headers, pieces, max_files=2, max_fields=2).parse()
    except (MultiPartException, ValueError, LookupError) as error:
        raise InputError(f"the form cannot be read: {getattr(error, 'message', error)}") from None
    if [name for name, _ in form.multi_items()] != ["file"]:
        await form.close()
        raise InputError("the form must have one whole field, `file`; options go in the query")
    field = form["file"]
    if isinstance(field, str):
        return UploadFile(io.BytesIO(field.encode(errors="replace")))
    return field
