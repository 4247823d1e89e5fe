"""The cores and the memory that this process may use, within a container's limits."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from puzzlemill.errors import InputError

MEMORY_VARIABLE = "PUZZLEMILL_MEMORY_MB"
DEFAULT_BYTES_A_CORE = 2 * 10**9
CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    version_2 = _limits("", "cpu.max")
    version_1 = _limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    quotas = [math.ceil(quota / period) for quota, period in (*version_2, *version_1)]
    return min([cores or 1, *quotas])


def bytes_a_core() -> int:
    """The cap on one core's memory. By default it leaves room for all cores to work at once."""
    if stated := stated_bytes_a_core():
        return stated
    import psutil

    limits = (*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes"))
    total: int = min([psutil.virtual_memory().total, *(limit for [limit] in limits)])
    return min(DEFAULT_BYTES_A_CORE, total // core_count())


def stated_bytes_a_core() -> int | None:
    setting = os.environ.get(MEMORY_VARIABLE, "").strip()
    if setting and not (setting.isdecimal() and len(setting) < 13 and int(setting)):
        raise InputError(
            f"{MEMORY_VARIABLE} is a whole number of megabytes, such as 2000, not {setting!r}"
        )
    return int(setting) * 10**6 if setting else None


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files, for each control group above this process that sets a limit.

    Version 2 of Linux's control groups has one tree, whose controller has no name.
    """
    with suppress(OSError):
        for line in OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                for folder in (CGROUPS / controller / above for above in (group, *group.parents)):
                    with suppress(OSError, ValueError):  # no such file, or the limit is "max"
                        words = " ".join((folder / file).read_text() for file in files).split()
                        if words and min(numbers := list(map(int, words))) > 0:
                            yield numbers
