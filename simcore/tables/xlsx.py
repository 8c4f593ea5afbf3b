"""An .xlsx workbook's cells, as a spreadsheet program shows them."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import iterparse

from bridge.errors import InputError

UNCALCULATED = "#NOT-CALCULATED!"
"""Stands for a formula whose result is not stored in the file."""


def read_workbook(content: bytes, name: str, max_bytes: int) -> Iterator[tuple[str, Iterator[list[Any]] | None]]:
    """Yield each sheet's title and its rows. A hidden sheet has None for its rows."""
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > max_bytes:
            raise InputError(f"{name} unpacks to more than the limit of {max_bytes // 10**6} MB")
        # A program that cannot calculate may store 0 for each formula, and ask Excel to calculate on opening.
        books = (archive.read(part) for part in archive.namelist() if part.endswith("workbook.xml"))
        doubts_zero = any(re.search(rb'fullCalcOnLoad="(1|true)"', book) for book in books)
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        yield sheet.title, _rows(sheet, doubts_zero) if sheet.sheet_state == "visible" else None


def _rows(sheet: Any, doubts_zero: bool) -> Iterator[list[Any]]:
    """Yield a worksheet's rows. A cell that is merged over several rows gives its value to each of them."""
    last_rows, uncalculated = _merges_and_formulas(sheet, doubts_zero)
    merged: dict[int, tuple[int, Any]] = {}
    sheet.reset_dimensions()  # other programs often state the wrong size
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = {column: _shown(cell) for column, cell in enumerate(row, 1) if cell.value is not None}
        cells |= dict.fromkeys(uncalculated.get(number, ()), UNCALCULATED)
        if cells:
            cells |= {column: value for column, (last, value) in merged.items() if number <= last}
        merged |= {column: (last, cells.get(column)) for column, last in last_rows.get(number, {}).items()}
        yield [cells.get(column) for column in range(1, max(cells, default=0) + 1)]


def _merges_and_formulas(sheet: Any, doubts_zero: bool) -> tuple[dict[int, dict[int, int]], dict[int, list[int]]]:
    """Return, by row, the last row of each merge that begins in a column, and the columns of formulas with no result.

    In its fast mode openpyxl shows neither, so this reads the sheet's XML.
    """
    from openpyxl.utils.cell import coordinate_to_tuple

    last_rows: dict[int, dict[int, int]] = defaultdict(dict)
    uncalculated = defaultdict(list)
    with sheet._get_source() as source:
        xml = source.read()
    for _, element in iterparse(io.BytesIO(xml)) if re.search(rb"[<:](f|mergeCell)[ >/]", xml) else ():
        tag = element.tag.rpartition("}")[2]
        if tag == "mergeCell":
            first, _, last = element.attrib["ref"].partition(":")
            row, column = coordinate_to_tuple(first)
            last_rows[row][column] = coordinate_to_tuple(last or first)[0]
        elif tag == "c" and element.find("{*}f") is not None:
            stored = element.findtext("{*}v")
            if (not stored and element.get("t") != "str") or (doubts_zero and stored == "0"):
                row, column = coordinate_to_tuple(element.attrib["r"])
                uncalculated[row].append(column)
        elif tag == "row":
            element.clear()
    return last_rows, uncalculated


def _shown(cell: Any) -> Any:
    """Return a cell's value, with a percentage as it is shown: 85% is stored as 0.85."""
    if isinstance(cell.value, int | float) and cell.number_format.endswith("%"):
        return f"{cell.value * 100:.10g}%"
    return cell.value
