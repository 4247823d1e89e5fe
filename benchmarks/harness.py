"""Timing, and the report of each figure beside its baseline."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

COMMAND = [sys.executable, "-m", "puzzlemill"]


@dataclass
class Bench:
    """What a suite's `run(bench)` is given."""

    quick: bool  # tiny sizes: it shows that the suite still runs, and its figures mean nothing
    scratch: Path
    peers: Mapping[str, str] = field(default_factory=dict)  # name -> command
    inputs: Mapping[str, Path] = field(default_factory=dict)  # name -> file of public puzzles

    def repeats(self, full: int = 3) -> int:
        return 1 if self.quick else full

    def ratio(
        self,
        name: str,
        ours: Sequence[float],
        baseline: Sequence[float],
        *,
        at_most: float | None = None,
        at_least: float | None = None,
        unit: str = "s",
    ) -> None:
        """Print ours / baseline, of the medians."""
        ratio = statistics.median(ours) / statistics.median(baseline)
        sides = f"{_summary(ours, unit)} against {_summary(baseline, unit)}"
        print(f"{name}: {sides}, ratio {ratio:.3g}{_verdict(ratio, at_most, at_least)}", flush=True)

    def figure(
        self,
        name: str,
        values: Sequence[float],
        *,
        at_most: float | None = None,
        at_least: float | None = None,
        unit: str = "",
    ) -> None:
        """Print a figure that has a bound, or nothing, for a baseline."""
        verdict = _verdict(statistics.median(values), at_most, at_least)
        print(f"{name}: {_summary(values, unit)}{verdict}", flush=True)

    def skip(self, name: str, reason: str) -> None:
        print(f"{name}: not measured: {reason}", flush=True)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def command_seconds(work: Callable[[], object]) -> float:
    """The CPU time of the processes that it runs."""
    return seconds(work, lambda: os.times().children_user + os.times().children_system)


def puzzlemill(*arguments: object, env: Mapping[str, str] | None = None) -> str:
    """Run the real command, and return what it printed."""
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, env={**os.environ, **(env or {})}, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {done.stderr.decode()}")
    return done.stdout.decode()


def _summary(values: Sequence[float], unit: str) -> str:
    median = f"{_number(statistics.median(values))} {unit}".strip()
    if len(values) == 1:
        return median
    return f"{median} ({_number(min(values))} to {_number(max(values))}, {len(values)} runs)"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _verdict(value: float, at_most: float | None, at_least: float | None) -> str:
    if at_most is not None:
        return f" [at most {_number(at_most)}: {'met' if value <= at_most else 'MISSED'}]"
    if at_least is not None:
        return f" [at least {_number(at_least)}: {'met' if value >= at_least else 'MISSED'}]"
    return ""
