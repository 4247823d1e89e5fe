"""Proofs of the ten easiest of Korf and Felner's boards, on one core. See korf_felner.py.

--peer release=COMMAND        the `puzzlemill` of an earlier version, with its 5x5 tables built
--peer twenty-four=COMMAND    a 5x5 solver, as described in peer_solver.py; it gets the four easiest
"""

import json
import os
import shlex
import subprocess

import numpy as np

from benchmarks import korf_felner, peer_solver
from benchmarks.harness import COMMAND, Bench
from puzzlemill.solvers.columns import Array

EASIEST = 38, 40, 44, 25, 1, 32, 37, 30, 28, 5


def run(bench: Bench) -> None:
    if not (boards := korf_felner.read(bench)):
        return
    easiest = [boards[number] for number in EASIEST[: 1 if bench.quick else None]]
    name, ours = f"the {len(easiest)} easiest of 50, CPU time", _prove(bench, COMMAND, easiest)
    if "release" in bench.peers:
        theirs = _prove(bench, shlex.split(bench.peers["release"]), easiest)
        bench.ratio(f"{name}, the release against ours", [theirs], [ours], at_least=4)
    else:
        bench.figure(name, [ours], unit="s")
    if "twenty-four" in bench.peers:
        tiles, lengths = zip(*easiest[:4], strict=True)
        report = peer_solver.ask(bench.peers["twenty-four"], np.array(tiles), bench.scratch)
        if report.lengths != list(lengths):
            raise RuntimeError("the peer found other lengths")
        ours = _prove(bench, COMMAND, easiest[:4])
        bench.ratio("the 4 easiest, against the peer", [ours], [report.seconds], at_most=1 / 3)


def _prove(bench: Bench, command: list[str], boards: list[tuple[Array, int]]) -> float:
    """The CPU time of the whole command, after a short run that compiles and reads the tables."""
    path = bench.scratch / "boards.jsonl"
    solve = [*command, "solve", str(path), "--no-store", "--workers=1", "--goal=blank-first"]
    for some, limit in (boards[:1], "0.5"), (boards, "1e6"):
        path.write_text("".join(json.dumps({"board": b.tolist()}) + "\n" for b, _ in some))
        before = os.times()
        printed = subprocess.check_output([*solve, "--to=jsonl", f"--time-limit={limit}"])
    after, results = os.times(), map(json.loads, printed.splitlines())
    if [(r["answer"], r["optimal"]) for r in results] != [(length, True) for _, length in boards]:
        raise RuntimeError("a published length was not proven")
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
