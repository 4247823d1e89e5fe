"""What an operator may set, and the limits that are fixed. `--help` loads this."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from puzzlemill.errors import InputError

MEGABYTE = 1 << 20
DEFAULT_UPLOAD_MB = 2048
STALLED_SECONDS = 60  # without progress in the middle of a body, in either direction
KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep an idle connection

# Together these keep the server well below PostgreSQL's default of 100 connections.
QUERIES_AT_ONCE = 12  # for the routes that have no limit of their own
LOADS_AT_ONCE = 2  # further uploads wait on disk
DOWNLOADS_AT_ONCE = (16, 12)  # in all, and for one client
PAGES_AT_ONCE = (8, 6)
UPLOADS_AT_ONCE = (16, 8)  # on disk; a further one is not read until it has a place
WAITING_PER_CLIENT = 200
EVICTION_SECONDS = 5  # how long a download may stall while another waits for its place

MOST_GUESSES = 10  # of the token, by one client
GUESS_SECONDS = 60  # how long a wrong guess counts
LOOPBACK = "127.0.0.1,::1"

PAGE_RESULTS = 100
MOST_PAGE_RESULTS = 10_000
MOST_PAGE_BYTES = 32 * MEGABYTE

SOLVE_BODY_MB = 32  # holds the largest grid
SOLVE_SECONDS = 30  # the largest `time_limit`
SOLVE_GRACE_SECONDS = 60  # beyond the `time_limit`, for compiling and for building a table
SOLVES_AT_ONCE = (4, 3)
SOLVE_BODIES_AT_ONCE = (128, 96)  # being received, waiting or being solved
SOLVE_PATIENCE_SECONDS = (1, 5)  # how long to queue when no solve ends: least and most


class Settings(NamedTuple):
    token: str | None = None
    hosts: frozenset[str] = frozenset()
    upload_mb: int = DEFAULT_UPLOAD_MB
    root_path: str = ""
    proxies: str = LOOPBACK  # whose X-Forwarded headers are believed
    origins: frozenset[str] = frozenset()  # the sites whose pages may call /api/solve


def host_names(given: Iterable[str]) -> frozenset[str]:
    names = frozenset(",".join(given).lower().replace(",", " ").split())
    for name in names:
        if not re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", name):
            raise InputError(f"--allow-host is a bare name such as mill.example.org, not {name!r}")
    return names


def origins(given: Iterable[str]) -> frozenset[str]:
    """As a browser writes them in `Origin`: in lower case, and without the usual port."""
    found = set()
    for text in ",".join(given).lower().replace(",", " ").split():
        match = re.fullmatch(r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?", text)
        if match is None:
            raise InputError(f"--allow-origin is a site such as https://game.example, not {text!r}")
        scheme, host, port = match.groups("")
        usual = ":443" if scheme == "https" else ":80"
        found.add(f"{scheme}://{host}{port * (port != usual)}")
    return frozenset(found)


def path_prefix(given: str, source: str = "--root-path") -> str:
    prefix = given.strip().removesuffix("/")
    if not re.fullmatch(r"(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*", prefix):
        raise InputError(f"{source} is a path such as /mill, not {given[:80]!r}")
    if re.fullmatch(r"/api|/(api/(batches|solve|workers)|page|healthz|metrics)(/.*)?", prefix):
        raise InputError(f"{source} cannot be {prefix}, which the server's own routes begin with")
    return prefix
