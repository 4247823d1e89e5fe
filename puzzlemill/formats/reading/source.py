"""Where records come from, and what is said about it on standard error."""

from __future__ import annotations

import functools
import io
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO

from puzzlemill.formats.reading import decoding, solutions
from puzzlemill.formats.reading.limits import MEGABYTE
from puzzlemill.formats.reading.lines import Lines
from puzzlemill.formats.reading.options import ReadOptions
from puzzlemill.formats.reading.spelling import plain, storable

_HEAD_BYTES = 64 * 1024
_HEAD_LINES = 200
_REMARKS_A_TOPIC = 3
_SAYS_NOTHING = re.compile(r"```|#+ *[A-Za-z]{4}")  # about the format: a fence, a comment in words
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Notes:
    """Says the first few remarks on each topic, and counts the rest."""

    def __init__(self, note: Callable[[str], object]) -> None:
        self._note = note
        self._topics: Counter[str] = Counter()
        self._last: dict[str, str] = {}

    def say(self, topic: str, text: str) -> None:
        self._topics[topic] += 1
        if self._topics[topic] <= _REMARKS_A_TOPIC:
            self._write(text)
        else:
            self._last[topic] = text

    def close(self) -> None:
        for topic, text in self._last.items():
            others = self._topics[topic] - _REMARKS_A_TOPIC - 1
            self._write(f"{text} (and {others:,} more like it)" if others else text)

    def _write(self, text: str) -> None:
        self._note(_CONTROL.sub("?", storable(text)))


class Origin:
    """A named run of records: a file, or what stands for one."""

    def __init__(self, name: str, options: ReadOptions, notes: Notes) -> None:
        self.name = storable(name)
        self.options = options
        self.notes = notes
        self.comments = ""  # the first of them, which may hint at a goal
        self.declared: dict[str, set[str]] = {}  # see `declared_types`
        self._said: set[str] = set()

    @property
    def suffix(self) -> str:
        name = self.name.lower().removesuffix(".gz")
        return name[name.rfind(".") :] if "." in name else ""

    def remark(self, topic: str, text: str, line: int = 0) -> None:
        self.notes.say(topic, f"{self.name}:{line}: {text}" if line else f"{self.name}: {text}")

    def remark_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.remark(text, text)

    def detected(self, what: str) -> None:
        self.remark_once(f"read as {what}")

    def compare_count(self, stated: int | None, found: int) -> None:
        if stated is not None and stated != found:
            self.remark("count", f"the count at the top is {stated:,}, but the file has {found:,}")

    def add_comment(self, text: str) -> None:
        if len(self.comments) < 2000:
            self.comments += text[:200] + "\n"

    def muted(self) -> Origin:
        """For a trial reading."""
        return Origin(self.name, self.options, Notes(lambda _: None))


class Source(Origin):
    """An origin with bytes. A reader may look at `magic` and the head freely, then read once."""

    def __init__(self, stream: IO[bytes], origin: Origin) -> None:
        super().__init__(origin.name, origin.options, origin.notes)
        self._stream = stream
        self._at_start = _is_at_start(stream)
        self.magic = _read_fully(stream, _HEAD_BYTES)
        self._blocks = decoding.to_utf8(self.raw_blocks(), self.options.encoding, self.remark_once)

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
        return solutions.cut_short(
            chain([self._first_block], self._blocks), self.head, self.options
        )

    def lines(self) -> Lines:
        return Lines(self.blocks())

    def plain_lines(self) -> Lines:
        """For formats that hold no text of the user's own, so that all of it may be respelled."""
        return Lines(b if b.isascii() else plain(b.decode()).encode() for b in self.blocks())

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
        """The first lines that are not empty, respelled and stripped."""
        lines = io.StringIO(plain(self.head), newline=None).readlines()
        if len(lines) > 2 and not self.is_whole:
            lines.pop()
        kept = (line for line in map(str.strip, lines) if line and not _SAYS_NOTHING.match(line))
        return list(islice(kept, _HEAD_LINES))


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
