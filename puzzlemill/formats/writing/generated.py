"""Generated puzzles, as records that every reader takes, or in the judges' text."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, TYPE_CHECKING, Any

import orjson

from puzzlemill.solvers.kinds import KINDS, rule_column

if TYPE_CHECKING:
    from puzzlemill.solvers.generator.blocks import Generated
    from puzzlemill.solvers.generator.request import Request

Columns = dict[str, list[Any]]

EXTENSIONS = {
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "csv": (".csv",),
    "parquet": (".parquet", ".pq"),
    "judge": (".in", ".txt"),
}


def write(request: Request, blocks: Iterable[Generated], to: str, stream: IO[bytes]) -> None:
    records = (_columns(request, block) for block in blocks)
    if to == "judge":
        stream.writelines(_judge(request, blocks))
    elif to == "parquet":
        _write_parquet(records, stream)
    else:
        stream.writelines({"jsonl": _json_lines, "json": _json_array, "csv": _csv}[to](records))


def judge_files(request: Request, blocks: Iterable[Generated]) -> Iterator[bytes]:
    """A file's worth of text for each puzzle."""
    for text in _judge_texts(request, blocks):
        yield (text + KINDS[request.kind].judge_end).encode()


def _columns(request: Request, block: Generated) -> Columns:
    count, solvable = len(block.puzzles), block.solvable.tolist()
    columns: Columns = {"kind": [request.kind] * count, "puzzle": block.puzzles.text.to_list()}
    for rule in KINDS[request.kind].rules:
        column = rule_column(block.puzzles, rule)
        if rule.in_every_result or column != rule.default:
            columns[rule.name] = column if isinstance(column, list) else [column] * count
    if request.depth is not None:
        pairs = zip(block.steps.tolist(), solvable, strict=True)
        columns["depth"] = [depth if has_one else None for depth, has_one in pairs]
    if request.unsolvable:
        columns["solvable"] = solvable
    return columns


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    return zip(*columns.values(), strict=True)


def _objects(columns: Columns) -> list[bytes]:
    return [orjson.dumps(dict(zip(columns, row, strict=True))) for row in _rows(columns)]


def _json_lines(blocks: Iterable[Columns]) -> Iterator[bytes]:
    return (b"\n".join(_objects(columns)) + b"\n" for columns in blocks)


def _json_array(blocks: Iterable[Columns]) -> Iterator[bytes]:
    for number, columns in enumerate(blocks):
        yield (b",\n" if number else b"[\n") + b",\n".join(_objects(columns))
    yield b"\n]\n"


def _csv(blocks: Iterable[Columns]) -> Iterator[bytes]:
    for number, columns in enumerate(blocks):
        for name, column in columns.items():
            if isinstance(column[0], bool):
                columns[name] = ["true" if value else "false" for value in column]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            chain([] if number else [columns], _rows(columns))
        )
        yield text.getvalue().encode()


def _write_parquet(blocks: Iterator[Columns], stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    first = next(blocks)
    # Only a depth can be null, so it alone may give no sign of its type.
    schema = pa.schema(
        (name, pa.int64() if name == "depth" else pa.scalar(column[0]).type)
        for name, column in first.items()
    )
    with pq.ParquetWriter(stream, schema) as writer:
        for columns in chain([first], blocks):
            writer.write_table(pa.table(columns, schema))


def _judge(request: Request, blocks: Iterable[Generated]) -> Iterator[bytes]:
    gap = KINDS[request.kind].judge_gap
    for number, text in enumerate(_judge_texts(request, blocks)):
        yield (gap + text if number else text).encode()
    yield KINDS[request.kind].judge_end.encode()


def _judge_texts(request: Request, blocks: Iterable[Generated]) -> Iterator[str]:
    kind = KINDS[request.kind]
    for puzzles in (block.puzzles for block in blocks):
        for text, rules in zip(puzzles.text.to_list(), puzzles.rules.to_list(), strict=True):
            yield kind.judge_text(text, request.rows, request.cols, rules)
