"""Records with what is claimed of them, ready to be solved and graded like any batch."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from puzzlemill.api import options as checks
from puzzlemill.api.progress import Reporter
from puzzlemill.api.status import Score
from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.formats import Note
from puzzlemill.formats.claims.answer_files import students
from puzzlemill.formats.claims.answer_sheet import AnswerSheet
from puzzlemill.formats.claims.columns import ClaimColumns
from puzzlemill.formats.claims.options import CheckOptions
from puzzlemill.formats.claims.spool import FIRST, Spool
from puzzlemill.formats.exact_json import json_text, json_texts
from puzzlemill.formats.guard import Guard
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import STORED_NOTATION
from puzzlemill.solvers.literals import storable
from puzzlemill.worker.records import UNSOLVABLE, Claim, Records

if TYPE_CHECKING:
    from puzzlemill.api.backend import Backend
    from puzzlemill.api.batch import Batch

SHEET_FIELD = "answers"


class Submission:
    """The records with one set of claims: those in their columns, or those of one `--answers`."""

    def __init__(
        self,
        spool: Spool,
        options: CheckOptions,
        number: int,
        upload: IO[bytes] | None,
        note: Note,
    ) -> None:
        self.path = options.answers[number] if options.answers else None
        self.student = self.path and storable(students(options.answers)[number])
        self._number, self._upload = number, upload
        self.inputs = list(spool.files)  # the names of the files that the records came from
        self.surplus = 0  # answers beyond the last puzzle, known once the records are read
        self._spool, self._options, self._note = spool, options, note

    def records(self) -> Iterator[Records]:
        spool, options = self._spool, self._options
        if self.path is None:
            columns = ClaimColumns(options, spool.fields)
            for records, firsts in spool:
                yield self._claimed(records, columns.claims(records), firsts)
            return
        with closing(AnswerSheet(self.path, self._upload, spool, options, self._note)) as sheet:
            for records, firsts in spool:
                claimed = self._claimed(records, sheet.claims(records), firsts)
                yield self._with_path(claimed, self.path) if len(options.answers) > 1 else claimed
            self.surplus = sheet.surplus

    def submit(self, backend: Backend, key: str | None = None, **terms: Any) -> Batch:
        """Store the records as a batch of their own."""
        from puzzlemill.api.submit import submit

        if key and len(self._options.answers) > 1:
            key = f"{key}/{self._number + 1}"
        terms["fields"] = self.fields(terms.get("fields"))
        batch = submit(backend, self.records(), key=key, about=self._about, **terms)
        if backend.row(batch.id).outline.get("surplus", self.surplus) != self.surplus:
            raise InputError(
                f"the key {key!r} belongs to batch {batch.id}, which was given another number of"
                " answers; use another key, or delete that batch"
            )
        return batch

    def fields(self, asked: object) -> tuple[str, ...]:
        """The further fields of its batch, given those that the user asked for."""
        return self._options.fields(checks.fields(asked))

    def attributed(self, score: Score) -> Score:
        """The score with this path and student, and with the surplus, which old batches lack."""
        return score._replace(
            path=self.path, student=self.student, surplus=self.surplus or score.surplus
        )

    def _about(self) -> dict[str, Any]:
        return {"surplus": self.surplus, "student": self.student}

    def _claimed(self, records: Records, claims: list[Claim], firsts: Array) -> Records:
        """Adds to each claim what the options demand, and the position that its record repeats."""
        moves, require = self._options.moves, self._options.require
        common: Any = {} if moves == STORED_NOTATION else {"moves": moves}
        common |= {name.replace("-", "_"): True for name in sorted(require) if name != "moves"}
        needs_moves = "moves" in require
        for claim, first in zip(claims, firsts.tolist(), strict=True):
            claim |= common
            if needs_moves and claim.get("answer") != UNSOLVABLE:
                claim.setdefault("solution", None)
            if first != FIRST:
                claim["duplicate_of"] = first
        return replace(records, claim=json_texts(claims))

    def _with_path(self, records: Records, path: str) -> Records:
        """Adds a field with the path of the answers, since all submissions share one output."""
        name = SHEET_FIELD
        while name in self._spool.fields:
            name += "_"
        field = json_text({name: storable(path)})
        extras = records.extra or [None] * len(records)
        return replace(
            records,
            extra=[f"{e[:-1]},{field[1:]}" if e and e != "{}" else field for e in extras],
            fields={**records.fields, name: {"str"}},
        )


@contextmanager
def submissions(
    records: Iterable[Records],
    options: CheckOptions,
    reporter: Reporter,
    upload: IO[bytes] | None = None,
) -> Iterator[list[Submission]]:
    """The input is read once, and to its end, however many submissions there are.

    With an `upload`, the answers are read from it, and their path in `options` is only a label.
    """
    for path in options.answers if upload is None else ():
        Guard().check_readable(sys.stdin if path == "-" else path, f"--answers {path}")
        if path != "-" and not os.path.exists(path):
            raise InputError(f"--answers {path}: no such file or folder")
    if options.is_empty:
        reporter.note("nothing was given to grade: looking only for invalid records and duplicates")
    with tempfile.TemporaryDirectory(prefix="puzzlemill-") as folder:
        try:
            spool = Spool(reporter.counted(records), Path(folder), options.symmetric)
        except OSError as error:
            raise PuzzlemillError(
                f"cannot keep a copy of the input in {tempfile.gettempdir()}:"
                f" {error.strerror or error}; TMPDIR names another folder"
            ) from None
        yield [
            Submission(spool, options, n, upload, reporter.note)
            for n in range(len(options.answers) or 1)
        ]


def records_of(batch: Batch) -> Iterator[Records]:
    """A stored batch's records. It must be done, since they are read back from its results."""
    from puzzlemill.api.selection import Selection

    if batch.status().state != "done":
        raise PuzzlemillError(f"batch {batch.id} was cancelled; `resume` it, or check its input")
    return Selection(batch.backend, [batch.id]).records()
