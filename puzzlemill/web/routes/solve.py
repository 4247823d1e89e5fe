"""One puzzle in, its result out, and nothing stored: within limits of time and of concurrency."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, BinaryIO

from fastapi import APIRouter, HTTPException, Query, Request, Response
from starlette.types import Scope

from puzzlemill.api import direct
from puzzlemill.api.hints import Hints
from puzzlemill.api.result import Result
from puzzlemill.errors import InputError, Unavailable
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.literals import Fault, load_json
from puzzlemill.web import bodies, settings
from puzzlemill.web.context import Shared
from puzzlemill.web.parameters import SolveParameters
from puzzlemill.web.places import Places
from puzzlemill.web.responses import Json, documented
from puzzlemill.web.routes.results import AnyResult

_RECORD = {
    "anyOf": [{"type": "object"}, {"type": "array", "items": {}}, {"type": "string"}],
    "examples": [json.loads(kind.example) for kind in KINDS.values() if kind.example],
}
_BODY = {
    "required": True,
    "description": "One input record, or a bare puzzle.",
    "content": {"application/json": {"schema": _RECORD}},
}

_warm_up = partial(direct.solve, "1 2 3/4 5 6/7 0 8", progress=False)
BUSY = "as many puzzles as are allowed are being solved; try again, or submit a batch"

router = APIRouter(tags=["results"])


@router.post(
    "/api/solve",
    response_model=AnyResult,
    responses=documented(408, 413),
    openapi_extra={"requestBody": _BODY},
)
async def solve(
    request: Request, context: Shared, options: Annotated[SolveParameters, Query()]
) -> Response:
    """Solve one puzzle in the server. A malformed one gives a result that is `invalid`."""
    async with (
        context.solve_bodies.taken(request.scope),
        bodies.spooled(request, settings.SOLVE_BODY_MB) as body,
    ):
        result = await request.app.state.solver.solve(request.scope, body, **options.model_dump())
    return Json(result.to_dict())


class Solver:
    """A request waits for a place while places change hands, and is refused when they do not.

    So a burst of easy puzzles is served, and nobody queues behind long searches.
    """

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(settings.SOLVES_AT_ONCE[0])
        self._places = Places(*settings.SOLVES_AT_ONCE)
        self._changed_at = self._cpu_at_change = 0.0
        self._hints = Hints()
        self._warm: asyncio.Future[Result] | None = None

    async def solve(
        self, scope: Scope, body: BinaryIO, time_limit: float, **options: Any
    ) -> Result:
        loop = asyncio.get_running_loop()
        allowed = time_limit + settings.SOLVE_GRACE_SECONDS
        try:
            async with asyncio.timeout(allowed):
                # Loading the kernels would otherwise look like a long search.
                self._warm = self._warm or loop.run_in_executor(self._threads, _warm_up)
                await asyncio.wait([self._warm])
                give_back = await self._places.take(scope, self._refuse_if_stuck)
                self._note_change()
                job = partial(_solve, body, hints=self._hints, time_limit=time_limit, **options)
                running = loop.run_in_executor(self._threads, job)
                # The work keeps its place even if the request has passed its deadline.
                running.add_done_callback(lambda _: self._note_change())
                running.add_done_callback(lambda _: give_back())
                return await asyncio.shield(running)
        except TimeoutError:
            raise Unavailable(
                f"no answer in {allowed:g} s; if a table is being built for this size, that goes"
                " on: try again later, or submit the puzzle as a batch"
            ) from None

    def _note_change(self) -> None:
        self._changed_at, self._cpu_at_change = time.monotonic(), time.process_time()

    def _refuse_if_stuck(self) -> None:
        """CPU time counts too: by the clock alone, easy puzzles on a busy machine look hard."""
        waited = time.monotonic() - self._changed_at
        worked = time.process_time() - self._cpu_at_change
        least, most = settings.SOLVE_PATIENCE_SECONDS
        if min(waited, worked) > least or waited > most:
            raise HTTPException(429, BUSY, {"Retry-After": "1"})


def _solve(body: BinaryIO, hints: Hints, moves: str, **options: Any) -> Result:
    try:
        record = load_json(body.read().decode("utf-8-sig"))
    except UnicodeError:
        raise InputError("the body is not UTF-8") from None
    except Fault as fault:
        raise InputError(f"the body: {fault}") from None
    if not isinstance(record, dict | list | str):
        raise InputError('the body is a record such as {"board": "4 1 2/5 0 3"}, or a puzzle')
    result = hints.shortest(direct.solve(record, progress=False, **options))
    return replace(direct.in_notation(result, moves), source="request:1")
