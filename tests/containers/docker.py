"""Running docker, and whichever compose is installed."""

import functools
import json
import os
import secrets
import shlex
import shutil
import subprocess


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def docker(*arguments):
    return run("docker", *arguments)


def inspect(container):
    return json.loads(docker("inspect", container))[0]


def works(*command):
    return (
        bool(shutil.which(command[0]))
        and not subprocess.run(command, capture_output=True).returncode
    )


@functools.cache
def compose_command():
    chosen = os.environ.get("PUZZLEMILL_TEST_COMPOSE")
    commands = map(shlex.split, [chosen] if chosen else ["docker compose", "docker-compose"])
    return next((command for command in commands if works(*command, "version")), None)


class Project:
    """A compose project. Leaving the block removes all that it made."""

    def __init__(self, folder, files, variables):
        self.folder = folder
        self.name = f"puzzlemill-test-{secrets.token_hex(3)}"
        self.variables = {**variables, "PUZZLEMILL_IMAGE": self.name}
        self.files = files

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self("--profile=cli", "down", "--volumes", "--remove-orphans", "--timeout=1")
        # By name, which leaves the layers for the next build.
        if tags := docker("images", "--format={{.Repository}}", f"{self.name}*").split():
            docker("rmi", "--no-prune", *tags)

    def __call__(self, *arguments, check=True):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PUZZLEMILL_")}
        files = [f"--file={file}" for file in self.files]
        done = subprocess.run(
            [*compose_command(), "-p", self.name, *files, *map(str, arguments)],
            cwd=self.folder,
            env={**inherited, "COMPOSE_HTTP_TIMEOUT": "300", **self.variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=1800,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def cli(self, *arguments):
        return self("run", "--rm", "-T", "cli", *arguments).stdout

    def containers(self, service):
        labels = {"project": self.name, "service": service}
        filters = [f"--filter=label=com.docker.compose.{k}={v}" for k, v in labels.items()]
        return docker("ps", "--all", "--quiet", *filters).split()

    def log(self, *services):
        return self("logs", "--no-color", *services).stdout
