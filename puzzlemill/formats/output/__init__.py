"""Results as bytes, streamed. A format is one module here and one line in `FORMATS`.

The command line loads this for `--help`, so it imports nothing heavy.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.formats import Note
from puzzlemill.formats.layout import Layout
from puzzlemill.models.results.page import Page
from puzzlemill.solvers.kinds import KINDS, STORED_NOTATION, all_notations, all_wordings

__all__ = ["FORMATS", "Layout", "Note", "WriteOptions", "in_notation", "render"]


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


def render(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    """The output, a piece at a time. Warnings go to `note`."""
    options.check_fields(len(layout.fields))
    writer = import_module(f"{__name__}.{FORMATS[options.to].module}")
    notated = (in_notation(page, options.moves) for page in pages if len(page))
    yield from writer.write(notated, options, layout, note)


def in_notation(page: Page, notation: str) -> Page:
    if notation == STORED_NOTATION:
        return page
    kinds = [kind for kind in KINDS.values() if notation in kind.notations]

    def rewritten(name: str, by_kind: Mapping[str, Callable[[str, str, str], str]]) -> list[Any]:
        return [
            by_kind[kind](text, moves, notation) if moves and kind in by_kind else moves
            for kind, text, moves in zip(page.kind, page.puzzle, page.column(name), strict=True)
        ]

    columns = {"solution": rewritten("solution", {k.name: k.in_notation for k in kinds})}
    if any(page.column("next_moves")):
        by_kind = {kind.name: kind.next_moves_in_notation for kind in kinds}
        columns["next_moves"] = rewritten("next_moves", by_kind)
    return Page(**vars(page) | columns)
