"""A data frame in and out, against the same rows through Parquet files."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import puzzlemill
from benchmarks.board_files import board_file
from benchmarks.harness import Bench, seconds
from puzzlemill.api.selection import Selection
from puzzlemill.formats.output import WriteOptions, render


def run(bench: Bench) -> None:
    count = 5_000 if bench.quick else 1_000_000
    boards = board_file(count, "one-line").read_text().splitlines()
    frame = pa.table({"board": boards, "level": np.arange(count, dtype=np.int32) % 7})
    database, file = bench.scratch / "frames.db", bench.scratch / "frame.parquet"

    def directly(mill: puzzlemill.Mill) -> pa.Table:
        return pa.table(mill.submit(frame))

    def through_files(mill: puzzlemill.Mill) -> pa.Table:
        """In this process too, so that neither side pays for starting Python."""
        pq.write_table(frame, file)
        batch = mill.submit(file)
        batch.wait()
        results = Selection(mill.backend, [batch.id])
        with file.open("wb") as stream:
            stream.writelines(
                render(results.pages(), WriteOptions("parquet"), results.layout, print)
            )
        return pq.read_table(file)

    times: dict[object, list[float]] = {directly: [], through_files: []}
    for way in [directly, *[directly, through_files] * bench.repeats(5)]:
        with puzzlemill.connect(f"sqlite:///{database}", progress=False) as mill:
            times[way].append(seconds(lambda: way(mill)))  # noqa: B023
        database.unlink()
    # The first run compiles the kernels and builds the table.
    name = f"{count:,} rows in and out, frames / Parquet files"
    bench.ratio(name, times[directly][1:], times[through_files], at_most=1)
