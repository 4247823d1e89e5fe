"""Imports the libraries that it is given, then forks a command for each client.

Its standard input is the socket that it listens on.
"""

import gc
import io
import marshal
import os
import runpy
import select
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module

# Python or a library reads these as it starts, which for a fork is too late.
READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_", "TZ", "TMPDIR", "NUMBA_", "PSYCOPG_")


def read_at_start(environment):
    return {name: value for name, value in environment.items() if name.startswith(READ_AT_START)}


def serve(libraries):
    parent, settings = os.getppid(), read_at_start(os.environ)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does before it imports
    gc.disable()
    for library in libraries:
        import_module(library)
    if "numba" in libraries:  # it puts off half of its imports until the first kernel is loaded
        import_module("numba.core.registry").cpu_target.target_context.refresh()
    gc.freeze()  # or each fork's collector would copy all of this memory
    gc.enable()
    listener = socket.socket(fileno=os.dup(0))
    while os.getppid() == parent:
        if select.select([listener], [], [], 1)[0]:
            with listener.accept()[0] as client:
                if not os.fork():
                    listener.close()
                    exit_after(attend, client, settings)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def exit_after(function, *arguments):
    """A fork must never return into its parent's loop."""
    try:
        function(*arguments)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def attend(client, settings):
    """Run one client's command, and tell it the exit status."""
    streams = socket.recv_fds(client, 1, 3)[1]
    with client.makefile("rb") as request:
        arguments, folder, environment = marshal.load(request)
    if read_at_start(environment) != settings:
        return client.sendall(b"start afresh")
    if not (child := os.fork()):
        client.close()
        exit_after(run, streams, arguments, folder, environment)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    woken, wake = os.pipe2(os.O_NONBLOCK)
    signal.set_wakeup_fd(wake)
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        if client in select.select([client, woken], [], [])[0]:  # the client is gone
            os.kill(child, signal.SIGKILL)
            return os.waitpid(child, 0)
        os.read(woken, 1)
    return client.sendall(b"%d" % os.waitstatus_to_exitcode(ended[1]))


def run(streams, arguments, folder, environment):
    """Become what `python -m puzzlemill` would be."""
    for number, (name, stream) in enumerate(
        zip(("stdin", "stdout", "stderr"), streams, strict=True)
    ):
        os.dup2(stream, number)
        os.close(stream)
        setattr(sys, name, reopened(getattr(sys, name)))
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path.insert(0, folder)
    sys.argv[1:] = arguments
    runpy.run_module("puzzlemill", run_name="__main__", alter_sys=True)


def reopened(old):
    """The old object remembers whether its file could seek, and whether it was a terminal."""
    raw = io.FileIO(old.fileno(), old.mode, closefd=False)
    raw.name = old.name
    return io.TextIOWrapper(
        raw if isinstance(old.buffer, io.RawIOBase) else type(old.buffer)(raw),
        old.encoding,
        old.errors,
        newline="\n",
        line_buffering=old.line_buffering or raw.isatty(),
        write_through=old.write_through,
    )


if __name__ == "__main__":
    serve(sys.argv[1:])
