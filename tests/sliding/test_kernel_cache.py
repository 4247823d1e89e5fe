import os
import subprocess
import sys
import time

import pytest
from numba.core.codegen import get_host_cpu_features

pytestmark = pytest.mark.core

KERNEL = """
import constants
from callee import number
from puzzlemill.solvers.kernels import kernel

@kernel
def total(value):
    return value + number() + constants.BY_MODULE
"""
CALLEE = """
from constants import BY_NAME
from puzzlemill.solvers.kernels import step

@step
def number():
    return {} + BY_NAME
"""
ANOTHER_MODEL = """
from llvmlite import binding
features = binding.get_host_cpu_features()
features["sha"] ^= True
binding.get_host_cpu_name, binding.get_host_cpu_features = lambda: "haswell", lambda: features
"""
USE = """
from caller import total
from puzzlemill import waits

waits.watch(lambda _: print("compiling", end=" "))
print(total(1), total(0.5))
"""


def write(home, number=10, by_name=0, by_module=0):
    home.mkdir(exist_ok=True)
    (home / "caller.py").write_text(KERNEL)
    (home / "callee.py").write_text(CALLEE.format(number))
    (home / "constants.py").write_text(f"BY_NAME = {by_name}\nBY_MODULE = {by_module}")
    return home


@pytest.fixture
def said(tmp_path):
    def run(home, cache=tmp_path / "cache", before=""):
        env = {**os.environ, "NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-c", before + USE]
        output = subprocess.check_output(command, cwd=home, env=env, stderr=subprocess.STDOUT)
        return output.decode().strip()

    return run


def test_a_kernel_is_compiled_again_when_a_callee_or_a_constant_changes(tmp_path, said):
    assert said(write(tmp_path)) == "compiling 11 10.5"
    assert said(write(tmp_path / "second environment")) == "11 10.5"
    assert said(write(tmp_path, number=20)) == "compiling 21 20.5"
    assert said(write(tmp_path, by_name=100)) == "compiling 111 110.5"
    assert said(write(tmp_path, by_module=200)) == "compiling 211 210.5"


def test_a_damaged_file_is_replaced_and_a_long_unused_one_is_removed(tmp_path, said):
    said(write(tmp_path))
    one, other = (tmp_path / "cache").rglob("*.kernel")
    unused = one.with_name("unused.kernel")
    unused.touch()
    os.utime(unused, (time.time() - 40 * 86_400,) * 2)
    other.write_bytes(one.read_bytes())
    one.write_bytes(one.read_bytes()[:500])
    assert said(tmp_path) == "compiling 11 10.5"
    assert said(tmp_path) == "11 10.5"
    assert not unused.exists()


def test_a_folder_marked_to_be_kept_is_not_pruned(tmp_path, said):
    home = tmp_path / "cache" / "puzzlemill"
    home.mkdir(parents=True)
    for name in ("keep", "old.kernel"):
        (home / name).touch()
        os.utime(home / name, (0, 0))
    assert said(write(tmp_path)) == "compiling 11 10.5"
    assert (home / "old.kernel").exists()


@pytest.mark.skipif("+avx2" not in get_host_cpu_features(), reason="needs a processor with AVX2")
def test_portable_kernels_are_shared_by_processors_with_avx2_only(tmp_path, said, monkeypatch):
    monkeypatch.setenv("PUZZLEMILL_PORTABLE_KERNELS", "1")
    assert said(write(tmp_path)) == "compiling 11 10.5"
    assert said(tmp_path, before=ANOTHER_MODEL) == "11 10.5"
    monkeypatch.setenv("NUMBA_ENABLE_AVX", "0")
    assert said(tmp_path) == "compiling 11 10.5"


def test_kernels_run_without_a_folder_to_keep_them_in(tmp_path, said):
    output = said(write(tmp_path), cache=tmp_path / "caller.py" / "below a file")
    assert output.endswith("11 10.5") and output.count("Set NUMBA_CACHE_DIR") == 1
