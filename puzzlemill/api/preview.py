"""What the reader makes of the start of a file, before any of it is stored."""

from collections import Counter
from typing import Any, BinaryIO

from puzzlemill.formats.input import ReadOptions, read_stream
from puzzlemill.solvers.kinds import KINDS, Kind
from puzzlemill.worker.records import Records

MOST_LINES = 5
LONGEST_RULE = 45


def preview(stream: BinaryIO, name: str, options: ReadOptions) -> dict[str, Any]:
    notes: list[str] = []
    blocks = read_stream(stream, name, options, notes.append)
    records = next(blocks)
    early_notes = notes.copy()  # later ones may be about an upload that the page cut off
    more = next(blocks, None) is not None
    invalid = [row for row, valid in enumerate(records.puzzles.valid.tolist()) if not valid]
    return {
        "records": len(records),
        "more": more,
        "notes": (early_notes if more else notes)[: 2 * MOST_LINES],
        "groups": _groups(records),
        "fields": list(records.fields)[: 4 * MOST_LINES],
        "invalid": len(invalid),
        "faults": [
            {"source": f"{records.file[row]}:{records.line[row]}", "message": records.message[row]}
            for row in invalid[:MOST_LINES]
            if records.message
        ],
    }


def _groups(records: Records) -> list[dict[str, Any]]:
    """The commonest kinds, shapes and rules."""
    puzzles = records.puzzles.take(records.puzzles.valid.nonzero()[0])
    columns = puzzles.kind.to_list(), puzzles.rows.tolist(), puzzles.cols.tolist()
    counts = Counter(zip(*columns, puzzles.rules.to_list(), strict=True))
    groups: Counter[tuple[Any, ...]] = Counter()
    for (kind, rows, cols, rules), count in counts.items():
        groups[kind, rows, cols, _in_words(KINDS[kind], rules)] += count
    return [
        dict(zip(("kind", "rows", "cols", "rules"), group, strict=True), count=count)
        for group, count in groups.most_common(2 * MOST_LINES)
    ]


def _in_words(kind: Kind, rules: str) -> tuple[str, ...]:
    """A rule with no default is left out, as it tends to differ from puzzle to puzzle."""
    return tuple(
        rule.describe(value)[:LONGEST_RULE]
        for rule in kind.rules
        if rule.describe and rule.default is not None
        if (value := rule.of(rules)) != rule.default or (rule.type is str and rule.in_every_result)
    )
