"""A user's program: it takes steps from standard input, and writes down what each one gives.

    python replay.py OUTPUTS.jsonl < steps

Any release's Python can run it, so it knows puzzlemill by its public names only. A step is one
line, whose first word is in `VERBS`. What must stay exactly as it is, such as an export, is written
down as lines of text. What may gain keys, such as a status, is written down as an object.
"""

import dataclasses
import inspect
import json
import os
import re
import shlex
import signal
import socket
import sqlite3
import sys
import tempfile
import time
import traceback
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

import httpx
import numpy as np
import psycopg
import pyarrow.parquet

import puzzlemill

[CONSOLE_SCRIPT] = entry_points(group="console_scripts", name="puzzlemill")
ERRORS = ("PuzzlemillError", "InputError", "NotFound", "Unavailable", "WaitTimeout")
# Of these keys only the presence is kept: their values follow the clock or the machine.
UNSTEADY = {"created_at", "started_at", "finished_at", "rate", "seconds_left"}
PROGRESS = {"state", "done", "counts"}
servers = []
client = httpx.Client(timeout=300, trust_env=False)


def start(arguments, stdout):
    """Fork the console script: a process of its own, without the seconds that imports take."""
    words, stdin = shlex.split(arguments), os.devnull
    if "<" in words:
        *words, _, stdin = words
    if child := os.fork():
        return child
    status = 1
    try:
        os.dup2(os.open(stdin, os.O_RDONLY), 0)
        os.dup2(stdout.fileno(), 1)
        sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
        sys.argv = ["puzzlemill", *words]
        status = CONSOLE_SCRIPT.load()()
    except SystemExit as stop:
        status = stop.code
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status or 0)


def run(arguments):
    with tempfile.TemporaryFile() as stdout:
        _, status = os.waitpid(start(arguments, stdout), 0)
        stdout.seek(0)
        return {"exit": os.waitstatus_to_exitcode(status), "stdout": contents(stdout.read())}


def run_for_status(arguments):
    ran = run(arguments)
    return {"exit": ran["exit"], "json": steady([json.loads(x) for x in ran["stdout"] if x])}


def crash(batch):
    """Kill `wait` in mid-batch, which leaves some results and a chunk under lease."""
    child = start(f"wait {batch} --workers 1", sys.stderr)
    until(lambda: sql(f"SELECT id FROM batches WHERE name = '{batch}' AND done > 0"))
    time.sleep(0.1)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)


def until(condition):
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(httpx.ConnectError):
            if value := condition():
                return value
        time.sleep(0.02)
    raise TimeoutError


def contents(data):
    if not data.startswith(b"PAR1"):
        return data.decode().split("\n")
    table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data)).read(use_threads=False)
    columns = ", ".join(f"{field.name} {field.type}" for field in table.schema)
    return [columns, *(repr(list(row.values())) for row in table.to_pylist())]


def file(name):
    if (path := Path(name)).is_dir():
        return [[str(entry), file(entry)] for entry in sorted(path.iterdir())]
    return contents(path.read_bytes())


def sql(query):
    url = os.environ["PUZZLEMILL_DATABASE_URL"]
    connect = sqlite3.connect if url.startswith("sqlite") else psycopg.connect
    with closing(connect(url.removeprefix("sqlite:///"))) as connection:
        return [repr(row) for row in connection.execute(query)]


def steady(value, unsteady=UNSTEADY):
    if dataclasses.is_dataclass(value):
        fields = value.to_dict()
        assert all(hasattr(value, name) for name in fields)
        return {"class": type(value).__name__, **steady(fields)}
    if isinstance(value, dict):
        return {k: "*" if k in unsteady else steady(v, unsteady) for k, v in value.items()}
    if isinstance(value, np.ndarray):
        return {"dtype": str(value.dtype), "values": value.tolist()}
    if isinstance(value, list | tuple):
        return [steady(item, unsteady) for item in value]
    return value


def signature(function):
    """Each parameter's default and, if it may be given without its name, its place."""
    return {
        p.name: {"default": repr(p.default)} | ({} if p.kind == p.KEYWORD_ONLY else {"place": n})
        for n, p in enumerate(inspect.signature(function).parameters.values())
        if p.kind != p.VAR_KEYWORD
    }


NAMES = {"puzzlemill": puzzlemill, "np": np, "Path": Path, "signature": signature}


