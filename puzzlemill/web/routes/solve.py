"""One puzzle in, its result out, and nothing stored."""

import json
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from puzzlemill.solvers.kinds import KINDS
from puzzlemill.web import bodies
from puzzlemill.web.context import Shared
from puzzlemill.web.parameters import SolveParameters
from puzzlemill.web.responses import Json, documented
from puzzlemill.web.routes.results import AnyResult
from puzzlemill.web.settings import SOLVE_BODY_MB

_RECORD = {
    "anyOf": [{"type": "object"}, {"type": "array", "items": {}}, {"type": "string"}],
    "examples": [json.loads(kind.example) for kind in KINDS.values() if kind.example],
}
_BODY = {
    "required": True,
    "description": "One input record, or a bare puzzle.",
    "content": {"application/json": {"schema": _RECORD}},
}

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
        bodies.spooled(request, SOLVE_BODY_MB) as body,
    ):
        result = await context.solver.solve(request.scope, body, **options.model_dump())
    return Json(result.to_dict())
