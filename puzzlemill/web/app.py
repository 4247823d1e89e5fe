"""The application with its routes and checks of access, and running it until it is stopped."""

import socket
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Any

import anyio.to_thread
import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from puzzlemill.api.mill import Mill
from puzzlemill.api.workers import child_worker, log_only_warnings
from puzzlemill.errors import PuzzlemillError
from puzzlemill.formats import Note
from puzzlemill.version import VERSION
from puzzlemill.web.access import AccessCheck
from puzzlemill.web.connection import Connection
from puzzlemill.web.context import Context
from puzzlemill.web.listener import url_of
from puzzlemill.web.proxy import Forwarded
from puzzlemill.web.responses import documented, on_error
from puzzlemill.web.routes import batches, health, page, results, solve
from puzzlemill.web.settings import KEEP_ALIVE_SECONDS, QUERIES_AT_ONCE, Settings

STOP_SECONDS = 3


def run(mill: Mill, settings: Settings, listener: socket.socket, cores: int, note: Note) -> None:
    log_only_warnings()
    database, broker = mill.backend.database, mill.backend.broker
    server = uvicorn.Server(config_of(mill, settings))

    def stop() -> None:
        server.should_exit = True

    # Once it has stopped, uvicorn raises again the signal that stopped it.
    with suppress(KeyboardInterrupt), ExitStack() as running:
        if broker:
            note(f"database: {database.name}; broker: {broker.name}")
        else:
            note(f"database: {database.name}; no broker, so this server does the work")
            running.enter_context(child_worker(database.url, cores, stop))
        note(f"serving on {url_of(listener)}, with {'a' if settings.token else 'no'} token")
        server.run([listener])


def config_of(mill: Mill, settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        create_app(mill, settings),
        log_config=None,
        access_log=False,
        server_header=False,
        http=Connection,
        ws="none",
        proxy_headers=False,  # the application reads them
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=STOP_SECONDS,
    )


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
    app.state.solver = solve.Solver()
    for module in (batches, results, solve, health, page):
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
