"""One `--answers` path: a file with a line for every puzzle, or a file for each input."""

import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

from puzzlemill.formats.claims import answer_files
from puzzlemill.formats.claims.answer_files import Opener
from puzzlemill.formats.claims.answer_lines import AnswerLines
from puzzlemill.formats.claims.words import claim_in
from puzzlemill.formats.reading.limits import Unreadable
from puzzlemill.formats.reading.options import ReadOptions
from puzzlemill.formats.reading.origin import Notes, Origin
from puzzlemill.worker.grading.claims import NOT_GIVEN, Claim
from puzzlemill.worker.records import Records

_WHOLE = ""  # in place of an input's name, where one file answers them all
_DAMAGE = (Unreadable, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile)


class AnswerSheet:
    """What cannot be read is noted and counts as not given: one student never stops the class."""

    def __init__(
        self, path: str, files: Counter[str], moves: str, note: Callable[[str], object]
    ) -> None:
        self.surplus = 0  # answers beyond the last puzzle
        self._path, self._moves = path, moves
        self._notes = Notes(note)
        self._closing = ExitStack()
        self._open: dict[str, AnswerLines | None] = {}
        self._openers: dict[str, tuple[str, Opener]] = {}
        self._left = Counter(files)
        try:
            self._find(Path(path))
        except _DAMAGE as error:
            self._unreadable(path, error)

    def claims(self, records: Records) -> list[Claim]:
        lines: list[str | None] = []
        files = [_WHOLE] * len(records) if _WHOLE in self._left else records.file.to_list()
        for file, run in groupby(files):
            lines += self._take(file, len(list(run)))
        return [
            {"answer": NOT_GIVEN} if line is None else claim_in(line, kind, self._moves)
            for line, kind in zip(lines, records.puzzles.kind.to_list(), strict=True)
        ]

    def close(self) -> None:
        for lines in filter(None, self._open.values()):
            lines.close()
        self._closing.close()
        self._notes.close()

    def _find(self, path: Path) -> None:
        is_stdin = self._path == "-"
        if not is_stdin and path.is_dir():
            listing = answer_files.in_folder(path)
        elif not is_stdin and path.is_file() and zipfile.is_zipfile(path):
            listing = answer_files.in_zip(self._closing.enter_context(zipfile.ZipFile(path)))
        else:
            self._left = Counter({_WHOLE: self._left.total()})
            opener = (lambda: sys.stdin.buffer) if is_stdin else answer_files.opener_of(path)
            self._openers[_WHOLE] = (self._path, opener)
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
                lines = AnswerLines(stream, Origin(name, ReadOptions(), self._notes), puzzles)
        except _DAMAGE as error:
            self._unreadable(name, error)
            return None
        if lines.count != puzzles:
            has = f"{lines.count:,} answer{'s' * (lines.count != 1)}"
            self._notes.say("count", f"{name}: {has} for {puzzles:,} puzzle{'s' * (puzzles != 1)}")
            self.surplus += max(0, lines.count - puzzles)
        return lines

    def _unreadable(self, name: str, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        self._notes.say("unreadable", f"{name}: cannot be read: {cause}")
