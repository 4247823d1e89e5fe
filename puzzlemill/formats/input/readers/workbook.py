"""The cells of an xlsx workbook.

openpyxl parses them. This module mends what it gets wrong: Strict OOXML, escaped characters,
long numbers, and formulas that were never calculated.
"""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import ARC_WORKBOOK, SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from puzzlemill.formats.input.values import Formula
from puzzlemill.solvers.literals import Numeral

_STRICT_NAMESPACE = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"
_CALCULATED_ON_OPENING = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_DECIMAL = re.compile(r"-?[1-9]\d*(\.\d+)?([eE][-+]?\d+)?|-?0\.\d+", re.A)
_DIGITS_OF_A_FLOAT = 17  # Excel writes 1.1 as 1.1000000000000001


class Sheet(NamedTuple):
    title: str
    is_visible: bool
    rows: Iterator[tuple[int, list[Any]]]  # each with its number


def sheets_of(file: IO[bytes]) -> list[Sheet]:
    reader: Any = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    archive = reader.archive = _Archive(file)
    reader.read_manifest()
    reader.read_workbook()
    apply_stylesheet(archive, reader.wb)
    listed = reader.package.find(SHARED_STRINGS)
    strings = list(_strings(archive, listed.PartName[1:])) if listed else []
    has_stand_ins = bool(_CALCULATED_ON_OPENING.search(archive.read(ARC_WORKBOOK)))

    def rows(path: str) -> Iterator[tuple[int, list[Any]]]:
        with archive.open(path) as part:
            for number, cells in _Parser(part, strings, reader.wb, has_stand_ins).parse():
                by_column = {cell["column"]: cell["value"] for cell in cells}
                yield number, [by_column.get(at + 1) for at in range(max(by_column, default=0))]

    return [
        Sheet(_unescaped(sheet.name), sheet.state == "visible", rows(link.target))
        for sheet, link in reader.parser.find_sheets()
        if link.target in reader.valid_files and "chartsheet" not in link.Type
    ]


class _Archive(zipfile.ZipFile):
    """Strict OOXML is the usual format under other namespaces, which are renamed as they pass."""

    def open(self, *arguments: Any, **options: Any) -> Any:
        part: Any = super().open(*arguments, **options)
        read = part.read
        part.read = lambda size=-1: _STRICT_NAMESPACE.sub(_USUAL_NAMESPACE, read(size))
        return part


class _Parser(WorkSheetParser):
    def __init__(self, part: IO[bytes], strings: list[str], book: Any, has_stand_ins: bool) -> None:
        super().__init__(
            part, strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )
        # A program that cannot calculate formulas stores 0 or nothing as their values, and marks
        # the workbook to be calculated when it is opened.
        self._stand_ins = (None, "", "0") if has_stand_ins else (None,)

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        stored, stored_as = element.findtext(VALUE_TAG), element.get("t")
        formula = element.find(FORMULA_TAG)
        if stored_as == "inlineStr":
            stored = cell["value"]
        if formula is not None and (
            stored in self._stand_ins or (not stored and stored_as != "str")
        ):
            cell["value"] = Formula(f"={formula.text or ''}")
        elif isinstance(cell["value"], str) and stored_as != "s":
            cell["value"] = _unescaped(cell["value"])
        elif isinstance(cell["value"], float) and _is_beyond_a_float(stored):
            cell["value"] = Numeral(stored)
        return cell


def _strings(archive: _Archive, path: str) -> Iterator[str]:
    with archive.open(path) as part:
        for _, node in iterparse(part):
            if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                text: Any = Text.from_tree(node)
                yield _unescaped(text.content)
                node.clear()


def _unescaped(text: str) -> str:
    """`_x000D_` stands for that unit of UTF-16, and `_x005F_` for the `_` of such a text."""

    def decoded(run: re.Match[str]) -> str:
        return bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16-be", "replace")

    return _ESCAPES.sub(decoded, text) if "_x" in text else text


def _is_beyond_a_float(stored: str) -> bool:
    digits = stored.lower().partition("e")[0].replace(".", "").strip("-0")
    return len(digits) > _DIGITS_OF_A_FLOAT and bool(_DECIMAL.fullmatch(stored))
