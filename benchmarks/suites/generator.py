"""Generating 4x4 boards of proven depths, as whole commands on all cores."""

from benchmarks.harness import Bench, puzzlemill, seconds


def run(bench: Bench) -> None:
    count, few = (50, 5) if bench.quick else (50_000, 100)
    boards = bench.scratch / "boards.jsonl"

    def generate(*options: object) -> float:
        return seconds(lambda: puzzlemill("generate", "sliding", "--size", "4x4", *options))

    def solve() -> float:
        return seconds(lambda: puzzlemill("solve", boards, "--no-store", "--to", "jsonl"))

    if not bench.quick:
        puzzlemill("tables", "build", "4x4")
        generate("--depth", "11-60", "--count", 50)  # compiles, before the clock runs
    generate("--count", count, "-o", boards)
    ours, baseline = [], []
    for _ in range(bench.repeats()):
        ours.append(generate("--depth", "11-60", "--count", count))
        baseline.append(solve())
    name = f"{count:,} boards over depths 11-60, against solving as many random ones"
    bench.ratio(name, ours, baseline, at_most=3)
    times = [generate("--depth", 20, "--count", few) for _ in range(bench.repeats())]
    bench.figure(f"{few} boards at depth 20", times, unit="s")
