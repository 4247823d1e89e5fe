import json
import os

import pytest

from puzzlemill.solvers import machine
from tests.support import cli

VERSION_2 = {
    "own": "0::/pod/app\n",
    "pod/cpu.max": "150000 100000\n",
    "pod/app/cpu.max": "max 100000\n",
    "pod/app/memory.max": "600000000\n",
}
VERSION_1 = {
    "own": "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n",
    "cpu/cpu.cfs_quota_us": "200000\n",
    "cpu/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": "600000000\n",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_cores_and_memory_follow_a_containers_limits(files, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    assert machine.core_count() == 64
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert (machine.core_count(), machine.bytes_a_core()) == (2, 300_000_000)


@pytest.mark.parametrize("command", ["solve", "submit"])
def test_a_malformed_memory_cap_is_refused_before_anything_is_stored(command):
    env = {"PUZZLEMILL_MEMORY_MB": "2G"}
    refusal = cli(command, "S../.X./..D", "--time", 4, "--no-revisit", env=env, expect=1)
    assert "PUZZLEMILL_MEMORY_MB is a whole number of megabytes" in refusal.stderr
    assert json.loads(cli("status", "--to", "json").stdout)["batches"] == []
