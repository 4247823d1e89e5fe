"""One `--answers` path: a file with a line for every puzzle, or a file for each input."""

from __future__ import annotations

import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import groupby, islice
from pathlib import Path
from typing import IO

from puzzlemill.formats.claims import answer_files
from puzzlemill.formats.claims.answer_files import Opener
from puzzlemill.formats.claims.words import claim_in, is_sentence
from puzzlemill.formats.reading.limits import Unreadable
from puzzlemill.formats.reading.options import ReadOptions
from puzzlemill.formats.reading.origin import Notes, Origin
from puzzlemill.formats.reading.text import Source
from puzzlemill.worker.claims import NOT_GIVEN, Claim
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


class AnswerLines:
    """The lines of one file that are answers. The stream is read to its end at once.

    An empty line may be decoration, the gap between two answers, or the solution of a board that
    needs no move. The number of puzzles tells which.
    """

    def __init__(self, stream: IO[bytes], origin: Origin, puzzles: int) -> None:
        self._copy = tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n")  # noqa: SIM115
        total = filled = sentences = last_filled = 0
        is_spaced = True
        for total, whole in enumerate(Source(stream, origin).lines(), 1):
            line = whole.strip().strip("\x1a")
            self._copy.write(line + "\n")
            if line:
                filled += 1
                last_filled = total
                sentences += is_sentence(line)
                is_spaced &= total % 2 == 1
        self._copy.seek(0)
        lines: Iterator[str] = (line[:-1] for line in self._copy)
        if sentences and filled > puzzles:
            self.count = sentences
            self._lines: Iterator[str] = filter(is_sentence, lines)
        elif filled < puzzles < total and is_spaced:
            self.count = max((last_filled + 1) // 2, min((total + 1) // 2, puzzles))
            self._lines = islice(lines, 0, None, 2)
        elif filled < puzzles <= total and last_filled <= puzzles:
            self.count, self._lines = puzzles, lines
        else:
            self.count, self._lines = filled, filter(None, lines)

    def take(self, count: int) -> list[str]:
        """Fewer, if the file ends first."""
        return list(islice(self._lines, count))

    def close(self) -> None:
        self._copy.close()
