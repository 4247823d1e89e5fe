"""Opens gzip and zip, and hands what is inside to the reader of its format."""

import contextlib
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from lzma import LZMAError
from types import ModuleType
from typing import IO, Any

from puzzlemill.formats.input.blocks import File
from puzzlemill.formats.input.limits import BOMB, MAX_CONTAINERS, MEGABYTE, Unreadable, is_bomb
from puzzlemill.formats.input.options import BINARY_FORMATS, READERS, ReadOptions
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.records import Item, Record, count_of
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.kinds import KINDS, all_rules
from puzzlemill.solvers.literals import natural_order

_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, LZMAError)
_ZIP_DAMAGE = (*_DAMAGE, RuntimeError, ValueError, OverflowError)
_READERS = "puzzlemill.formats.input.readers"
_TEXT_TRIED = 4000  # characters
_UTF8_FLAG = 0x800
_NOT_PUZZLES = re.compile(r"[.].*|~\$.*|__macosx|thumbs\.db|desktop\.ini|.*\.(out|ans)(\.gz)?")


def read(stream: IO[bytes], origin: Origin) -> Iterator[File]:
    return _read(stream, origin, _Allowance(), 0)


def is_skipped(name: str) -> bool:
    """Whether an entry of a folder or zip is hidden, or holds answers."""
    return bool(_NOT_PUZZLES.fullmatch(name.lower()))


def failed(origin: Origin, error: Exception) -> File:
    """A file whose reading fails at once, with this error."""

    def items() -> Iterator[Item]:
        yield from ()
        raise _unreadable(error)

    return origin, items()


class _Allowance:
    """The bytes that one input may unpack to, through all its layers."""

    def __init__(self) -> None:
        self.packed = self.unpacked = 0

    def spend(self, size: int) -> None:
        self.unpacked += size
        if is_bomb(self.packed, self.unpacked):
            raise Unreadable(BOMB)


class _Metered(io.RawIOBase):
    """Blocks of bytes as a stream that cannot seek. `count` is told the size of each."""

    def __init__(self, blocks: Iterator[bytes], count: Callable[[int], None]) -> None:
        self._blocks, self._count = blocks, count
        self._block = io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        if not (data := self._block.read(size)):
            block = next(self._blocks, b"")
            self._count(len(block))
            self._block = io.BytesIO(block)
            data = self._block.read(size)
        return data


def _read(stream: Any, origin: Origin, allowance: _Allowance, depth: int) -> Iterator[File]:
    try:
        source = Source(stream, origin)
        is_gzip = source.magic.startswith(b"\x1f\x8b")
        is_zip = source.magic.startswith((b"PK\3\4", b"PK\5\6"))
        if (is_gzip or is_zip) and depth >= MAX_CONTAINERS:
            raise Unreadable(f"it is packed more than {MAX_CONTAINERS} times over")
        if is_gzip:
            yield from _read(_gunzipped(source, allowance, depth), origin, allowance, depth + 1)
        elif is_zip:
            with source.seekable() as file:
                yield from _unzipped(file, origin, allowance, depth)
        else:
            yield source, _items(source)
    except (Unreadable, *_DAMAGE) as error:
        yield failed(origin, error)


def _gunzipped(source: Source, allowance: _Allowance, depth: int) -> _Metered:
    def count_packed(size: int) -> None:
        allowance.packed += 0 if depth else size

    unpacked = gzip.GzipFile(fileobj=_Metered(source.raw_blocks(), count_packed), mode="rb")
    return _Metered(iter(lambda: unpacked.read1(MEGABYTE), b""), allowance.spend)


