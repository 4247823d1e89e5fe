"""One input, read in bulk and read one record at a time."""

from unittest.mock import patch

from puzzlemill.formats.input import bulk
from puzzlemill.formats.input.readers import grids
from puzzlemill.worker.records import Records


def both_ways(reading, least=bulk.MIN_RECORDS):
    """The reading, once the two paths are shown to agree, and how many records went in bulk."""
    quick, taken = _with_least_block(reading, least)
    single, none = _with_least_block(reading, 10**9)
    assert none == 0
    assert quick.rows == single.rows
    assert list(quick.fields.items()) == list(single.fields.items())
    assert sorted(quick.notes) == sorted(single.notes)
    return quick, taken


def _with_least_block(reading, least):
    sizes = []

    def counted(puzzles, *columns, **more):
        sizes.append(len(puzzles))
        return Records(puzzles, *columns, **more)

    with (
        patch.object(bulk, "MIN_RECORDS", least),
        patch.object(bulk, "Records", counted),
        patch.object(grids, "Records", counted),
    ):
        return reading(), sum(sizes)
