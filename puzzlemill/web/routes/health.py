"""Health, metrics and the workers."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import anyio
import anyio.to_thread
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel

from puzzlemill.api.filters import STATUSES
from puzzlemill.api.mill import Mill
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
    registry = CollectorRegistry()
    registry.register(_Gauges(context.mill))
    return PlainTextResponse(generate_latest(registry), media_type="text/plain; version=0.0.4")


class _Gauges(Collector):
    def __init__(self, mill: Mill) -> None:
        self._mill = mill

    def collect(self) -> Iterator[GaugeMetricFamily]:
        batches, alive = self._mill.batches(None), self._mill.workers()
        backlog = self._mill.backend.backlog()
        puzzles = {status: sum(batch.counts[status] for batch in batches) for status in STATUSES}
        puzzles["pending"] = sum(batch.total for batch in batches) - sum(puzzles.values())
        states = Counter(batch.state for batch in batches)
        yield _by("status", "puzzles", puzzles)
        yield _by("state", "batches", {state: states[state] for state in STATES})
        for name, meaning, value in (
            ("queue_depth", "Chunks that wait for a worker.", backlog.chunks),
            (
                "oldest_waiting_chunk_age_seconds",
                "Since the oldest batch with a waiting chunk was submitted.",
                backlog.oldest_seconds,
            ),
            ("live_workers", "Workers that are alive.", len(alive)),
        ):
            yield GaugeMetricFamily(f"puzzlemill_{name}", meaning, value)


def _by(label: str, name: str, counts: dict[str, int]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"puzzlemill_{name}", f"Stored {name} by {label}.", labels=[label])
    for value, count in counts.items():
        gauge.add_metric([value], count)
    return gauge
