"""Parquet files and data frames, a block of rows at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from puzzlemill.formats.input.exports import skips_solutions
from puzzlemill.formats.input.limits import BLOCK_RECORDS, BOMB, MEGABYTE, Unreadable, is_bomb
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.records import Item
from puzzlemill.formats.input.sheets import header, rows
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.literals import Fault, load_json

_FIRST_ROWS = 16


def detect(source: Source) -> bool:
    return source.magic.startswith(b"PAR1")


def read(source: Source) -> Iterator[Item]:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise Unreadable("Parquet needs an extra: pip install 'puzzlemill[parquet]'") from None
    with source.seekable() as stream:
        size = stream.seek(0, 2)
        try:
            yield from _items(
                pq.ParquetFile(stream, buffer_size=MEGABYTE, pre_buffer=False), size, source
            )
        except (pa.ArrowException, ValueError, OverflowError, Fault) as error:
            raise Unreadable(f"it is not Parquet, or is damaged: {error}") from None


def read_frame(stream: Any, origin: Origin) -> Iterator[Item]:
    import pyarrow as pa

    def blocks() -> Iterator[Any]:
        for whole in filter(len, stream):
            count = _rows_at_once(whole)
            yield from (whole.slice(at, count) for at in range(0, len(whole), count))

    try:
        yield from _rows(blocks(), stream.schema, "a data frame", origin)
    except (pa.ArrowException, OSError, ValueError, OverflowError, Fault) as error:
        raise Unreadable(f"it cannot be read: {error}") from None


def _items(file: Any, size: int, source: Source) -> Iterator[Item]:
    names = file.schema_arrow.names
    # The solutions in one of our exports may be far bigger than its puzzles.
    skipped = "solution" if skips_solutions(names, source.options) else None
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    stored = [group.column(at) for group in groups for at in range(group.num_columns)]
    unpacked = sum(c.total_uncompressed_size for c in stored if c.path_in_schema != skipped)
    if is_bomb(size, unpacked):
        raise Unreadable(BOMB)
    blocks = _blocks(file, [name for name in names if name != skipped] if skipped else None)
    yield from _rows(blocks, file.schema_arrow, "Parquet", source)


def _rows(blocks: Iterator[Any], schema: Any, what: str, source: Origin) -> Iterator[Item]:
    from puzzlemill.formats.arrow_types import JSON_TEXT, cells_of, marks_of

    source.declared = marks_of(schema)
    found, first = None, 1
    for block in blocks:
        columns = list(map(cells_of, block.columns))
        for at, field in enumerate(block.schema):
            if JSON_TEXT.items() <= (field.metadata or {}).items():
                columns[at] = [text and load_json(str(text)) for text in columns[at]]
        if found is None:
            sample = list(zip(*(column[: header.SAMPLE_ROWS] for column in columns), strict=True))
            found = header.header_of(block.schema.names, sample, source)
            if found is None:
                raise header.not_found(block.schema.names, source)
            source.detected(f"{what}{found.description}")
        yield from rows.read_columns(columns, np.arange(first, first + len(block)), found, source)
        first += len(block)


def _blocks(file: Any, names: list[str] | None) -> Iterator[Any]:
    for first in file.iter_batches(_FIRST_ROWS, columns=names, use_threads=False):
        count = _rows_at_once(first)
        return filter(len, file.iter_batches(count, columns=names, use_threads=False))
    return iter(())


def _rows_at_once(sample: Any) -> int:
    """A row may hold one small board or a grid of megabytes."""
    return int(min(BLOCK_RECORDS, 1 + MEGABYTE * len(sample) // (sample.nbytes + 1)))
