import shutil

import pytest

from tests.containers import stand_ins
from tests.containers.docker import compose_command, works
from tests.containers.stack import Stack
from tests.faults.workload import HOOKS, SEED, Workload
from tests.support import ROOT, missing

CLONED = ["docker", "models", "puzzlemill", "solvers", "worker"]
CLONED_FILES = ["Dockerfile", ".dockerignore", "docker-compose*.yml", "pyproject.toml", "README.md"]


@pytest.fixture(scope="package")
def clone(tmp_path_factory):
    """A copy of the project, without the developer's .env."""
    folder = tmp_path_factory.mktemp("clone")
    folder.chmod(0o777)
    for name in CLONED:
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=skipped)
    for pattern in CLONED_FILES:
        for file in ROOT.glob(pattern):
            shutil.copy(file, folder)
    for file in (ROOT / "tests/containers").glob("*.yml"):
        shutil.copy(file, folder)
    return folder


@pytest.fixture(scope="package")
def variables(clone):
    """What every compose project of the tests is run with."""
    if not works("docker", "info"):
        missing("a running Docker")
    if not compose_command():
        missing("Docker Compose")
    if not shutil.which("debootstrap"):
        missing("debootstrap")
    hooks = {"FAULT_HOOKS": str(HOOKS), "FAULT_CONTROLS": str(clone)}
    return {**stand_ins.images(), **hooks, "PUZZLEMILL_KERNELS": "small"}


@pytest.fixture(scope="package")
def workload(clone):
    return Workload.generate(clone / "boards.jsonl", SEED, sliding=6000)


@pytest.fixture(scope="package")
def stack(clone, variables):
    with Stack(clone, ["docker-compose.yml", "paced.yml"], variables) as stack:
        yield stack


@pytest.fixture
def pace(clone):
    """Call it with the seconds that each chunk from then on takes."""
    yield lambda seconds: (clone / "pace").write_text(str(seconds))
    (clone / "pace").unlink(missing_ok=True)
