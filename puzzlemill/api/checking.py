"""Records with what is claimed of them, ready to be solved and graded like any batch."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.formats.claims.answer_sheet import AnswerSheet
from puzzlemill.formats.claims.columns import Columns
from puzzlemill.formats.claims.duplicates import FIRST
from puzzlemill.formats.claims.options import CheckOptions
from puzzlemill.formats.claims.spool import Spool
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.writing.exact_json import json_text, json_texts
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.literals import storable
from puzzlemill.worker.grading.claims import Claim
from puzzlemill.worker.records import Records

SHEET_FIELD = "answers"


class Attempt:
    """The records with one set of claims: those in their columns, or those of one `--answers`."""

    def __init__(
        self, spool: Spool, options: CheckOptions, path: str | None, note: Callable[[str], object]
    ) -> None:
        self.path = path
        self.inputs = list(spool.files)  # the names of the files that the records came from
        self.surplus = 0  # answers beyond the last puzzle, known once the records are read
        self._spool, self._options, self._note = spool, options, note

    def records(self) -> Iterator[Records]:
        spool, options = self._spool, self._options
        if self.path is None:
            columns = Columns(options.answer_column, options.solution_column, spool.fields)
            for records, firsts in spool:
                yield self._claimed(records, columns.claims(records), firsts)
            return
        with closing(AnswerSheet(self.path, spool.files, options.moves, self._note)) as sheet:
            for records, firsts in spool:
                claimed = self._claimed(records, sheet.claims(records), firsts)
                yield self._signed(claimed, self.path) if len(options.answers) > 1 else claimed
            self.surplus = sheet.surplus

    def _claimed(self, records: Records, claims: list[Claim], firsts: Array) -> Records:
        common: Claim = {} if self._options.moves == "blank" else {"moves": self._options.moves}
        if "solvable" in self._options.require:
            common["solvable"] = True
        if "unique" in self._options.require:
            common["unique"] = True
        for claim, first in zip(claims, firsts.tolist(), strict=True):
            claim |= common
            if first != FIRST:
                claim["duplicate_of"] = first
        return replace(records, claim=json_texts(claims))

    def _signed(self, records: Records, path: str) -> Records:
        """Many attempts share one output, so each row names its own."""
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
def attempts(
    records: Iterable[Records], options: CheckOptions, note: Callable[[str], object]
) -> Iterator[list[Attempt]]:
    """The input is read once, and to its end, however many attempts there are."""
    for path in options.answers:
        Guard().check_readable(sys.stdin if path == "-" else path, f"--answers {path}")
        if path != "-" and not os.path.exists(path):
            raise InputError(f"--answers {path}: no such file or folder")
    if options.is_empty:
        note("nothing was given to grade: looking only for invalid records and duplicates")
    with tempfile.TemporaryDirectory(prefix="puzzlemill-") as folder:
        try:
            spool = Spool(records, Path(folder))
        except OSError as error:
            raise PuzzlemillError(
                f"cannot keep a copy of the input in {tempfile.gettempdir()}:"
                f" {error.strerror or error}; TMPDIR names another folder"
            ) from None
        yield [Attempt(spool, options, path, note) for path in options.answers or [None]]
