"""A sheet's header, and the rows under it as entries."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from . import numbers, units
from .cells import Assumptions, Cells, ColumnFault
from .columns import Table
from .contents import UNREADABLE, Entry, Reading
from .headers import Heading, column_meant, match, name_and_unit
from .sheets import HEADER_WITHIN, Line, Sheet
from .text import as_text
from .unused import tell_unused


@dataclass(frozen=True)
class HeaderRow:
    """A sheet's header.

    `line` is the index of its last row among the sheet's lines, and `titles` has a text for each column.
    """

    table: Table
    line: int
    headings: dict[str, Heading]
    titles: list[Any]

    @property
    def fit(self) -> tuple[int, int]:
        """Return a score that is greater for more columns matched, and then for fewer required ones absent.

        A weight is a sign of modules, so it counts for no other table.
        """
        is_weighed = "weight_t" in self.headings and self.table.name != "modules"
        absent = [name for name, column in self.table.columns.items() if column.required and name not in self.headings]
        return len(self.headings) - is_weighed, -len(absent)


def find_header(sheet: Sheet, table: Table) -> HeaderRow | None:
    """Return the row, or the pair of rows, that names most of the table's columns, and then most of their units."""
    headers = []
    above: list[Any] = []
    for line, (_, cells) in enumerate(sheet.lines[:HEADER_WITHIN]):
        is_pair = len(set(map(as_text, above)) - {""}) > 1 and not any(map(numbers.is_number, [*above, *cells]))
        for titles in (cells, _joined(sheet, table, above, cells)) if is_pair else (cells,):
            if headings := match(table, titles, sheet.names):
                headers.append(HeaderRow(table, line, headings, titles))
        above = cells
    return max(headers, key=_surety, default=None)


def _surety(header: HeaderRow) -> tuple[int, int]:
    return len(header.headings), sum(units.is_unit(heading.unit) for heading in header.headings.values())


def _joined(sheet: Sheet, table: Table, upper: list[Any], lower: list[Any]) -> list[str]:
    """Return the titles of a header in two rows, where one such as "Size (mm)" stands over the columns to its right."""
    titles, group = [], ""
    for index in range(max(len(upper), len(lower))):
        over, under = (as_text(row[index]) if index < len(row) else "" for row in (upper, lower))
        group = over or group
        (group_name, group_unit), (name, unit) = name_and_unit(group), name_and_unit(under)
        if under in ("", over) or not (over or name):
            titles.append(over)
        elif over and units.is_unit(under) and not column_meant(table, under, sheet.names):
            titles.append(f"{group_name} ({under.strip('()[]')})")
        else:
            suffix = f" ({unit or group_unit})" if unit or group_unit else ""
            ways = (f"{group_name} {name}{suffix}", f"{name}{suffix}", under)
            titles.append(next((way for way in ways if column_meant(table, way, sheet.names)), ways[1]))
    return titles


def read_entries(sheet: Sheet, header: HeaderRow, reading: Reading, assumptions: Assumptions) -> list[Entry]:
    """Return the rows under the header. Faults and notes go to `reading`."""
    titles, headings, lines = header.titles, header.headings, sheet.lines[header.line + 1 :]
    if header.line > (titles != sheet.lines[header.line][1]):
        reading.notes.append(
            f"{sheet.where}: skipped what stands above the header in row {sheet.lines[header.line][0]}"
        )
    if lines and _is_units_row(lines[0][1], header):
        stated = {index: as_text(cell).strip("-()[]") for index, cell in enumerate(lines.pop(0)[1])}
        headings = {name: replace(each, unit=stated.get(each.index) or each.unit) for name, each in headings.items()}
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
    rigging = readers.get("rigging")
    if rigging and any(map(numbers.is_number, rigging.cells)):
        advice = 'if it is the weight, head it "Rigging (t)"'
        reading.warnings.append(f"{rigging.where} holds numbers, but is read as the rigging's name: {advice}")
    return entries


def _is_units_row(cells: list[Any], header: HeaderRow) -> bool:
    """Tell whether a row has no id and no number, and gives some column a unit."""
    texts = dict(enumerate(map(as_text, cells)))
    id = texts.get(header.headings["id"].index, "") if "id" in header.headings else ""
    has_unit = any(units.is_unit(text) for text in texts.values())
    has_number = any(numbers.is_number(text) and not units.is_unit(text) for text in texts.values())
    return has_unit and not has_number and id.strip("-()[]").lower() in ("", "unit", "units")


def _rows(sheet: Sheet, header: HeaderRow, lines: list[Line], reading: Reading) -> Iterable[Line]:
    """Yield the lines that are rows of the table, each at least as long as the header."""
    titles = header.titles
    for number, cells in lines:
        filled = [cell for cell in cells if cell != ""]
        first = filled[0] if filled and isinstance(filled[0], str) else ""
        is_total = re.fullmatch(r"(grand |sub-? ?)?(totals?|sum)( .*|:)?", first, re.IGNORECASE) and (
            len(filled) < len(header.headings) or " " not in first
        )
        is_remark = len(filled) == 1 and len(header.headings) > 2 and re.search(r"^[#*]|[^\W\d]{2}:? +\w", first)
        if cells == sheet.lines[header.line][1] or is_total or is_remark:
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


def _other_columns(sheet: Sheet, header: HeaderRow, lines: list[Line], reading: Reading) -> dict[int, str]:
    """Return the titles of the columns that Craneway does not know, by their index."""
    used = {heading.index for heading in header.headings.values()}
    others: dict[int, str] = {}
    for index, cell in enumerate(header.titles):
        if index in used or (cell == "" and all(row[index] == "" for _, row in lines)):
            continue
        title = as_text(cell) or f"column {index + 1}"
        if any(title.casefold() == heading.text.casefold() for heading in header.headings.values()):
            reading.faults.append(f'{sheet.where}: two columns are headed "{title}"')
        others[index] = f"{title} ({index + 1})" if title in others.values() else title
    columns = {title: [row[index] for _, row in lines if row[index] != ""] for index, title in others.items()}
    tell_unused(sheet, header.table, header.headings, columns, reading)
    return others
