"""The image under the restrictions of `docker run`."""

import json
import subprocess

import pytest

from tests.containers.docker import docker

pytestmark = pytest.mark.xdist_group("containers")

# Both are too much work for the interpreter.
BOARDS = [{"board": "4 1 2/5 0 3"}] * 100  # their kernels are in the image
BEAM = {"grid": "/".join([".#" + "." * 1998] * 2000)}  # and this one's is not
MACHINE = (
    "from puzzlemill.solvers import machine; print(machine.core_count(), machine.bytes_a_core())"
)


@pytest.fixture(scope="module")
def image(stack):
    stack("build", "worker")
    return stack.name


@pytest.mark.parametrize(
    ("mounts", "options"), [([], ["--no-store"]), (["--tmpfs=/tmp"], ["--db=sqlite:////tmp/a.db"])]
)
def test_a_read_only_container_solves(image, mounts, options):
    run = ["docker", "run", "--rm", "--interactive", "--network=none", "--read-only", *mounts]
    done = subprocess.run(
        [*run, image, "solve", "-", "--to=jsonl", *options],
        input="".join(json.dumps(record) + "\n" for record in (*BOARDS, BEAM)),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert [json.loads(line)["answer"] for line in done.stdout.splitlines()] == [5] * 100 + [2]
    assert "NUMBA_CACHE_DIR" in done.stderr
    assert "solver mirrors" in done.stderr and "solver sliding" not in done.stderr


@pytest.mark.parametrize(("setting", "cap"), [("", 600 << 20), ("300", 300_000_000)])
def test_cores_and_memory_follow_the_containers_limits(image, setting, cap):
    limits = ["--cpus=1", "--memory=600m", f"--env=PUZZLEMILL_MEMORY_MB={setting}"]
    seen = docker("run", "--rm", *limits, "--entrypoint=python", image, "-c", MACHINE)
    assert seen == f"1 {cap}"
