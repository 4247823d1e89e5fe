"""Starting the Celery pool as a process of its own, and killing it with all its children."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

from puzzlemill.models.database import Database

# How a child of the pool knows its worker, and tells the supervisor of a fault that lasts.
NAME_VARIABLE = "PUZZLEMILL_WORKER_NAME"
SUPERVISOR_VARIABLE = "PUZZLEMILL_SUPERVISOR_PID"
GIVE_UP = signal.SIGUSR1


def start_pool(database: Database, name: str, slots: int) -> subprocess.Popen[bytes]:
    identity = {NAME_VARIABLE: name, SUPERVISOR_VARIABLE: str(os.getpid())}
    return start_module(database, "puzzlemill.worker.pool", str(slots), **identity)


def start_module(
    database: Database, module: str, *arguments: str, **variables: str
) -> subprocess.Popen[bytes]:
    # The URL goes in the environment, because arguments are visible to every user of the host.
    environment = {**os.environ, "PUZZLEMILL_DATABASE_URL": database.url, "C_FORCE_ROOT": "1"}
    # Celery would put these ahead of its settings.
    for name in [name for name in environment if name.startswith("CELERY_")]:
        del environment[name]
    command = [sys.executable, "-P", "-W", "ignore", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment | variables)


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    """Every commit is fenced and whole, so nothing is gained by asking nicely."""
    children = []
    if process.poll() is None:
        with suppress(psutil.Error):
            children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    process.communicate()