def evaluate(expression):
    try:
        return steady(eval(expression, NAMES))
    except Exception as error:
        kinds = [getattr(puzzlemill, name) for name in ERRORS]
        kinds += [ValueError, LookupError, TimeoutError, AttributeError]
        return {"raises": {kind.__name__: True for kind in kinds if isinstance(error, kind)}}


def serve(arguments):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    servers.append(start(f"serve --port {port} {arguments}", sys.stderr))
    client.base_url = f"http://127.0.0.1:{port}"

    def answers():
        assert (ended := os.waitpid(servers[-1], os.WNOHANG)) == (0, 0), f"it ended: {ended}"
        return client.get("/healthz")

    until(answers)


def request(method, words):
    """After the address may come headers, and a body: text, `@file`, or `field=@file` in a form."""
    address, *others = shlex.split(words)
    sent = {"headers": {}}
    for word in others:
        if header := re.fullmatch(r"([\w-]+): (.*)", word):
            sent["headers"][header[1]] = header[2]
        elif field := re.fullmatch(r"(\w+)=@(.*)", word):
            sent["files"] = {field[1]: (field[2], Path(field[2]).read_bytes())}
        else:
            sent["content"] = Path(word[1:]).read_bytes() if word[0] == "@" else word
    response = client.request(method, address, **sent)
    kept = ("content-type", "content-disposition", "location")
    headers = {name: response.headers[name] for name in kept if name in response.headers}
    return {"code": response.status_code, **headers, "body": body(response)}


def body(response):
    path = response.url.path
    if response.is_error:
        return dict.fromkeys(response.json(), "*")
    if path == "/" or not response.content:
        return None
    if path == "/metrics":
        gauges = dict(re.findall(r"^(puzzlemill\S+) (\S+)$", response.text, re.M))
        return steady(gauges, {name for name in gauges if name.endswith(("seconds", "workers"))})
    if "to" in response.url.params:
        return contents(response.content)
    value = response.json()
    if path == "/openapi.json":
        return query_parameters(value)
    if path == "/api/workers":
        return type(value).__name__
    if path.endswith("/results"):
        page = [json.dumps(result) for result in value["results"]]
        return [page, *(body(client.get(value["next"])) if value["next"] else [])]
    if "/results/" in path or path == "/api/solve":
        return json.dumps(value)
    return steady(value, UNSTEADY | PROGRESS if response.request.method == "POST" else UNSTEADY)


def query_parameters(schema):
    return {
        f"{method} {re.sub(r'{.*?}', '{}', path)}": {
            p["name"]: True for p in route.get("parameters", []) if p["in"] == "query"
        }
        for path, methods in schema["paths"].items()
        for method, route in methods.items()
        if not path.startswith("/page/")
    }


def finished(address):
    until(lambda: client.get(address).json()["state"] == "done")
    return request("GET", address)


VERBS = {
    "run": run,  # a command's exit status and exact output
    "exit": lambda arguments: run(arguments)["exit"],  # its output is for people
    "status": run_for_status,
    "crash": crash,
    "file": file,
    "sql": sql,
    "do": lambda statement: exec(statement, NAMES),
    "py": evaluate,
    "serve": serve,
    "await": finished,
    **{method: partial(request, method) for method in ("GET", "POST", "DELETE")},
}


def warm_up():
    """Load what most commands need, so that the forks share it."""
    with (
        tempfile.TemporaryDirectory() as folder,
        puzzlemill.connect(f"sqlite:///{folder}/warm.db") as mill,
    ):
        mill.submit("mixed.jsonl").wait()
    for module in ("openpyxl", "pyarrow.compute"):
        import_module(module)
    CONSOLE_SCRIPT.load()


def main(outputs):
    steps = sys.stdin.read().splitlines()
    warm_up()
    try:
        with open(outputs, "w", buffering=1) as stream:
            for step in steps:
                print(">", step, file=sys.stderr, flush=True)
                verb, rest = step.split(" ", 1)
                print(json.dumps([step, VERBS[verb](rest)], separators=",:"), file=stream)
    finally:
        for server in servers:
            with suppress(ProcessLookupError):
                os.kill(server, signal.SIGTERM)
                os.waitpid(server, 0)


if __name__ == "__main__":
    main(sys.argv[1])
