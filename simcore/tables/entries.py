"""A sheet's header, and the rows under it as entries."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from . import units
from .cells import Assumptions, Cells, ColumnFault
from .columns import Table
from .headers import Heading, match
from .reading import UNREADABLE, Entry, Reading
from .sheets import HEADER_WITHIN, Line, Sheet
from .text import as_text


@dataclass(frozen=True)
class Header:
    """`line` is its index among the sheet's lines."""

    table: Table
    line: int
    headings: dict[str, Heading]

    @property
    def fit(self) -> tuple[int, int]:
        """Greater for more columns matched, then for fewer required ones absent."""
        absent = [name for name, column in self.table.columns.items() if column.required and name not in self.headings]
        return len(self.headings), -len(absent)


def find_header(sheet: Sheet, table: Table) -> Header | None:
    """The row that names most of the table's columns."""
    best = None
    for line, (_, cells) in enumerate(sheet.lines[:HEADER_WITHIN]):
        headings = match(table, cells)
        if len(headings) > (len(best.headings) if best else 0):
            best = Header(table, line, headings)
    return best


def read_entries(sheet: Sheet, header: Header, reading: Reading, assumptions: Assumptions) -> list[Entry]:
    """The rows under the header. Faults and notes go to `reading`."""
    (header_number, titles), lines = sheet.lines[header.line], sheet.lines[header.line + 1 :]
    headings = header.headings
    if header.line:
        reading.notes.append(f"{sheet.where}: skipped what stands above the header in row {header_number}")
    if lines and all(cell in ("", "-") or units.is_unit(as_text(cell)) for cell in lines[0][1]):
        stated = dict(enumerate(lines[0][1]))
        if "id" not in headings or stated.get(headings["id"].index, "") in ("", "-"):
            headings = {
                name: replace(heading, unit=stated.get(heading.index, "").strip("-") or heading.unit)
                for name, heading in headings.items()
            }
            lines = lines[1:]
    lines = list(_rows(sheet, header, lines, reading))
    readers = _readers(sheet, headings.values(), lines, assumptions)
    others = _other_columns(sheet, header, lines, reading)
    typed = {name: heading.text for name, heading in headings.items()}
    entries = []
    faults: dict[str, None] = {}
    for number, cells in lines:
        where = f"{sheet.where}, row {number}" if number else sheet.where
        entry = Entry({}, where, {title: as_text(cells[index]) for index, title in others.items()}, typed)
        if any(cell != "" for cell in cells[len(titles) :]) and sheet.separator:
            faults[f'{where}: it has more cells than the header; put quotes round any with "{sheet.separator}"'] = None
        for name, reader in readers.items():
            try:
                entry.values[name] = reader.value(cells[reader.heading.index])
            except ValueError as error:
                faults[f"{reader.where if isinstance(error, ColumnFault) else entry.place(name)}: {error}"] = None
                entry.values[name] = UNREADABLE
        entries.append(entry)
    reading.faults += faults
    return entries


def _rows(sheet: Sheet, header: Header, lines: list[Line], reading: Reading) -> Iterable[Line]:
    """The lines that are rows of the table, each at least as long as the header."""
    titles = sheet.lines[header.line][1]
    for number, cells in lines:
        filled = [cell for cell in cells if cell != ""]
        first = filled[0] if filled and isinstance(filled[0], str) else ""
        is_total = re.fullmatch(r"(grand |sub-? ?)?(totals?|sum)( .*|:)?", first, re.IGNORECASE) and (
            len(filled) < len(header.headings) or " " not in first
        )
        is_remark = len(filled) == 1 and len(header.headings) > 2 and re.search(r"^[#*]|[^\W\d]{2}:? +\w", first)
        if cells == titles or is_total or is_remark:
            reading.notes.append(f'{sheet.where}, row {number}: skipped "{first[:60]}", which is no row of the table')
        else:
            yield number, cells + [""] * (len(titles) - len(cells))


def _readers(sheet: Sheet, headings: Iterable[Heading], lines: list[Line], known: Assumptions) -> dict[str, Cells]:
    readers = {}
    peers: dict[bool, list[Any]] = {True: [], False: []}
    for heading in headings:
        cells, kind = [row[heading.index] for _, row in lines], heading.column.kind
        if kind in (date, datetime, float) or heading.column.unit:
            peers[kind in (date, datetime)] += cells
        where = f'{sheet.where}, column "{heading.text}"'
        readers[heading.column.name] = Cells(
            where, heading, cells, peers[kind in (date, datetime)], sheet.separator, known
        )
    return readers


def _other_columns(sheet: Sheet, header: Header, lines: list[Line], reading: Reading) -> dict[int, str]:
    """The titles of the columns that Craneway does not know, by their index."""
    used = {heading.index for heading in header.headings.values()}
    others: dict[int, str] = {}
    for index, cell in enumerate(sheet.lines[header.line][1]):
        if index in used or (cell == "" and all(row[index] == "" for _, row in lines)):
            continue
        title = as_text(cell) or f"column {index + 1}"
        if any(title.casefold() == heading.text.casefold() for heading in header.headings.values()):
            reading.faults.append(f'{sheet.where}: two columns are headed "{title}"')
        others[index] = f"{title} ({index + 1})" if title in others.values() else title
    if others and header.table.name != "weather":
        fate = "kept, but not used" if header.table.keeps_extra else "not used"
        reading.notes.append(f"{sheet.where}: columns {fate}: {', '.join(others.values())}")
    return others
