"""A load chart as makers print it: radius down and boom length across, or the other way round.

A blank forbids the lift, and so does a footnote's mark, since the footnote's condition cannot be checked.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from bridge.errors import InputError
from bridge.wording import listed

from . import numbers, units
from .cells import Assumptions, Cells, ColumnFault
from .columns import TABLES
from .contents import Entry, Reading
from .entries import HeaderRow, read_entries
from .headers import Heading
from .sheets import HEADER_WITHIN, Line, Sheet
from .text import as_text

_RADIUS = re.compile(r"radi(us|i|o)|outreach|ausladung|portée", re.IGNORECASE)
_BOOM = re.compile("boom", re.IGNORECASE)
_LEAP = 3
_TIMES = "[x\u00d7]"
_THOUSAND = r"(?:1[,. ]?000|'000|thousand)(?:'?s)?(?: of)?"
_MASS = r"(?:kgs?|lbs?|pounds)\b"
_UNIT = re.compile(
    rf"(?<![^\W\d])(?:(?:{_TIMES} ?)?{_THOUSAND} ?(?:{_TIMES} ?)?{_MASS}|{_MASS}\)? ?\(?{_TIMES} ?{_THOUSAND}"
    r"|(?:us|short|long|metric) ton(?:ne)?s?|[^\W\d]+)",
    re.IGNORECASE,
)
_MARK = re.compile(r"[*†‡¹²³⁴]+|(?<=\d) ?\([\da-z]\)$|(?<=\d) \d\)$|^\((?=[\d.,]+\)$)|(?<=\d)\)$")
_LENGTH = r"(\d+(?:\.\d+)? ?(?:m|ft))\b"
_STATED_BOOM = re.compile(rf"{_LENGTH}[ a-z]{{0,10}}boom|boom[^\d]{{0,12}}{_LENGTH}", re.IGNORECASE)


@dataclass(frozen=True)
class _Cell:
    """One capacity with its boom length and radius, all as they are printed."""

    row: int
    column: str
    boom: Any
    radius: Any
    capacity: Any

    @property
    def is_marked(self) -> bool:
        return self.capacity != "" and any(_unmarked(each) != each for each in (self.boom, self.radius, self.capacity))


def find_booms(sheet: Sheet, named: bool) -> tuple[int, int] | None:
    """Return the line and the column that hold the lengths along the chart's edges, if the sheet is a printed chart.

    Unless it is `named` as a chart, it must mention the radius.
    """
    for line, (_, cells) in enumerate(sheet.lines[:HEADER_WITHIN]):
        named = named or any(isinstance(cell, str) and _RADIUS.search(cell) for cell in cells)
        booms = [index for index, cell in enumerate(cells) if _is_length(cell)]
        below = [row for _, row in sheet.lines[line + 1 : line + 4]]
        corner = booms[0] - 1 if booms else -1
        if corner < 0 or any(cell != "" for cell in cells[booms[-1] + 2 :]):
            continue
        mentioned = named or any(_RADIUS.search(as_text(cell)) for row in below[:1] for cell in row)
        is_row = [_has_length(row, corner) for row in below]
        if mentioned and any(is_row) and not any(map(_is_length, below[0][corner + 1 :] if not is_row[0] else ())):
            return line, corner
    return None


def read_chart(sheet: Sheet, at: tuple[int, int], reading: Reading, assumptions: Assumptions) -> list[Entry]:
    """Return an entry for each capacity, and one of 0 t for each blank between two capacities of a boom."""
    above, rows, below = _parts(sheet, *at)
    cells = _cells(sheet, at, rows, reading)
    legend, footer = _texts(above), _texts(below)
    booms, radii, capacities = (
        [_unmarked(getattr(cell, name)) for cell in cells] for name in ("boom", "radius", "capacity")
    )
    faults: dict[str, None] = {}

    def read(name: str, title: str, unit: str, printed: list[Any]) -> list[float | None]:
        heading = Heading(0, title, TABLES["charts"].columns[name], unit, 0)
        peers = [*booms, *radii, *capacities]
        reader = Cells(f"{sheet.where}, {title.lower()}", heading, printed, peers, sheet.separator, assumptions)
        values: list[float | None] = []
        for cell, text in zip(cells, printed, strict=True):
            try:
                values.append(reader.value(text))
            except ValueError as error:
                place = f'{sheet.where}, row {cell.row}, column "{cell.column}"'
                faults[f"{reader.where if isinstance(error, ColumnFault) else place}: {error}"] = None
                values.append(None)
        return values

    length = _stated("m", [*legend, *map(as_text, booms), *map(as_text, radii)]) or _stated("m", footer)
    booms_m = read("boom_m", "Boom length", _stated("m", list(filter(_BOOM.search, legend))) or length, booms)
    radii_m = read("radius_m", "Radius", _stated("m", list(filter(_RADIUS.search, legend))) or length, radii)
    capacities_t = read("capacity_t", "Capacity", _stated("t", legend) or _stated("t", legend + footer), capacities)
    name, entries = assumptions.options.chart or sheet.name, []
    for cell, boom_m, radius_m, capacity_t in zip(cells, booms_m, radii_m, capacities_t, strict=True):
        if boom_m is not None and radius_m is not None:
            usable_t = 0.0 if cell.is_marked else capacity_t or 0.0
            values = {"chart": name, "boom_m": boom_m, "radius_m": radius_m, "capacity_t": usable_t}
            entries.append(Entry(values, f"{sheet.where}, row {cell.row}", headers=dict.fromkeys(values, cell.column)))
    reading.faults += faults
    reading.notes.append(f'{sheet.where}: read as the load chart "{name}", with {len(set(booms_m))} boom lengths')
    _warn_of_footer(sheet, cells, below, reading)
    return _without_outer_blanks(entries)


def read_listed(sheet: Sheet, header: HeaderRow, reading: Reading, assumptions: Assumptions) -> list[Entry]:
    """Read a chart that has a row for each capacity. Its name and its boom length need not have columns."""
    radius, capacity = (header.headings[name].index for name in ("radius_m", "capacity_t"))
    lines, marked = sheet.lines[header.line + 1 :], []
    end = max((index + 1 for index, (_, cells) in enumerate(lines) if _has_length(cells, radius)), default=0)
    for number, cells in lines[:end]:
        if len(cells) > capacity and (cell := _Cell(number, "", "", "", cells[capacity])).is_marked:
            marked.append(cell)
            cells[capacity] = ""
    _warn_of_footer(sheet, marked, lines[end:], reading)
    entries = read_entries(replace(sheet, lines=sheet.lines[: header.line + 1 + end]), header, reading, assumptions)
    boom_m = 0.0 if "boom_m" in header.headings else _boom_in_title(sheet, header, reading)
    for entry in entries:
        entry.values.setdefault("chart", assumptions.options.chart or sheet.name)
        entry.values.setdefault("boom_m", boom_m)
        entry.values["capacity_t"] = entry.values["capacity_t"] or 0.0
    return entries


def _boom_in_title(sheet: Sheet, header: HeaderRow, reading: Reading) -> float:
    """Return the boom length that the sheet's title or name states, or else 0."""
    texts = [" ".join(map(as_text, cells)) for _, cells in sheet.lines[: header.line + 1]]
    if stated := next(filter(None, map(_STATED_BOOM.search, [*texts, sheet.name])), None):
        reading.notes.append(f"{sheet.where}: took its boom length as {stated[1] or stated[2]}")
        return numbers.quantity(stated[1] or stated[2], "m")
    reading.warnings.append(f"{sheet.where} names no boom length, so it counts for whichever boom a crane states")
    return 0.0


