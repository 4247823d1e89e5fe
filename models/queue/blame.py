"""Telling a puzzle that kills its worker from one that was merely there.

A death is a child's, seen by its parent, so it points at one chunk. A lapse is a lease whose
holder never came back. That may be an outage, or the fault of another chunk on the same worker,
so lapses only ever make a suspect. A suspect is put on trial: its worker runs it and nothing
else. The lapse is then counted beforehand, and struck off if the worker lives to say so.
"""

from sqlalchemy import ColumnElement, case, exists

from puzzlemill.models.schema import chunks

DEATHS_TO_SPLIT, DEATHS_TO_FAIL = 1, 3
LAPSES_TO_SPLIT, LAPSES_TO_SUSPECT = 2, 3
TRIALS_TO_FAIL = 8

_suspect = chunks.c.lapses >= LAPSES_TO_SUSPECT

# The new count of lapses for a chunk whose holder vanished, and for one whose holder lives.
LAPSED = case((_suspect, chunks.c.lapses), else_=chunks.c.lapses + 1)
CLEARED = case((_suspect, LAPSES_TO_SUSPECT), else_=chunks.c.lapses)


def holds_suspect(worker: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(chunks.c.worker == worker, _suspect).correlate(None)


def has_company(worker: str, chunk: int) -> ColumnElement[bool]:
    """Suspects that were leased together are tried one by one, in the order of their ids."""
    other = chunks.alias()
    goes_first = (other.c.lapses < LAPSES_TO_SUSPECT) | (other.c.id < chunk)
    return exists().where(other.c.worker == worker, other.c.id != chunk, goes_first)
