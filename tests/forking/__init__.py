"""The `puzzlemill` command, forked from a Python that has already imported the libraries.

Those imports are most of what a short command costs. `client.py` takes the command's place in
`subprocess` or in a shell, and has `server.py` run the real one on the client's own standard
streams, arguments, folder and environment. Each fork imports puzzlemill itself afresh.

The command is not a child of its caller, and dies when the client does. So a test of start-up,
signals, limits or memory starts `tests.support.COMMAND` instead.
"""

import atexit
import functools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

HERE = Path(__file__).parent
# Not Numba or tqdm: the product acts on whether they are loaded.
LIBRARIES = (
    *("alembic.command", "alembic.config", "click", "filelock", "numpy.random", "orjson"),
    *("platformdirs", "psutil", "psycopg", "redis", "xxhash"),
    *("sqlalchemy.dialects.postgresql", "sqlalchemy.dialects.sqlite"),
)

_environment = dict(os.environ)  # before any test has changed it
_starting = threading.Lock()


def command(*more_libraries):
    """The words that stand for `puzzlemill`."""
    if sys.platform != "linux":  # elsewhere, system libraries do not survive a fork
        return [sys.executable, "-m", "puzzlemill"]
    with _starting:
        address = _server(*LIBRARIES, *more_libraries)
    return [sys.executable, "-I", "-S", str(HERE / "client.py"), address]


@functools.cache
def _server(*libraries):
    """Its address. Clients may connect at once, and are served when the imports are done."""
    folder = tempfile.mkdtemp(prefix="puzzlemill-forks-")
    address = os.path.join(folder, "socket")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        server = subprocess.Popen(
            [sys.executable, "-P", HERE / "server.py", *libraries],
            stdin=listener,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=_environment,
        )

    @atexit.register
    def stop():
        server.kill()
        server.wait()
        shutil.rmtree(folder)

    return address