def _parts(sheet: Sheet, line: int, corner: int) -> tuple[list[Line], list[Line], list[Line]]:
    """Split the sheet into what stands above the chart's rows, those rows, and what follows them.

    The rows end at the first line without a length in the first column, unless that line repeats the header, or
    where the lengths leap after an empty row.
    """
    first = next(index for index in range(line + 1, len(sheet.lines)) if _has_length(sheet.lines[index][1], corner))
    above, rest = sheet.lines[:first], sheet.lines[first:]
    repeats = [cells for _, cells in above]
    ends = (index for index, (_, cells) in enumerate(rest) if not _has_length(cells, corner) and cells not in repeats)
    end = next(ends, len(rest))
    rows = [row for row in rest[:end] if row[1] not in repeats]
    for (before, inner), (number, outer) in pairwise(rows):
        if number > before + 1 and _least([outer[corner]]) > _LEAP * _least([inner[corner]]):
            end = min(end, rest.index((number, outer)))
    for (number, cells), (_, following) in pairwise(rest[end:]):
        if not _has_length(cells, corner) and any(map(_is_length, cells)) and _has_length(following, corner):
            raise InputError(f"{sheet.where}, row {number}: a second chart begins; give each its own sheet or file")
    return above, [row for row in rest[:end] if row[1] not in repeats], rest[end:]


