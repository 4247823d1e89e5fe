"""Submitting batches, following them and steering them."""

from typing import Annotated

import anyio.to_thread
from fastapi import APIRouter, BackgroundTasks, Query, Request, Response

from puzzlemill.api.backend import Backend
from puzzlemill.api.inputs import Upload
from puzzlemill.api.options import read_options
from puzzlemill.api.status import BatchStats, BatchStatus
from puzzlemill.formats.input import ReadOptions
from puzzlemill.web import bodies
from puzzlemill.web.context import NamedBatch, Shared
from puzzlemill.web.parameters import (
    CheckParameters,
    ListParameters,
    RetryParameters,
    StatsParameters,
    SubmitParameters,
    UploadParameters,
)
from puzzlemill.web.responses import documented

_FILE = {"type": "string", "format": "binary", "examples": ['{"board": "4 1 2/5 0 3"}']}
_ANSWERS = {"type": "string", "format": "binary", "description": "A judge's output, or a zip."}
_FORM = {
    "type": "object",
    "properties": {"file": _FILE, "answers": _ANSWERS},
    "required": ["file"],
    "additionalProperties": False,
}
_UPLOAD = {
    "required": True,
    "description": "A file in any input format. A body of any other type is taken as it is.",
    "content": {
        "application/octet-stream": {"schema": _FILE},
        "multipart/form-data": {"schema": _FORM},
    },
}

router = APIRouter(prefix="/api/batches", tags=["batches"])


def reading_options(options: UploadParameters) -> ReadOptions:
    return read_options(
        **options.model_dump(include=UploadParameters.model_fields.keys() - {"filename"})
    )


@router.post(
    "", status_code=201, responses=documented(408, 409, 413), openapi_extra={"requestBody": _UPLOAD}
)
async def submit(
    request: Request,
    response: Response,
    context: Shared,
    options: Annotated[SubmitParameters, Query()],
) -> BatchStatus:
    """Store a file as a batch, and queue it. A bad record becomes an `invalid` result.

    Any option of a check, or the form field `answers`, makes it a check.
    """
    reading_options(options)  # a bad option is refused before the body is read
    given = options.model_dump(exclude={"filename"}, exclude_defaults=True)

    def store(sent: dict[str, Upload]) -> BatchStatus:
        if "answers" in sent or given.keys() & CheckParameters.model_fields:
            return context.mill.check(sent["file"], answers=sent.get("answers"), **given).status()
        return context.mill.submit(sent["file"], **given).status()

    limit = context.settings.upload_mb
    async with (
        context.uploads.taken(request.scope),
        bodies.uploads(request, limit, options.filename, ["answers"]) as sent,
    ):
        status = await anyio.to_thread.run_sync(store, sent, limiter=context.loaders)
    response.headers["Location"] = f"{request.url.path}/{status.batch}"
    return status


@router.get("")
def list_batches(context: Shared, options: Annotated[ListParameters, Query()]) -> list[BatchStatus]:
    """The latest first."""
    return context.mill.batches(options.limit)


@router.get("/{batch}", responses=documented(404))
def status(batch: NamedBatch) -> BatchStatus:
    """How far the batch has got."""
    return batch.status()


@router.get("/{batch}/stats", responses=documented(404))
def stats(batch: NamedBatch, options: Annotated[StatsParameters, Query()]) -> BatchStats:
    """Counts, and for each kind a histogram of answers."""
    return batch.stats(by_file=options.by == "file")


@router.post("/{batch}/pause", responses=documented(404, 409))
def pause(batch: NamedBatch) -> BatchStatus:
    """Start no more of its work."""
    batch.pause()
    return batch.status()


@router.post("/{batch}/resume", responses=documented(404, 409))
def resume(batch: NamedBatch) -> BatchStatus:
    """Go on after a pause or a cancel."""
    batch.resume()
    return batch.status()


@router.post("/{batch}/cancel", responses=documented(404, 409))
def cancel(batch: NamedBatch) -> BatchStatus:
    """Stop now, and keep the results so far."""
    batch.cancel()
    return batch.status()


@router.post("/{batch}/retry", responses=documented(404, 409))
async def retry(
    context: Shared, batch: NamedBatch, options: Annotated[RetryParameters, Query()]
) -> BatchStatus:
    """Run again what failed, is undecided or is not proven optimal."""
    await anyio.to_thread.run_sync(batch.retry, options.time_limit, limiter=context.retriers)
    return await anyio.to_thread.run_sync(batch.status)


@router.delete("/{batch}", status_code=204, response_class=Response, responses=documented(404))
def delete(context: Shared, batch: NamedBatch, later: BackgroundTasks) -> None:
    """Remove the batch with its results."""
    batch.backend.hide(batch.id)
    later.add_task(_remove_rows, batch.backend, context.deleters)


async def _remove_rows(backend: Backend, threads: anyio.CapacityLimiter) -> None:
    while await anyio.to_thread.run_sync(backend.remove_hidden_slice, limiter=threads):
        pass
