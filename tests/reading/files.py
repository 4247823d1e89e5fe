"""Files that take some making, made in memory."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def parquet(**columns):
    return saved(lambda file: pq.write_table(pa.table(columns), file))


def npy(array):
    return saved(lambda file: np.save(file, array))


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def edited(workbook, *replacements):
    """The same xlsx file with pieces of its XML replaced, as other programs write it."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in xml for xml in parts.values()), old
        parts = {name: xml.replace(old, new) for name, xml in parts.items()}
    return zipped(parts)


def with_shared_strings(workbook):
    """The same xlsx file with its texts in one list, as Excel writes it."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    if "xl/sharedStrings.xml" in parts:
        return workbook
    texts = []

    def shared(cell):
        texts.append(f"<si>{cell[1]}</si>")
        return f't="s"><v>{len(texts) - 1}</v>'

    sheet, types = "xl/worksheets/sheet1.xml", "[Content_Types].xml"
    parts[sheet] = re.sub('t="inlineStr"><is>(.*?)</is>', shared, parts[sheet], flags=re.S)
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{"".join(texts)}</sst>'
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/>'
    parts[types] = parts[types].replace("</Types>", f"{listed}</Types>")
    return zipped(parts)


def pddl(start, goal, named=False):
    """A planning problem, with coordinates or with named cells."""

    def place(row, col):
        return f"p_{row + 1}_{col + 1}" if named else f"x{col + 1} y{row + 1}"

    def facts(board, with_blank):
        for row, tiles in enumerate(board.split("/")):
            for col, tile in enumerate(tiles.split()):
                if tile not in ("0", "?"):
                    yield f"(at t{tile} {place(row, col)})"
                elif with_blank:
                    yield f"({'empty' if named else 'blank'} {place(row, col)})"

    rows, cols = start.count("/") + 1, len(start.partition("/")[0].split())
    links = [f"(inc x{at} x{at + 1})" for at in range(1, cols)]
    links += [f"(dec y{at + 1} y{at})" for at in range(1, rows)]
    if named:
        cells = [(row, col) for row in range(rows) for col in range(cols)]
        near = [(a, b) for a in cells for b in cells if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
        links = [f"(neighbor {place(*a)} {place(*b)})" for a, b in near]
    return (
        "; a comment (with a bracket\n(define (problem mine)\n(:domain tiles)\n"
        f"(:init\n{' '.join(links)}\n{' '.join(facts(start, True))})\n"
        f"(:goal (and {' '.join(facts(goal, False))})))\n"
    )
