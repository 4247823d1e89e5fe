"""A line for each puzzle in a judge's words."""

from collections.abc import Iterable, Iterator
from typing import Any

from puzzlemill.formats.layout import Layout
from puzzlemill.formats.output import Note, WriteOptions
from puzzlemill.formats.output.lines import is_constant, spelled_once
from puzzlemill.models.results.page import Page
from puzzlemill.solvers.kinds import KINDS, all_rules, all_wordings


def write(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    for index, page in enumerate(warning_of_unproven(pages, note)):
        yield text_of(lines_of(page, options), options, continues=index > 0)


def text_of(lines: list[str], options: WriteOptions, *, continues: bool) -> bytes:
    between = all_wordings()[options.wording].between if options.wording else ""
    return (between * continues + ("\n" + between).join(lines) + "\n").encode()


def lines_of(page: Page, options: WriteOptions) -> list[str]:
    """Rows share few distinct lines, so each is worded once, from the columns that vary."""
    wordings = [wording for kind in KINDS.values() for wording in kind.default_wordings]
    wordings += [all_wordings()[options.wording]] if options.wording else []
    has_moves = any("moves}" in wording.solved for wording in wordings)
    names = ["kind", "answer", *all_rules(), *["solution"] * has_moves]
    varying = ["status", *(name for name in names if not is_constant(page.column(name)))]
    first = {name: page.column(name)[0] for name in names}

    def line(*values: Any) -> str:
        return _line(first | dict(zip(varying, values, strict=True)), options.wording or "")

    return spelled_once([page.column(name) for name in varying], line)


def warning_of_unproven(pages: Iterable[Page], note: Note) -> Iterator[Page]:
    """A judge's line has no room to say that an answer may not be the least."""
    count, first = 0, ""
    for page in pages:
        if False in page.optimal:
            count += page.optimal.count(False)
            first = first or page.source[page.optimal.index(False)]
        yield page
    if count:
        which = f"{count:,} answers are" if count > 1 else "1 answer is"
        note(f"warning: {which} not proven optimal, first at {first}; try a longer --time-limit")


def _line(result: dict[str, Any], chosen: str) -> str:
    if result["status"] not in ("solved", "unsolvable"):
        return str(result["status"])
    kind = KINDS[result["kind"]]
    rules = {r.name: r.default if result[r.name] is None else result[r.name] for r in kind.rules}
    wording = kind.wordings.get(chosen) or kind.wording(rules)
    if result["status"] == "unsolvable":
        return wording.unsolvable
    moves = result.get("solution") or ""
    return wording.solved.format(answer=result["answer"], moves=moves, lower_moves=moves.lower())
