"""Submitting batches, following them and steering them."""

from typing import Annotated, Any

import anyio.to_thread
from fastapi import APIRouter, BackgroundTasks, Query, Request, Response

from puzzlemill.api.backend import Backend
from puzzlemill.api.check import submissions
from puzzlemill.api.options import read_options
from puzzlemill.api.status import BatchStats, BatchStatus
from puzzlemill.api.submit import submit as submit_records
from puzzlemill.formats.claims.options import CheckOptions, listed
from puzzlemill.formats.reading import ReadOptions, read_stream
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
    reading, mill = reading_options(options), context.mill
    grading = options.model_dump(include=set(CheckParameters.model_fields), exclude_defaults=True)
    terms = options.model_dump(
        exclude={*UploadParameters.model_fields, *CheckParameters.model_fields}
    )

    def store(sent: dict[str, bodies.Upload]) -> BatchStatus:
        answers = sent.get("answers")
        if not (grading or answers):
            records = read_stream(*sent["file"], reading, lambda _: None)
            return mill.backend.status(submit_records(mill.backend, records, **terms))
        given: dict[str, Any] = {**grading, "require": frozenset(listed(options.require))}
        wanted = CheckOptions(**given, answers=(answers.name,) if answers else ())
        records = read_stream(*sent["file"], wanted.reading(reading), lambda _: None)
        with submissions(
            records, wanted, mill.backend.reporter, answers.file if answers else None
        ) as [submission]:
            return submission.submit(mill.backend, **terms).status()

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
