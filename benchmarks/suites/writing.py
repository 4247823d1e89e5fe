"""The writers against ones that take a row at a time, what one big row costs, and `check`."""

import csv
import io
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq

import puzzlemill as product
from benchmarks.board_files import board_file
from benchmarks.harness import Bench, puzzlemill, seconds
from benchmarks.usage import usage
from puzzlemill.api.selection import Selection
from puzzlemill.formats.output import Layout, WriteOptions, render
from puzzlemill.models.results.fields import FIELDS
from puzzlemill.models.results.page import Page


def run(bench: Bench) -> None:
    count = 2_000 if bench.quick else 300_000
    with product.connect() as mill:
        batch = mill.submit(board_file(count))
        batch.wait()
        pages = list(Selection(batch.backend, [batch.id]).pages())

    def microseconds(work: Callable[[], object]) -> list[float]:
        runs = range(bench.repeats(5))
        return [1e6 * seconds(work, time.process_time) / count for _ in runs]

    for to, plain in {"jsonl": _json_lines, "csv": _csv, "parquet": _parquet}.items():
        ours = microseconds(partial(_ours, pages, to))
        baseline = microseconds(partial(plain, pages))
        bench.ratio(f"{to} writer / a row at a time, CPU for a row", ours, baseline, unit="us")
    _check(bench, count)
    _one_big_grid(bench)


def _one_big_grid(bench: Bench) -> None:
    count, side = (500, 100) if bench.quick else (50_000, 3000)
    boards = board_file(count).read_text().splitlines()
    cells = np.random.default_rng(side).choice(list(".X"), (side, side), p=[0.9, 0.1])
    cells[0, :2] = "S", "D"
    grid = {"grid": "/".join(map("".join, cells.tolist())), "time": 1}
    with product.connect() as mill:
        plain = mill.submit(boards)
        mixed = mill.submit([*boards[: count // 2], grid, *boards[count // 2 :]])
        for batch in (mixed, plain):
            if batch.wait().counts["solved"] != batch.status().total:
                raise RuntimeError("a puzzle of the benchmark was not solved")
    for to in ("jsonl", "json", "csv", "parquet", "judge"):
        export = partial(usage, "results", "--to", to, "-o", bench.scratch / "export")
        runs = range(bench.repeats(5))
        pairs = [(export(mixed.id).seconds, export(plain.id).seconds) for _ in runs]
        name = f"{to} export of {count:,} boards, with a {side}x{side} grid / without"
        bench.ratio(name, *zip(*pairs, strict=True), at_most=2)


def _check(bench: Bench, count: int) -> None:
    labelled = bench.scratch / "labelled.csv"
    with product.connect() as mill, labelled.open("w") as file:
        file.write("board,cost,moves\n")
        file.writelines(f"{r.puzzle},{r.answer},{r.solution}\n" for r in mill.batch().results())
    check = ("check", labelled, "--answer-column", "cost", "--solution-column", "moves")
    puzzlemill(*check)
    runs = range(bench.repeats())
    pairs = [(usage(*check).seconds, usage("submit", labelled).seconds) for _ in runs]
    bench.ratio(f"check of answers and moves / submit, {count:,}", *zip(*pairs, strict=True))


def _ours(pages: list[Page], to: str) -> None:
    deque(render(pages, WriteOptions(to), Layout(), print), 0)


def _rows(page: Page) -> Iterator[tuple[Any, ...]]:
    return zip(*(getattr(page, field) for field in FIELDS), strict=True)


def _json_lines(pages: list[Page]) -> None:
    for page in pages:
        stream = io.BytesIO()
        for row in _rows(page):
            stream.write(orjson.dumps(dict(zip(FIELDS, row, strict=True))) + b"\n")


def _csv(pages: list[Page]) -> None:
    for page in pages:
        csv.writer(io.StringIO()).writerows(_rows(page))


def _parquet(pages: list[Page]) -> None:
    for page in pages:
        rows = [dict(zip(FIELDS, row, strict=True)) for row in _rows(page)]
        pq.write_table(pa.Table.from_pylist(rows), io.BytesIO())
