"""One `--answers` path: a file with a line for every puzzle, or a file for each input."""

import re
import sys
import zipfile
import zlib
from collections import Counter
from contextlib import ExitStack, nullcontext
from itertools import groupby
from pathlib import Path
from typing import IO

from puzzlemill.formats import Note
from puzzlemill.formats.claims import answer_files, words
from puzzlemill.formats.claims.answer_files import Opener
from puzzlemill.formats.claims.answer_lines import AnswerLines
from puzzlemill.formats.claims.options import CheckOptions
from puzzlemill.formats.claims.spool import Spool
from puzzlemill.formats.input.limits import Unreadable
from puzzlemill.formats.input.options import ReadOptions
from puzzlemill.formats.input.origin import Notes, Origin
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.kinds import KINDS, by_kind
from puzzlemill.worker.records import NOT_GIVEN, Claim, Records

_WHOLE = ""  # in place of an input's name, where one file answers them all
_LONG_NUMBER = re.compile(r"\b[0-9]{6,}\b")
_DAMAGE = (Unreadable, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile)


class AnswerSheet:
    """What cannot be read is noted and counts as not given: one student never stops the class."""

    def __init__(
        self,
        path: str,
        upload: IO[bytes] | None,
        spool: Spool,
        options: CheckOptions,
        note: Note,
    ) -> None:
        """With an `upload`, the path is only its label, and is never opened."""
        self.surplus = 0  # answers beyond the last puzzle
        self._path, self._options = path, options
        self._may_alternate = len(spool.kinds) > 1 or any(
            options.moves in KINDS[kind].numeric_notations for kind in spool.kinds
        )
        rules = [(KINDS[name], one) for name, some in spool.rules.items() for one in some]
        self._counts_runs = any(kind.counts_runs(one) for kind, one in rules)
        goals = {(kind, kind.goal_rule.of(one)) for kind, one in rules if kind.goal_rule}
        self._unusual_goals = [(kind, goal) for kind, goal in goals if not kind.is_usual_goal(goal)]
        self._has_warned = False
        self._notes = Notes(note)
        self._closing = ExitStack()
        self._open: dict[str, AnswerLines | None] = {}
        self._openers: dict[str, tuple[str, Opener]] = {}
        self._left = Counter(spool.files)
        try:
            self._find(Path(path), upload)
        except _DAMAGE as error:
            self._unreadable(path, error)

    def claims(self, records: Records) -> list[Claim]:
        lines: list[str | None] = []
        files = [_WHOLE] * len(records) if _WHOLE in self._left else records.file.to_list()
        for file, run in groupby(files):
            lines += self._take(file, len(list(run)))
        self._check_wording(records, lines)
        return list(map(self._claim, lines, records.puzzles.kind.to_list()))

    def close(self) -> None:
        for lines in filter(None, self._open.values()):
            lines.close()
        self._closing.close()
        self._notes.close()

    def _claim(self, line: str | None, kind: str) -> Claim:
        if line is None:
            return {"answer": NOT_GIVEN}
        if self._options.extract and words.is_free_text(line):
            claim = words.extracted_solution(line)
            return claim if claim["solution"] else words.extracted_answer(line)
        return words.claim_in(line, kind, self._options.moves)

    def _check_wording(self, records: Records, lines: list[str | None]) -> None:
        for kind, rows in by_kind(records.puzzles):
            if len(kind.default_wordings) > 1 and not self._has_warned:
                rules = records.puzzles.rules.to_list()
                for line, rule in {(lines[row], rules[row]) for row in rows.tolist()}:
                    if warning := line and words.other_rule(line, kind, rule):
                        self._notes.say("wording", f"warning: {self._path}: {warning}")
                        self._has_warned = True
                        break

    def _find(self, path: Path, upload: IO[bytes] | None) -> None:
        if upload is None and self._path == "-":
            upload = sys.stdin.buffer
        if upload is None and path.is_dir():
            listing = answer_files.in_folder(path)
        elif _is_zip(upload or path):
            archive = self._closing.enter_context(zipfile.ZipFile(upload or path))
            listing = answer_files.in_zip(archive)
        else:
            self._left = Counter({_WHOLE: self._left.total()})
            self._openers[_WHOLE] = (
                self._path,
                lambda: nullcontext(upload) if upload else path.open("rb"),
            )
            return
        for file, name in answer_files.matched(list(self._left), listing).items():
            self._openers[file] = (str(path / name), listing[name])

    def _take(self, file: str, count: int) -> list[str | None]:
        if file not in self._open:
            self._open[file] = self._read(file)
        source = self._open[file]
        lines: list[str | None] = [*source.take(count)] if source else []
        self._left[file] -= count
        if source and not self._left[file]:
            source.close()
        return lines + [None] * (count - len(lines))

    def _read(self, file: str) -> AnswerLines | None:
        if file not in self._openers:
            self._notes.say("missing", f"{self._path}: no file answers {file}")
            return None
        (name, opener), puzzles = self._openers[file], self._left[file]
        try:
            with opener() as stream:
                text = Source(stream, Origin(name, ReadOptions(), self._notes)).lines()
                spaced = map(self._with_boards_spaced, text) if self._unusual_goals else text
                lines = AnswerLines(spaced, puzzles, self._may_alternate, self._counts_runs)
        except _DAMAGE as error:
            self._unreadable(name, error)
            return None
        if self._options.extract and puzzles == 1:
            lines.as_one()
        if lines.count != puzzles:
            has = f"{lines.count:,} answer{'s' * (lines.count != 1)}"
            self._notes.say("count", f"{name}: {has} for {puzzles:,} puzzle{'s' * (puzzles != 1)}")
            self.surplus += max(0, lines.count - puzzles)
        return lines

    def _with_boards_spaced(self, line: str) -> str:
        """Only its goal tells a board of alike tiles, such as 222111330, from a number."""

        def spaced(number: re.Match[str]) -> str:
            goals = self._unusual_goals
            is_board = any(kind.is_puzzle_for(number[0], goal) for kind, goal in goals)
            return " ".join(number[0]) if is_board else number[0]

        return _LONG_NUMBER.sub(spaced, line)

    def _unreadable(self, name: str, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        self._notes.say("unreadable", f"{name}: cannot be read: {cause}")


def _is_zip(file: Path | IO[bytes]) -> bool:
    """A pipe is never looked into, since what is read from it would be lost."""
    if isinstance(file, Path):
        return file.is_file() and zipfile.is_zipfile(file)
    if not file.seekable():
        return False
    start, is_zip = file.tell(), zipfile.is_zipfile(file)
    file.seek(start)
    return is_zip
