"""The main compose project, as a user on its host sees it."""

import time

import puzzlemill
from puzzlemill.worker import chunker
from tests.containers.docker import Project, inspect, works
from tests.faults.hooks.sitecustomize import CHUNK_ROWS
from tests.faults.workload import sql
from tests.servers import free_port, until

PATIENCE = 240


class Stack(Project):
    def __init__(self, folder, files, variables):
        self.ports = {name: free_port() for name in ("POSTGRES", "REDIS", "WEB")}
        ports = {f"PUZZLEMILL_{name}_PORT": str(port) for name, port in self.ports.items()}
        super().__init__(folder, files, {**variables, **ports})

    @property
    def host(self):
        return self.variables.get("PUZZLEMILL_BIND", "127.0.0.1")

    def urls(self, password=None):
        password = password or self.variables.get("PUZZLEMILL_PASSWORD", "local-only")
        postgres, redis = (f"{self.host}:{self.ports[name]}" for name in ("POSTGRES", "REDIS"))
        return {
            "PUZZLEMILL_DATABASE_URL": f"postgresql://puzzlemill:{password}@{postgres}/puzzlemill",
            "PUZZLEMILL_BROKER_URL": f"redis://:{password}@{redis}/0",
        }

    def connect(self, monkeypatch):
        """From the host, through the published ports."""
        for name, url in self.urls().items():
            monkeypatch.setenv(name, url)
        monkeypatch.setattr(chunker, "CHUNK_ROWS", CHUNK_ROWS)
        return puzzlemill.connect()


def scale(project, workers):
    project("up", "-d", "--scale", f"worker={workers}")


def start_postgres(project):
    project("up", "-d", "postgres")
    [container] = project.containers("postgres")
    eventually(lambda: passes_health_check(container), "PostgreSQL")
    return container


def eventually(condition, what):
    return until(lambda: time.sleep(0.2) or condition(), PATIENCE, what)


def holders(mill):
    """The chunks in hand, by the container that holds each."""
    held = "SELECT host, chunks.id FROM chunks JOIN workers ON name = worker"
    return dict(sql(mill._database, held))


def passes_health_check(container):
    """Runs it now, where Docker would wait for its interval."""
    kind, *command = inspect(container)["Config"]["Healthcheck"]["Test"]
    return works(
        "docker", "exec", container, *(["sh", "-c"] if kind == "CMD-SHELL" else []), *command
    )
