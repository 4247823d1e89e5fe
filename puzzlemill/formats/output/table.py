"""The first few results, for people."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from puzzlemill.formats.layout import Layout
from puzzlemill.formats.output import Note, WriteOptions
from puzzlemill.models.results.fields import ASKED_FIELDS, CHECK_FIELDS
from puzzlemill.models.results.page import Page
from puzzlemill.solvers.kinds import all_rules

ROWS = 40
_WIDEST = {"id": 24, "source": 40, "puzzle": 40, "rules": 40, "solution": 32, "message": 300}
_WIDEST_ALONE = 300  # a single result has no neighbours to line up with
_ALWAYS = ("#", "puzzle", "status", "answer")
_TO_THE_RIGHT = ("batch", "#")
_CUT = "..."

_Row = dict[str, Any]


def write(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    results = list(islice(_results(pages, layout), ROWS + 1))
    if not results:
        note("no results")
        return
    whole = _columns(results[:ROWS])
    shown = {name: [_cell(name, text, len(results)) for text in whole[name]] for name in whole}
    lines = _aligned(shown)
    if len(results) > ROWS:
        of_total = f" of {layout.total:,}" if layout.total else ""
        lines.append(f"The first {ROWS}{of_total} results. For all of them: {layout.more}")
    elif any(len(text) > _widest(name, len(results)) for name in whole for text in whole[name]):
        lines.append(f"Long values are cut short. For the whole of them: {layout.more}")
    yield "".join(f"{line}\n" for line in lines).encode()


def printable(text: str) -> str:
    """Text that cannot move the cursor, recolour a terminal or reverse a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _results(pages: Iterable[Page], layout: Layout) -> Iterator[_Row]:
    for page in pages:
        columns = {name: page.column(name) for name in layout.ours}
        for row in zip(*columns.values(), strict=True):
            yield dict(zip(columns, row, strict=True))


def _columns(results: list[_Row]) -> dict[str, list[str]]:
    """The cells under each heading. Columns that would tell the reader nothing are left out."""

    def texts(key: str) -> list[str]:
        return ["" if result.get(key) is None else str(result[key]) for result in results]

    files = {source.rpartition(":")[0] for source in texts("source")}
    columns = {
        "batch": texts("batch") if len(set(texts("batch"))) > 1 else [],
        "#": texts("position"),
        "id": texts("id"),
        "source": texts("source") if len(files) > 1 or any(texts("message")) else [],
        "kind": texts("kind"),
        "puzzle": texts("puzzle"),
        "rules": [_rules(result) for result in results],
        "status": texts("status"),
        "answer": [_answer(result) for result in results],
        **{name: texts(name) for name in CHECK_FIELDS + ASKED_FIELDS},
        "solution": texts("solution"),
        "message": texts("message"),
    }
    return {name: cells for name, cells in columns.items() if any(cells) or name in _ALWAYS}


def _rules(result: _Row) -> str:
    """The rules that differ from their defaults, in words."""
    stated = ((rule, result.get(name)) for name, rule in all_rules().items())
    return ", ".join(
        rule.describe(value) if rule.describe else rule.clause(value)
        for rule, value in stated
        if value not in (None, rule.default)
    )


def _answer(result: _Row) -> str:
    answer, bound = result["answer"], result["lower_bound"]
    if answer is None:
        return f"at least {bound}" if bound else ""
    if result["optimal"] is False:
        return f"{answer} (not proven, at least {bound or 0})"
    return str(answer)


def _widest(name: str, results: int) -> int:
    return _WIDEST.get(name, _WIDEST_ALONE) if results > 1 else _WIDEST_ALONE


def _cell(name: str, text: str, results: int) -> str:
    widest = _widest(name, results)
    if len(text) > widest:
        kept = widest - len(_CUT)
        text = _CUT + text[-kept:] if name == "source" else text[:kept] + _CUT
    return printable(text)


def _aligned(columns: dict[str, list[str]]) -> list[str]:
    padded = []
    for name, cells in columns.items():
        width = max(map(_width, [name, *cells]))
        pairs = [(cell, " " * (width - _width(cell))) for cell in [name, *cells]]
        padded.append([gap + cell if name in _TO_THE_RIGHT else cell + gap for cell, gap in pairs])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)
