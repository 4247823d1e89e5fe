"""A setting that the program reads reaches it through compose."""

import re

import pytest

from tests.containers.docker import Project
from tests.support import ROOT

FIXED = {"PUZZLEMILL_TABLES", "PUZZLEMILL_DATABASE_URL", "PUZZLEMILL_BROKER_URL"}
FROM_THE_SUPERVISOR = {"PUZZLEMILL_WORKER_NAME", "PUZZLEMILL_SUPERVISOR_PID"}
OF_THE_SERVER = {
    "PUZZLEMILL_ALLOWED_ORIGINS",
    "FORWARDED_ALLOW_IPS",
    "PUZZLEMILL_ALLOWED_HOSTS",
    "PUZZLEMILL_MAX_UPLOAD_MB",
    "PUZZLEMILL_ROOT_PATH",
    "PUZZLEMILL_TOKEN",
}
OF_THE_WORKER = {"PUZZLEMILL_CONCURRENCY", "PUZZLEMILL_WORKER_TABLES"}


def settings_read():
    folders = ("puzzlemill", "models", "solvers", "worker")
    source = "".join(file.read_text() for name in folders for file in (ROOT / name).rglob("*.py"))
    return {"FORWARDED_ALLOW_IPS", *re.findall(r'"(PUZZLEMILL_[A-Z_]+)"', source)}


@pytest.mark.parametrize(
    ("file", "service", "unneeded"),
    [
        ("docker-compose.yml", "web", OF_THE_WORKER),
        ("docker-compose.yml", "worker", OF_THE_SERVER),
        ("docker-compose.yml", "cli", OF_THE_SERVER | OF_THE_WORKER),
        ("docker-compose.workers.yml", "worker", OF_THE_SERVER),
    ],
)
def test_every_setting_is_passed_on(clone, variables, file, service, unneeded):
    names = settings_read()
    project = Project(clone, [file], {**variables, **dict.fromkeys(names, "chosen")})
    config = project("--profile=cli", "config").stdout
    [section] = re.findall(rf"^  {service}:\n(?:    .*\n|\n)+", config, re.MULTILINE)
    assert names - FIXED - FROM_THE_SUPERVISOR - unneeded <= set(
        re.findall(r"(\w+): chosen", section)
    )
