"""The application: its routes, its checks of access and its schema."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anyio.to_thread
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from puzzlemill.api.mill import Mill
from puzzlemill.errors import PuzzlemillError
from puzzlemill.version import VERSION
from puzzlemill.web.access import AccessCheck
from puzzlemill.web.context import Context
from puzzlemill.web.proxy import Forwarded
from puzzlemill.web.responses import documented, on_error
from puzzlemill.web.routes import batches, monitoring, page, results, solve
from puzzlemill.web.settings import QUERIES_AT_ONCE, Settings


def create_app(mill: Mill, settings: Settings) -> FastAPI:
    app = FastAPI(
        title="puzzlemill",
        summary="Solves sliding-tile boards, fewest-mirrors grids and exact-time mazes in bulk.",
        version=VERSION,
        docs_url=None,  # both viewers load their scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        responses=documented(400, 401, 403, 429, 503),
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    context = app.state.context = Context(mill, settings)
    for module in (batches, results, solve, monitoring, page):
        app.include_router(module.router)
    for kind in (HTTPException, RequestValidationError, PuzzlemillError, OSError, Exception):
        app.add_exception_handler(kind, on_error)
    app.add_middleware(AccessCheck, settings=settings, sessions=context.sessions)
    app.add_middleware(Forwarded, settings=settings)  # the last one added runs first
    _correct(app.openapi(), needs_token=settings.token is not None)
    return app


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    anyio.to_thread.current_default_thread_limiter().total_tokens = QUERIES_AT_ONCE
    yield


def _correct(schema: dict[str, Any], needs_token: bool) -> None:
    """Put right what FastAPI assumes: we never answer 422, and a query has no null."""
    for name in ("HTTPValidationError", "ValidationError"):
        schema["components"]["schemas"].pop(name, None)
    for methods in schema["paths"].values():
        for operation in methods.values():
            operation["responses"].pop("422", None)
            for parameter in operation.get("parameters", ()):
                _drop_null(parameter["schema"])
    if needs_token:
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
        schema["paths"]["/healthz"]["get"]["security"] = []


def _drop_null(schema: dict[str, Any]) -> None:
    if {"type": "null"} in schema.get("anyOf", ()):
        schema["anyOf"].remove({"type": "null"})
        if len(schema["anyOf"]) == 1:
            schema.update(schema.pop("anyOf")[0])
