import numpy as np
import orjson

import puzzlemill
from benchmarks.board_files import one_line
from tests.servers import until
from tests.support import cli

COUNT = 1_000_000
GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 0]


def replayed(boards, solutions):
    """Every board after its moves, all at once."""
    boards, rows = boards.copy(), np.arange(len(boards))
    letters = np.array(solutions, "S31").view(np.uint8).reshape(len(boards), -1)
    row, col = np.divmod(boards.argmin(axis=1), 3)
    for letter in letters.T:
        was = 3 * row + col
        row = row + (letter == ord("D")) - (letter == ord("U"))
        col = col + (letter == ord("R")) - (letter == ord("L"))
        assert min(row.min(), col.min()) >= 0 and max(row.max(), col.max()) < 3
        boards[rows, was] = boards[rows, 3 * row + col]
        boards[rows, 3 * row + col] = 0
    return boards


def test_a_million_boards_through_two_workers(postgres_url, start_worker, tmp_path):
    ordered = np.tile(np.arange(9, dtype=np.uint8), (COUNT, 1))
    boards = np.random.default_rng(2).permuted(ordered, axis=1)
    texts = one_line(boards, 3)
    (tmp_path / "boards.txt").write_text("\n".join(texts))
    workers = [start_worker(), start_worker()]
    with puzzlemill.connect() as mill:
        until(lambda: len(mill.workers()) == 2, 300)
    assert len(orjson.loads(cli("status", "--to=json").stdout)["workers"]) == 2

    batch = cli("submit", tmp_path / "boards.txt").stdout.strip()
    cli("wait", batch, timeout=900)
    cli("results", batch, "-o", tmp_path / "results.jsonl")

    solutions = []
    with (tmp_path / "results.jsonl").open("rb") as lines:
        for position, (text, line) in enumerate(zip(texts, lines, strict=True), 1):
            result = orjson.loads(line)
            assert (result["position"], result["puzzle"]) == (position, text)
            assert result["answer"] is None or result["answer"] == len(result["solution"])
            solutions.append(result["solution"])
    solved = np.array([solution is not None for solution in solutions])
    inversions = sum(
        ((boards[:, a] > boards[:, b]) & (boards[:, b] > 0)).astype(int)
        for b in range(9)
        for a in range(b)
    )
    assert (solved == (inversions % 2 == 0)).all()
    assert (replayed(boards[solved], [s for s in solutions if s is not None]) == GOAL).all()
    for worker in workers:
        assert f"batch={batch} chunk=" in worker.log.read_text()
