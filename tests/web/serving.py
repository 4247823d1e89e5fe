"""A real `puzzlemill serve` on a free loopback port, for tests and benchmarks."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx

from tests.servers import until

INHERITED = (
    "PUZZLEMILL_BROKER_URL",
    "PUZZLEMILL_TOKEN",
    "PUZZLEMILL_ALLOWED_HOSTS",
    "PUZZLEMILL_ROOT_PATH",
    "FORWARDED_ALLOW_IPS",
)


class Server:
    """Its log, and by default its database, are in `folder`."""

    def __init__(self, folder, *arguments, **env):
        self.log = Path(folder) / "server.log"
        self.env = {
            **{name: value for name, value in os.environ.items() if name not in INHERITED},
            "PUZZLEMILL_DATABASE_URL": f"sqlite:///{folder}/served.db",
            **env,
        }
        command = [sys.executable, "-m", "puzzlemill", "serve", "--port=0", *arguments]
        with self.log.open("wb") as stream:
            self.process = subprocess.Popen(command, env=self.env, stdout=stream, stderr=stream)

    def __enter__(self):
        try:
            self.url = until(self._announced, what="the server to start")
        except BaseException:
            self.process.kill()
            raise
        token = self.env.get("PUZZLEMILL_TOKEN")
        self.client = self.connect(headers={"Authorization": f"Bearer {token}"} if token else {})
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(15)
        self.process.kill()

    def connect(self, **options):
        return httpx.Client(
            base_url=self.url, timeout=120, trust_env=False, verify=False, **options
        )

    def submit(self, records, **options):
        """The path of a new batch. `records` are bytes, or a list of records."""
        content = records if isinstance(records, bytes) else json_lines(records)
        response = self.client.post("/api/batches", content=content, params=options)
        assert response.status_code == 201, response.text
        return response.headers["location"]

    def wait(self, batch, state="done"):
        def status_if_reached():
            status = self.client.get(batch).json()
            return status["state"] == state and status

        return until(status_if_reached, 180, f"{batch} to be {state}")

    def finished(self, records, **options):
        batch = self.submit(records, **options)
        self.wait(batch)
        return batch

    def _announced(self):
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text())
        found = re.search(r"serving on (\S+),", self.log.read_text())
        return found and found[1]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()
