"""Running the application until a signal stops it."""

import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress

import uvicorn

from puzzlemill.api.mill import Mill
from puzzlemill.api.workers import child_worker, log_only_warnings
from puzzlemill.web.app import create_app
from puzzlemill.web.connection import Connection
from puzzlemill.web.listener import url_of
from puzzlemill.web.settings import KEEP_ALIVE_SECONDS, Settings

STOP_SECONDS = 3


def run(
    mill: Mill,
    settings: Settings,
    listener: socket.socket,
    cores: int,
    note: Callable[[str], object],
) -> None:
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