def _unzipped(file: IO[bytes], origin: Origin, allowance: _Allowance, depth: int) -> Iterator[File]:
    allowance.packed += 0 if depth else file.seek(0, io.SEEK_END)
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_DAMAGE as error:
        raise _unreadable(error) from None
    allowance.spend(sum(member.file_size for member in archive.infolist()))
    if "xl/workbook.xml" in archive.namelist():
        file.seek(0)
        workbook = Source(file, origin)
        yield workbook, _items(workbook)
        return
    members = []
    for member in archive.infolist():
        parts = [p for p in re.split(r"[/\\]", member_name(member)) if p not in ("", ".", "..")]
        if parts and not member.is_dir() and not any(map(is_skipped, parts)):
            members.append((parts, member))
    if not members:
        raise Unreadable("it holds no puzzle")
    for parts, member in sorted(members, key=lambda pair: list(map(natural_order, pair[0]))):
        inner = Origin("/".join([origin.name, *parts]), origin.options, origin.notes)
        try:
            opened = open_member(archive, member)
        except (Unreadable, *_ZIP_DAMAGE) as error:
            yield failed(inner, error)
            continue
        with opened:
            blocks = iter(lambda: opened.read(MEGABYTE), b"")  # noqa: B023 (read before the next member)
            yield from _read(_Metered(blocks, lambda _: None), inner, allowance, depth + 1)


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise Unreadable("it is locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods without a bound on the output of one read.
        raise Unreadable("it is packed by another method than deflate; unpack it first")
    return archive.open(member)


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write UTF-8 without the flag that says so, which Python needs."""
    if not member.flag_bits & _UTF8_FLAG:
        with contextlib.suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _items(source: Source) -> Iterator[Item]:
    try:
        reader = _reader(source)
        if reader is None and source.magic.startswith(b"\xd0\xcf\x11\xe0"):
            raise Unreadable("it is an old or locked Office file; save it as xlsx or CSV")
        if reader is None and source.is_whole and not source.head_lines:
            return
        if reader is None:
            raise Unreadable(f"no puzzle was recognised in it; {_remedy(source)}")
        items, is_unexplained = reader.read(source), False
        for item in items:
            yield item
            is_unexplained = not _is_valid(item) and "--" not in str(item.message)
            if not is_unexplained:
                break
        if is_unexplained and reader.__name__.rpartition(".")[2] not in BINARY_FORMATS:
            needs_goal = isinstance(item, Record) and item.pending is not None
            source.remark("remedy", f"no record in it is valid; {_remedy(source, needs_goal)}")
        yield from items
    except _DAMAGE as error:
        raise _unreadable(error) from None


def _reader(source: Source) -> ModuleType | None:
    if source.options.format:
        return import_module(f"{_READERS}.{READERS[source.options.format]}")
    for name in dict.fromkeys(READERS.values()):
        reader = import_module(f"{_READERS}.{name}")
        if reader.detect(source):
            return reader
    return None


def _remedy(source: Source, needs_goal: bool = False) -> str:
    """Tries each kind, each format and --pairs on the start of a file that gave no valid puzzle."""
    words = {name: rule.null_word for name, rule in all_rules().items() if rule.null_word}
    given = {name: getattr(source.options, name) for name in ("size", "column", "kind", "format")}
    if source.options.unusual_goal:
        given["rules"] = source.options.rules
    trials: dict[str, dict[str, object]] = {f"--kind {kind}": {"kind": kind} for kind in KINDS}
    trials |= {
        f"--format {name}": {"format": name} for name in READERS if name not in BINARY_FORMATS
    }
    trials["--pairs"] = {"pairs": True}
    for option, keywords in trials.items():
        origin = source.muted()
        origin.options = ReadOptions(**given | keywords, **words)
        trial = Source(io.BytesIO(source.head[:_TEXT_TRIED].encode()), origin)
        with contextlib.suppress(Unreadable):
            items = reader.read(trial) if (reader := _reader(trial)) else ()
            if sum(count_of(item) if _is_valid(item) else -1 for item in items) > 0:
                return f"{option} would read it"
    if needs_goal:
        return "check that it is read under the right --goal"
    return "no option would read it, so it has to be rewritten"


def _is_valid(item: Item) -> bool:
    return not isinstance(item, Record) or item.puzzle.valid


def _unreadable(error: Exception) -> Unreadable:
    if isinstance(error, Unreadable):
        return error
    if isinstance(error, OSError) and error.strerror:
        return Unreadable(f"it cannot be read: {error.strerror.lower()}")
    return Unreadable(f"it is damaged or cut short: {error}")
