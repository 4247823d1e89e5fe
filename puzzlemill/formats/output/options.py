"""What a writer is told. The command line loads this for `--help`, so it imports nothing heavy."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import NamedTuple

from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.solvers.kinds import STORED_NOTATION, all_notations, all_wordings

Note = Callable[[str], None]

# How many fields of the user's may get a column each. It is a spreadsheet's limit too.
MOST_FIELDS = 16_384


class Format(NamedTuple):
    module: str  # beside this file, with `write(pages, options, layout, note) -> Iterator[bytes]`
    media_type: str
    extensions: tuple[str, ...]


FORMATS = {
    "table": Format("table", "text/plain; charset=utf-8", ()),
    "json": Format("json_lines", "application/json", (".json",)),
    "jsonl": Format("json_lines", "application/x-ndjson", (".jsonl", ".ndjson")),
    "csv": Format("comma_separated", "text/csv; charset=utf-8", (".csv",)),
    "parquet": Format("parquet", "application/vnd.apache.parquet", (".parquet", ".pq")),
    "judge": Format("judge", "text/plain; charset=utf-8", (".out", ".ans")),
}


@dataclass(frozen=True)
class WriteOptions:
    """Checked when made, so that a mistake shows before any work is done."""

    to: str = "table"
    wording: str | None = None
    moves: str = STORED_NOTATION

    def __post_init__(self) -> None:
        wordings, notations = all_wordings(), all_notations()
        if self.to not in FORMATS:
            raise InputError(f"unknown output {self.to!r}: use {', '.join(FORMATS)}")
        if self.wording is not None and self.wording not in wordings:
            raise InputError(f"unknown wording {self.wording!r}: use {', '.join(wordings)}")
        if self.wording is not None and self.to != "judge":
            raise InputError(f"a wording picks a judge's lines, and does not apply to {self.to}")
        if self.moves not in notations:
            raise InputError(f"unknown moves {self.moves!r}: use {', '.join(notations)}")
        if self.to == "parquet" and find_spec("pyarrow") is None:
            raise PuzzlemillError("Parquet needs an extra: pip install 'puzzlemill[parquet]'")

    def check_fields(self, count: int) -> None:
        """Every row has a cell for every field, so the output grows with their product."""
        if count > MOST_FIELDS and self.to in ("csv", "parquet"):
            raise InputError(
                f"a {self.to} export takes at most {MOST_FIELDS:,} columns of your own fields, and"
                " these records have more; export them as jsonl or json"
            )
