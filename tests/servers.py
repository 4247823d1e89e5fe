"""Real servers and workers, on free loopback ports, for tests and benchmarks."""

import glob
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import redis


class Missing(Exception):
    """A program is not installed."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def compose_settings():
    """What the compose file sets in PostgreSQL."""
    text = (Path(__file__).parents[1] / "docker-compose.yml").read_text()
    return dict(re.findall(r"-c (\w+)=(\w+)", text.partition("exec docker-entrypoint.sh")[2]))


def until(condition, seconds=60, what="the condition"):
    """Poll for a true value, and return it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return value


def family(process):
    """The process and its descendants."""
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    return []


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)


class _Server:
    process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def kill(self):
        if self.process and self.process.poll() is None:
            members = family(self.process)
            signal_all(members, signal.SIGKILL)
            self.process.wait()
            until(lambda: not any(map(is_alive, members)), what="the server to die")

    def _launch(self, command, **options):
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **options)
        until(self._is_up, what=f"{command[0]} to start")

    def _is_up(self):
        if self.process.poll() is not None:
            raise RuntimeError((self.folder / "log").read_text())
        with suppress(psycopg.OperationalError, redis.RedisError):
            return self._answers()


class Postgres(_Server):
    """With PostgreSQL's own defaults, apart from the settings given."""

    PASSWORD = "s3cret-pass"

    def __init__(self, **settings):
        found = [shutil.which("initdb"), *glob.glob("/usr/lib/postgresql/*/bin/initdb")]
        if not any(found):
            raise Missing("PostgreSQL")
        self._bin = Path(next(filter(None, found))).resolve().parent
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="puzzlemill-postgres-"))
        self._settings = {"port": self.port, "listen_addresses": "127.0.0.1", **settings}
        self._run_as = {"cwd": self.folder}
        (self.folder / "password").write_text(self.PASSWORD)
        if os.geteuid() == 0:  # PostgreSQL refuses root
            self._run_as["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        options = ["-U", "mill", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"]
        initdb = [self._bin / "initdb", "-D", "data", "--no-sync", "--no-locale", *options]
        subprocess.run(initdb, check=True, capture_output=True, **self._run_as)

    def start(self):
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        (self.folder / "data" / "postmaster.pid").unlink(missing_ok=True)
        self._launch([self._bin / "postgres", "-D", "data", "-k", "", *settings], **self._run_as)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def __exit__(self, *details):
        self.process.send_signal(signal.SIGQUIT)  # unlike a kill, this frees its shared memory
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        super().__exit__(*details)

    def url(self, name="postgres"):
        return f"postgresql://mill:{self.PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        """The URL of an empty one."""
        name = f"mill_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _answers(self):
        psycopg.connect(self.url(), connect_timeout=5).close()
        return True


class PgBouncer(_Server):
    """In transaction mode, with one session for each database."""

    def __init__(self, postgres):
        self._program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        if not self._program:
            raise Missing("PgBouncer")
        self.port = free_port()
        self._url = postgres.url().replace(f":{postgres.port}/", f":{self.port}/")
        self.folder = Path(tempfile.mkdtemp(prefix="puzzlemill-pgbouncer-"))
        self.folder.chmod(0o755)
        (self.folder / "users").write_text(f'"mill" "{postgres.PASSWORD}"\n')
        settings = [
            *("[databases]", f"* = host=127.0.0.1 port={postgres.port}", "[pgbouncer]"),
            *("listen_addr = 127.0.0.1", f"listen_port = {self.port}", "unix_socket_dir ="),
            *("auth_type = scram-sha-256", "auth_file = users"),
            *("pool_mode = transaction", "default_pool_size = 1"),
        ]
        (self.folder / "pgbouncer.ini").write_text("\n".join([*settings, ""]))

    def start(self):
        user = "nobody" if os.geteuid() == 0 else None  # it refuses root
        self._launch([self._program, "pgbouncer.ini"], cwd=self.folder, user=user)

    def _answers(self):
        psycopg.connect(self._url, connect_timeout=5).close()
        return True


class Redis(_Server):
    """It saves nothing, so a restart loses every message.

    Given `tls`, a certificate's file and its key's, it also listens on `tls_port`.
    """

    def __init__(self, tls=None):
        if not shutil.which("redis-server"):
            raise Missing("redis-server")
        self.port = free_port()
        self._tls, self.tls_port = tls, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.folder = Path(tempfile.mkdtemp(prefix="puzzlemill-redis-"))

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        if self._tls:
            options += ["--tls-port", str(self.tls_port), "--tls-auth-clients", "no"]
            options += ["--tls-cert-file", self._tls[0], "--tls-key-file", self._tls[1]]
        self._launch(["redis-server", *options], cwd=self.folder)

    def client(self):
        return redis.Redis(port=self.port, host="127.0.0.1", socket_timeout=5)

    def _answers(self):
        with self.client() as client:
            return client.ping()


class Worker:
    """A `puzzlemill worker` process, with its log in a file."""

    def __init__(self, env, log, concurrency=1):
        self.log = Path(log)
        command = [sys.executable, "-m", "puzzlemill", "worker", f"--concurrency={concurrency}"]
        with self.log.open("ab") as stream:
            self.process = subprocess.Popen(
                command, env={**os.environ, **env}, stdout=stream, stderr=stream
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.kill()

    def kill(self):
        if self.process.poll() is None:
            signal_all(family(self.process), signal.SIGKILL)
            self.process.wait()


def is_alive(process):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
