"""Generated puzzles, as records that every reader takes, or in the judges' text."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any

import orjson

from puzzlemill.solvers.kinds import KINDS, JudgeLayout, rule_column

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


def write(
    request: Request, blocks: Iterable[Generated], to: str, layout: JudgeLayout, stream: IO[bytes]
) -> None:
    columns = (_columns(request, block) for block in blocks)
    if to == "judge":
        stream.writelines(map(str.encode, _judge_file(_judge_texts(blocks, layout), layout)))
    elif to == "parquet":
        _write_parquet(columns, stream)
    else:
        stream.writelines({"jsonl": _json_lines, "json": _json_array, "csv": _csv}[to](columns))


def records(request: Request, blocks: Iterable[Generated]) -> Iterator[dict[str, Any]]:
    return chain.from_iterable(_records(_columns(request, block)) for block in blocks)


def judge_files(blocks: Iterable[Generated], layout: JudgeLayout, per_file: int) -> Iterator[bytes]:
    texts = _judge_texts(blocks, layout)
    while some := list(islice(texts, per_file)):
        yield "".join(_judge_file(some, layout)).encode()


def _columns(request: Request, block: Generated) -> Columns:
    count = len(block)
    columns: Columns = {"kind": [request.kind] * count, "puzzle": block.puzzles.text.to_list()}
    for rule in KINDS[request.kind].rules:
        column = rule_column(block.puzzles, rule)
        if rule.in_every_result or column != rule.default:
            columns[rule.name] = column if isinstance(column, list) else [column] * count
    if block.depth is not None:
        columns["depth"] = [None if depth < 0 else depth for depth in block.depth.tolist()]
    if block.solvable is not None:
        columns["solvable"] = block.solvable.tolist()
    if block.case is not None:
        columns["case"] = block.case
    return columns


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    return zip(*columns.values(), strict=True)


def _records(columns: Columns) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in _rows(columns)]


def _objects(columns: Columns) -> Iterator[bytes]:
    return map(orjson.dumps, _records(columns))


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


def _judge_file(texts: Iterable[str], layout: JudgeLayout) -> Iterator[str]:
    if layout.head:
        texts = list(texts)
        yield layout.head.format(count=len(texts))
    for number, text in enumerate(texts):
        yield layout.gap + text if number else text
    yield layout.end


def _judge_texts(blocks: Iterable[Generated], layout: JudgeLayout) -> Iterator[str]:
    for puzzles in (block.puzzles for block in blocks):
        shapes = puzzles.rows.tolist(), puzzles.cols.tolist()
        yield from map(layout.text, puzzles.text.to_list(), *shapes, puzzles.rules.to_list())
