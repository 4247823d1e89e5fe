"""Text in any encoding, turned into UTF-8."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from puzzlemill.formats import Note
from puzzlemill.formats.input.limits import Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CODE_PAGES = ["cp1252", "gb18030", "big5", "cp932", "cp949", "cp1251", "cp1250"]
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_SAMPLE_BYTES = 64 * 1024
_REPLACEMENT = "\ufffd"


def to_utf8(blocks: Iterator[bytes], encoding: str | None, remark: Note) -> Iterator[bytes]:
    """ASCII passes untouched, so an encoding is guessed only at the first byte above it."""
    first = next(blocks)
    marked = next((name for mark, name in _MARKS if first.startswith(mark)), None)
    encoding = marked or encoding or _bare_utf16(first)
    blocks = chain([first], blocks)
    if encoding is None:
        for block in blocks:
            if not block.isascii():
                block += next(blocks, b"")
                encoding = _guess(block)
                blocks = chain([block], blocks)
                break
            yield block
        else:
            return
        if encoding != "utf-8":
            remark(f"the text is not UTF-8, and was read as {encoding}; --encoding names another")
    yield from _transcode(blocks, encoding, remark)


def _transcode(blocks: Iterator[bytes], encoding: str, remark: Note) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in chain(filter(None, blocks), [b""]):
        state = decoder.getstate()
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError:
            remark(f"bytes that are not {encoding} became {_REPLACEMENT}; try --encoding")
            decoder.setstate(state)
            decoder.errors = "replace"
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError:
                raise Unreadable(f"the text is not {encoding}") from None
        yield text.encode(errors="replace")


def _bare_utf16(head: bytes) -> str | None:
    """UTF-16 without a byte order mark shows in every second byte being 0."""
    even, odd = head[0:400:2], head[1:400:2]
    for zeros, others, name in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        is_mostly_zero = len(zeros) > 2 and 2 * zeros.count(0) > len(zeros)
        if is_mostly_zero and 10 * others.count(0) < len(others):
            return name
    return None


def _guess(block: bytes) -> str:
    first = _HIGH_RUN.search(block)
    start = max(0, first.start() - 100) if first else 0
    sample = block[start : start + _SAMPLE_BYTES]
    whole = len(sample) < _SAMPLE_BYTES
    text = _decode(sample, "utf-8", whole)
    broken = text.count(_REPLACEMENT) - sample.count(_REPLACEMENT.encode())
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    if 4 * broken < foreign or not broken:
        return "utf-8"
    if _REPLACEMENT not in _decode(sample, "gb2312", whole) and not _is_inside_words(sample):
        return "gb18030"
    # A header is too short for statistics. High bytes that stand alone are Western accents.
    runs = [len(run) for run in _HIGH_RUN.findall(sample)]
    if sum(runs) < 1.5 * len(runs) or _is_inside_words(sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    lines = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    best = from_bytes(lines, cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else "cp1252"


def _is_inside_words(sample: bytes) -> bool:
    """Whether all high bytes are accents inside words. Those of `ação` are valid Chinese too."""
    inside = re.findall(rb"(?<=[A-Za-z])[\xc0-\xff]{1,2}(?=[a-z])", sample)
    return len(inside) == len(_HIGH_RUN.findall(sample))


def _decode(sample: bytes, encoding: str, whole: bool) -> str:
    return codecs.getincrementaldecoder(encoding)("replace").decode(sample, final=whole)
