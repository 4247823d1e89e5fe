"""A stream as text: its first lines for detecting the format, and then all its lines."""

from __future__ import annotations

import functools
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, TypeVar, cast

import numpy as np

from puzzlemill.formats.input.encodings import to_utf8
from puzzlemill.formats.input.exports import without_long_solutions
from puzzlemill.formats.input.limits import (
    LINE_TOO_LONG,
    MAX_LINE_BYTES,
    MAX_SKIPPED_BYTES,
    MEGABYTE,
    Unreadable,
)
from puzzlemill.formats.input.origin import Origin
from puzzlemill.solvers.columns import NEWLINE, Array
from puzzlemill.solvers.literals import plain

_Read = TypeVar("_Read")

_HEAD_BYTES = 64 * 1024
_HEAD_LINES = 200
_MAX_WHOLE_BYTES = 16 * MEGABYTE
_PROSE = re.compile(r"```|#+ *[A-Za-z]{4}")  # a code fence, or a comment in words
_SPACE = re.compile(rb"[ \t\r\n\x1a]*")
_LINE_END = re.compile(rb"\r\n?|\n")


class Source(Origin):
    """An origin with bytes to read.

    Any reader may look at `magic`, the first bytes, and at `head`, the first text. Then one of them
    reads the whole, once.
    """

    def __init__(self, stream: IO[bytes], origin: Origin) -> None:
        super().__init__(origin.name, origin.options, origin.notes)
        self.findings: dict[object, object] = {}  # see `once_a_source`
        self._stream = stream
        self._at_start = _is_at_start(stream)
        self.magic = _read_fully(stream, _HEAD_BYTES)
        self._blocks = to_utf8(self.raw_blocks(), self.options.encoding, self.remark_once)

    def raw_blocks(self) -> Iterator[bytes]:
        yield self.magic
        while block := self._stream.read(MEGABYTE // 2):
            yield block

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self._at_start:
            self._stream.seek(0)
            yield self._stream
            return
        with tempfile.TemporaryFile() as copy:
            copy.write(self.magic)
            shutil.copyfileobj(self._stream, copy)
            copy.seek(0)
            yield copy

    def blocks(self) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole characters."""
        return without_long_solutions(
            chain([self._first_block], self._blocks), self.head, self.options
        )

    def lines(self) -> LineReader:
        return LineReader(self.blocks())

    def plain_lines(self) -> LineReader:
        """Lines with ASCII for full-width forms, for formats that hold no fields of the user's."""
        return LineReader(b if b.isascii() else plain(b.decode()).encode() for b in self.blocks())

    def whole_text(self) -> str:
        """For formats whose files are small. It is made plain, and its lines end in LF."""
        text = bytearray()
        for block in self.blocks():
            text += block
            if len(text) > _MAX_WHOLE_BYTES:
                raise Unreadable(f"it is over this format's limit of {_MAX_WHOLE_BYTES >> 20} MB")
        return plain(text.decode()).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_whole(self) -> bool:
        """Whether `head` is all of the text."""
        return len(self.magic) < _HEAD_BYTES

    @functools.cached_property
    def _first_block(self) -> bytes:
        return next(self._blocks, b"")

    @functools.cached_property
    def head(self) -> str:
        return self._first_block[: 2 * _HEAD_BYTES].decode(errors="ignore")

    @functools.cached_property
    def head_lines(self) -> list[str]:
        """The first lines, made plain and stripped, without empty ones and prose."""
        lines = io.StringIO(plain(self.head), newline=None).readlines()
        if len(lines) > 2 and not self.is_whole:
            lines.pop()
        kept = (line for line in map(str.strip, lines) if line and not _PROSE.match(line))
        return list(islice(kept, _HEAD_LINES))


def once_a_source(find: Callable[[Source], _Read]) -> Callable[[Source], _Read]:
    """Keeps what a function finds in the head, since several readers ask for it."""

    @functools.wraps(find)
    def kept(source: Source) -> _Read:
        if find not in source.findings:
            source.findings[find] = find(source)
        return cast(_Read, source.findings[find])

    return kept


class LineReader:
    """Each line comes with its end, which is LF, CRLF or CR.

    `buffer` holds whole lines only, and those from `at` on are unread. A line over the limit is
    not kept: the words LINE_TOO_LONG stand in its place, and no reader takes them for a puzzle.
    """

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.buffer = b""
        self.at = 0
        self.number = 0  # of the last line read
        self._blocks = iter(blocks)
        self._last_start = 0
        self._rest = b""
        self._has_returns = False

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if self.at == len(self.buffer) and not self.fill():
            raise StopIteration
        if self._has_returns:
            found = _LINE_END.search(self.buffer, self.at)
            end = found.end() if found else len(self.buffer)
        else:
            end = self.buffer.find(b"\n", self.at) + 1 or len(self.buffer)
        line = str(memoryview(self.buffer)[self.at : end], "utf-8")
        self._last_start = self.at
        self.at, self.number = end, self.number + 1
        if end == len(self.buffer):
            self.buffer, self.at = b"", 0
        return line

    def filled(self, stripped: bool = True) -> Iterator[str]:
        """The lines that are not empty."""
        for line in self:
            if text := line.strip(" \t\r\n\x1a"):
                yield text if stripped else line
            else:
                self.skip_empty()

    def skip_empty(self) -> None:
        while self.fill():
            space = _SPACE.match(self.buffer, self.at)
            assert space
            if space.end() < len(self.buffer):
                self.advance(self._start_of_line(space.end()))
                return
            self.advance(space.end())

    def until(self, pattern: re.Pattern[bytes]) -> Iterator[bytes]:
        """Runs of whole lines, up to the first line in which the pattern is found."""
        while self.fill():
            found = pattern.search(self.buffer, self.at)
            end = self._start_of_line(found.start()) if found else len(self.buffer)
            yield self.advance(end)
            if found:
                return

    def step_back(self) -> bool:
        """Put back the line that was just read, unless it ended the buffer."""
        if not self.buffer:
            return False
        self.at, self.number = self._last_start, self.number - 1
        return True

    def next_block(self) -> TextBlock:
        """The rest of the buffer, which stays unread until it is skipped."""
        return TextBlock(self.buffer[self.at :], self.number + 1)

    def skip(self, block: TextBlock) -> None:
        self.buffer, self.at, self.number = b"", 0, block.last_line

    def advance(self, end: int) -> bytes:
        """The buffer up to `end`, which then counts as read."""
        run = self.buffer[self.at : end]
        self.number += run.count(b"\n")
        if self._has_returns:
            self.number += run.count(b"\r") - run.count(b"\r\n")
        self.at = end
        return run

    def fill(self) -> bool:
        """Read more into the buffer if it is used up. False at the end of the text."""
        if self.at < len(self.buffer):
            return True
        self.buffer, self.at = b"", 0
        parts, size = [self._rest], len(self._rest)
        self._rest = b""
        for block in self._blocks:
            # A CR at the very end may be half of a CRLF.
            end = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
            if end:
                self._rest = block[end:]
                parts.append(block[:end])
                break
            parts.append(block)
            size += len(block)
            if size > MAX_LINE_BYTES:
                parts.clear()
                parts.append(LINE_TOO_LONG.encode() + self._after_long_line(size))
                break
        self.buffer = b"".join(parts)
        self._has_returns = b"\r" in self.buffer
        return bool(self.buffer)

    def _after_long_line(self, size: int) -> bytes:
        for block in self._blocks:
            ends = [at for at in (block.find(b"\n"), block.find(b"\r")) if at >= 0]
            if ends:
                last = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1
                self._rest = block[last:]
                return block[min(ends) : last]
            size += len(block)
            if size > MAX_SKIPPED_BYTES:
                raise Unreadable(LINE_TOO_LONG, self.number + 1)
        return b"\n"

    def _start_of_line(self, at: int) -> int:
        ends = self.buffer.rfind(b"\n", self.at, at), self.buffer.rfind(b"\r", self.at, at)
        return max(*ends, self.at - 1) + 1

    def blocks(self) -> Iterator[TextBlock]:
        """The remaining lines, a buffer at a time."""
        while self.fill():
            self.skip(block := self.next_block())
            yield block


class TextBlock:
    """Many lines, none empty. Each ends in LF in `text`, and has its number in `lines`."""

    def __init__(self, text: bytes, first_line: int) -> None:
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.text = text if text.endswith(b"\n") else text + b"\n"
        self._find_ends()
        self.last_line = first_line + len(self._ends) - 1
        self.lines: Array = np.arange(first_line, self.last_line + 1)
        filled = np.diff(self._ends, prepend=-1) > 1
        if not filled.all():
            self.text = np.delete(np.frombuffer(self.text, np.uint8), self._ends[~filled]).tobytes()
            self.lines = self.lines[filled]
            self._find_ends()

    def row_reader(self, read: Callable[[str, int], _Read]) -> Callable[[int], _Read | None]:
        """A function that calls `read` with one row's stripped text and line number."""

        def record_at(row: int) -> _Read | None:
            start = self._ends[row - 1] + 1 if row else 0
            line = str(memoryview(self.text)[start : self._ends[row]], "utf-8").strip(" \t\x1a")
            return read(line, int(self.lines[row])) if line else None

        return record_at

    def respell(self, line: re.Pattern[bytes], anew: Callable[[re.Match[bytes]], bytes]) -> None:
        self.text = line.sub(anew, self.text)
        self._find_ends()

    def _find_ends(self) -> None:
        self._ends = np.flatnonzero(np.frombuffer(self.text, np.uint8) == NEWLINE)


def _is_at_start(stream: IO[bytes]) -> bool:
    try:
        return stream.seekable() and stream.tell() == 0
    except (OSError, AttributeError):
        return False


def _read_fully(stream: IO[bytes], size: int) -> bytes:
    data = b""
    while len(data) < size and (more := stream.read(size - len(data))):
        data += more
    return data
