"""Results as bytes, streamed. A format is one module here and one line in `FORMATS`."""

from collections.abc import Iterable, Iterator
from importlib import import_module

from puzzlemill.formats.layout import Layout
from puzzlemill.formats.output.judge import in_notation
from puzzlemill.formats.output.options import FORMATS, Note, WriteOptions
from puzzlemill.models.results.page import Page

__all__ = ["FORMATS", "Layout", "Note", "WriteOptions", "render"]


def render(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    """The output, a piece at a time. Warnings go to `note`."""
    options.check_fields(len(layout.fields))
    writer = import_module(f"{__name__}.{FORMATS[options.to].module}")
    notated = (in_notation(page, options.moves) for page in pages if len(page))
    yield from writer.write(notated, options, layout, note)