def _cells(sheet: Sheet, at: tuple[int, int], rows: list[Line], reading: Reading) -> list[_Cell]:
    (header_number, header), corner = sheet.lines[at[0]], at[1]
    across = {index: cell for index, cell in enumerate(header) if _is_length(cell)}
    # A column of numbers under no length may have been taken for the radii, or hold capacities that would be lost.
    # Only a last column may repeat the radii: anywhere else it begins a second chart.
    strays = {
        index
        for _, row in rows
        for index, cell in enumerate(row)
        if index not in across and index != corner and _is_length(cell)
        if cell != row[corner] or corner < index < max(across)
    }
    if strays:
        columns = listed(str(index + 1) for index in sorted({*strays, corner}))
        cause = f"columns {columns} hold numbers under no boom length, but only the radius may"
        raise InputError(f"{sheet.where}, row {header_number}: {cause}; give each chart its own sheet or file")
    remarks = [
        f'"{cell}" in row {number}'
        for number, row in rows
        for index, cell in enumerate(row)
        if index not in across and cell != "" and not _is_length(cell) and not units.is_unit(as_text(cell))
    ]
    if remarks:
        advice = "blank any capacity that holds only on such a condition"
        reading.warnings.append(f"{sheet.where}: remarks beside the chart were not used: {listed(remarks)}: {advice}")
    label, down = as_text(header[corner]), [row[corner] for _, row in rows]
    # Unless the corner names the radius alone, the numbers tell: the least radius is less than the shortest boom.
    is_turned = (_BOOM.search(label) or not _RADIUS.search(label)) and _least(down) > _least(list(across.values()))
    if is_turned:
        reading.notes.append(f"{sheet.where}: read with boom length down and radius across")
    cells = []
    for number, row in rows:
        for index, top in across.items():
            boom, radius = (row[corner], top) if is_turned else (top, row[corner])
            cells.append(_Cell(number, as_text(top), boom, radius, row[index] if index < len(row) else ""))
    return cells


def _least(lengths: list[Any]) -> float:
    """Return the least of the numbers. A lone mark is a decimal one here, as no crane reaches a thousand feet."""
    values = []
    for cell in lengths:
        with suppress(ValueError):
            digits = numbers.split(_unmarked(cell))[0]
            values.append(numbers.number(digits, "," if "," in str(digits) else "."))
    return min(values, default=0)


def _warn_of_footer(sheet: Sheet, cells: list[_Cell], below: list[Line], reading: Reading) -> None:
    quoted = listed(f'"{" ".join(as_text(cell) for cell in row if cell != "")}"' for _, row in below)
    if marked := [f"{as_text(cell.capacity)} in row {cell.row}" for cell in cells if cell.is_marked]:
        footnote = f". Under the chart stands {quoted}" if below else ""
        reading.warnings.append(f"{sheet.where}: cells with a footnote's mark are not used: {listed(marked)}{footnote}")
    elif below:
        reading.warnings.append(f"{sheet.where}, row {below[0][0]}: what follows the chart was not used: {quoted}")


def _without_outer_blanks(entries: list[Entry]) -> list[Entry]:
    """Drop the blanks at each end of a boom's radii.

    One between two capacities stays as 0 t, to show that it is forbidden.
    """
    spans: dict[float, tuple[float, float]] = {}
    for values in (entry.values for entry in entries if entry.values["capacity_t"]):
        radii_m = (*spans.get(values["boom_m"], ()), values["radius_m"])
        spans[values["boom_m"]] = min(radii_m), max(radii_m)
    kept = []
    for entry in entries:
        span = spans.get(entry.values["boom_m"])
        if span and span[0] <= entry.values["radius_m"] <= span[1]:
            kept.append(entry)
    return kept


def _texts(lines: list[Line]) -> list[str]:
    return [cell for _, cells in lines for cell in cells if isinstance(cell, str) and cell and not _is_length(cell)]


def _stated(unit: str, texts: list[str]) -> str:
    """Return the one unit of this kind that the texts state. "600 t crawler" and "120 t counterweight" state none."""
    found = {}
    for text in dict.fromkeys(texts):
        for word in _UNIT.finditer(text):
            is_amount = re.search(r"\d[\s-]*$", text[: word.start()]) and not _is_length(text)
            is_english = word[0].lower() in ("in", "st") and text.strip("()[] ") != word[0]
            if units.measures(word[0], unit) and not is_amount and not is_english:
                found[units.size(word[0], unit, ton="t"), word[0].lower() in ("ton", "tons")] = word[0]
    return found.popitem()[1] if len(found) == 1 else ""


def _unmarked(cell: Any) -> Any:
    return _MARK.sub("", cell).strip() if isinstance(cell, str) else cell


def _has_length(cells: list[Any], index: int) -> bool:
    return len(cells) > index and _is_length(cells[index])


def _is_length(cell: Any) -> bool:
    try:
        _, unit = numbers.split(_unmarked(cell))
    except ValueError:
        return False
    return not unit or units.measures(unit, "m")
