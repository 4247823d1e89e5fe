"""Health, metrics and the workers."""

from functools import partial
from typing import Literal

import anyio
import anyio.to_thread
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Gauge, generate_latest
from pydantic import BaseModel

from puzzlemill.api.filters import STATUSES
from puzzlemill.api.status import WorkerStatus
from puzzlemill.errors import PuzzlemillError, Unavailable
from puzzlemill.web.context import Shared

PROBE_SECONDS = 5
STATES = ("loading", "queued", "running", "paused", "done", "cancelled")

router = APIRouter(tags=["monitoring"])


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/healthz")
async def health(context: Shared) -> Health:
    """Whether the server and its database answer. It needs no token, so it tells nothing more."""
    try:
        with anyio.fail_after(PROBE_SECONDS):
            await anyio.to_thread.run_sync(
                context.mill.batches, 0, limiter=context.probers, abandon_on_cancel=True
            )
    except (PuzzlemillError, TimeoutError):
        raise Unavailable("the database does not answer") from None
    return Health(status="ok")


@router.get("/api/workers")
def workers(context: Shared) -> list[WorkerStatus]:
    """Those alive."""
    return context.mill.workers()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(context: Shared) -> Response:
    """For Prometheus. They are read from the database, so every server gives the same."""
    mill, registry = context.mill, CollectorRegistry()
    gauge = partial(Gauge, namespace="puzzlemill", registry=registry)
    batches, backlog = mill.batches(None), mill.backend.backlog()
    puzzles = {status: sum(batch.counts[status] for batch in batches) for status in STATUSES}
    puzzles["pending"] = sum(batch.total for batch in batches) - sum(puzzles.values())
    states = {state: sum(batch.state == state for batch in batches) for state in STATES}
    for name, label, counts in (("puzzles", "status", puzzles), ("batches", "state", states)):
        labelled = gauge(name, f"Stored {name} by {label}.", [label])
        for value, count in counts.items():
            labelled.labels(value).set(count)
    gauge("queue_depth", "Chunks that wait for a worker.").set(backlog.chunks)
    oldest = "Since the oldest batch with a waiting chunk was submitted."
    gauge("oldest_waiting_chunk_age_seconds", oldest).set(backlog.oldest_seconds)
    gauge("live_workers", "Workers that are alive.").set(len(mill.workers()))
    return PlainTextResponse(generate_latest(registry), media_type="text/plain; version=0.0.4")
