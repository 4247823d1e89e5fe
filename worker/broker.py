"""Redis, which only wakes workers. A message says nothing but "look for work"."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, urlsplit

import kombu
import redis
from kombu.exceptions import KombuError
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from puzzlemill.errors import PuzzlemillError
from puzzlemill.models.database import Database
from puzzlemill.models.errors import in_our_terms
from puzzlemill.models.queue import recovery, workers
from puzzlemill.models.urls import public_cause, public_name

VARIABLE = "PUZZLEMILL_BROKER_URL"
QUEUE = "puzzlemill"
TASK = "puzzlemill.work"
SOCKET_OPTIONS = {"socket_timeout": 4, "socket_connect_timeout": 4, "socket_keepalive": True}
# Those of redis-py's options that Kombu takes too, apart from the address and TLS.
TRANSPORT_OPTIONS = (*SOCKET_OPTIONS, "health_check_interval", "retry_on_timeout", "client_name")


class Broker:
    """The URL is read once, as redis-py reads it, and Kombu is told the outcome.

    Left to itself, Kombu would trip on redis-py's options and would verify no certificate.
    """

    def __init__(self, url: str) -> None:
        self.url = url
        self.name = public_name(url)
        options = _options_of(url)
        pool = redis.ConnectionPool(**options, retry=Retry(NoBackoff(), 1))
        try:
            pool.connection_class(**pool.connection_kwargs)  # this does not connect
        except (TypeError, ValueError, redis.RedisError) as error:
            cause = public_cause(error, url).rpartition("() got ")[2]
            raise PuzzlemillError(f"{VARIABLE} has an option that is refused: {cause}") from None
        self._redis = redis.Redis.from_pool(pool)
        self.kombu_url = _plain_url(options)
        self.tls = {name: value for name, value in options.items() if name.startswith("ssl_")}
        self.transport_options = {k: v for k, v in options.items() if k in TRANSPORT_OPTIONS}

    def depth(self) -> int:
        with self._plain_errors():
            return int(self._redis.llen(QUEUE))  # type: ignore[arg-type, unused-ignore]

    def top_up(self, database: Database) -> None:
        """Have a message for each waiting chunk, but no more than there are slots to fill."""
        queued = self.depth()
        slots = sum(w.slots - w.busy for w in workers.alive(database) if w.batch is None)
        wanted = recovery.waiting_chunks(database, max(slots, 1))
        self.wake(wanted - queued)

    def wake(self, count: int) -> None:
        """Through Kombu, since a Celery app would put any CELERY_* variable ahead of our URL."""
        if count <= 0:
            return
        options = {**self.transport_options, "max_retries": 0}
        with (
            self._plain_errors(),
            kombu.Connection(self.kombu_url, ssl=self.tls, transport_options=options) as connection,
        ):
            producer = kombu.Producer(connection.default_channel)
            for _ in range(count):
                # Celery's message protocol 2. The body is arguments, keywords and callbacks.
                headers = {"lang": "py", "task": TASK, "id": str(uuid.uuid4())}
                producer.publish([[], {}, {}], QUEUE, headers=headers, serializer="json")

    def close(self) -> None:
        self._redis.close()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, KombuError, OSError) as error:
            cause = public_cause(error, self.url)
            if "certificate verify failed" in cause:
                cause += " Name its authority in the URL with ?ssl_ca_certs=FILE"
            raise in_our_terms(error, f"cannot use the broker {self.name}: {cause}") from None


def from_environment() -> Broker:
    url = os.environ.get(VARIABLE)
    if not url:
        raise PuzzlemillError(
            f"a worker needs a broker: set {VARIABLE}, such as redis://localhost:6379/0."
            " Without one, `submit` and `wait` do the work themselves"
        )
    return Broker(url)


def _options_of(url: str) -> dict[str, Any]:
    if not re.match(r"rediss?://", url):
        raise PuzzlemillError(f"{VARIABLE} must look like redis://host:6379/0")
    try:
        options = {**SOCKET_OPTIONS, **parse_url(url)}  # type: ignore[no-untyped-call]
        if "db" not in options and urlsplit(url).path.strip("/"):
            raise ValueError  # redis-py would take database 0 in silence
    except ValueError:
        raise PuzzlemillError(
            f"{VARIABLE} cannot be read; write redis://host:6379/0, with numbers where an option"
            " needs them, and in a password write / as %2F and # as %23"
        ) from None
    if url.startswith("rediss"):
        # Celery's manual spells these CERT_NONE and CERT_REQUIRED.
        wanted = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
        options["ssl_cert_reqs"] = wanted
        options["ssl_check_hostname"] = wanted != "none" and options.get("ssl_check_hostname", True)
    for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"):
        if name in options and not os.access(options[name], os.R_OK):
            raise PuzzlemillError(f"{VARIABLE} has {name}={options[name]}, which cannot be read")
    return options


def _plain_url(options: dict[str, Any]) -> str:
    user, password = (quote(options.get(name, ""), safe="") for name in ("username", "password"))
    host = options.get("host", "localhost")
    place = f"[{host}]" if ":" in host else host
    return f"redis://{user}:{password}@{place}:{options.get('port', 6379)}/{options.get('db', 0)}"
