"""A load chart as makers print it: radius down, boom length across, and a blank where a lift is forbidden."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from . import numbers, units
from .cells import Assumptions, Cells, ColumnFault
from .columns import TABLES
from .headers import Heading
from .reading import Entry, Reading
from .sheets import HEADER_WITHIN, Line, Sheet
from .text import as_text

_RADIUS = re.compile(r"radi(us|i|o)|outreach|ausladung|portée", re.IGNORECASE)
_UNIT = re.compile(
    r"(?<![^\W\d])(?:(?:x ?)?1[, ]?000 ?lbs?|lbs? ?x ?1[, ]?000|(?:us|short|long|metric) ton(?:ne)?s?|[^\W\d]+)",
    re.IGNORECASE,
)
_FOOTNOTE_MARKS = "*† "


def find_booms(sheet: Sheet, named: bool) -> tuple[int, int] | None:
    """The line that holds the boom lengths and the column that holds the radii, if the sheet is a printed chart.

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
        is_row = [len(row) > corner and _is_length(row[corner]) for row in below]
        if mentioned and any(is_row) and not any(map(_is_length, below[0][corner + 1 :] if not is_row[0] else ())):
            return line, corner
    return None


def read_chart(sheet: Sheet, at: tuple[int, int], reading: Reading, assumptions: Assumptions) -> list[Entry]:
    """An entry for each cell that has a capacity."""
    line, corner = at
    header_number, header = sheet.lines[line]
    booms = {index: cell for index, cell in enumerate(header) if _is_length(cell)}
    rows, legend = _rows(sheet, line, corner, reading)
    reading.faults += _unheaded(sheet, header_number, rows, corner, booms)
    capacities = [_unmarked(cell) for _, row in rows for index, cell in enumerate(row) if index in booms]
    radii = [row[corner] for _, row in rows]
    everything = [*booms.values(), *radii, *capacities]

    def reader(name: str, title: str, unit: str, cells: list[Any]) -> Cells:
        heading = Heading(0, title, TABLES["charts"].columns[name], unit, 0)
        return Cells(f"{sheet.where}, {title.lower()}", heading, cells, everything, sheet.separator, assumptions)

    def read(cells: Cells, cell: Any, place: str) -> float | None:
        try:
            return cells.value(cell)
        except ValueError as error:
            faults[f"{cells.where if isinstance(error, ColumnFault) else place}: {error}"] = None
            return None

    faults: dict[str, None] = {}
    about = {word: [text for text in legend if re.search(word, text, re.IGNORECASE)] for word in ("boom", "radi")}
    length = _stated("m", [*legend, *map(as_text, booms.values()), *map(as_text, radii)])
    boom_cells = reader("boom_m", "Boom length", _stated("m", about["boom"]) or length, list(booms.values()))
    radius_cells = reader("radius_m", "Radius", _stated("m", about["radi"]) or length, radii)
    capacity_cells = reader("capacity_t", "Capacity", _stated("t", legend), capacities)
    booms_m = {index: read(boom_cells, cell, f"{sheet.where}, row {header_number}") for index, cell in booms.items()}
    name = assumptions.options.chart or sheet.name
    entries = []
    for number, row in rows:
        where = f"{sheet.where}, row {number}"
        radius_m = read(radius_cells, row[corner], where)
        for index, boom_m in booms_m.items():
            entry = Entry({}, where, headers=dict.fromkeys(TABLES["charts"].columns, as_text(booms[index])))
            capacity_t = read(capacity_cells, _unmarked(row[index]) if index < len(row) else "", entry.place("chart"))
            if radius_m is not None and boom_m is not None:
                values = {"chart": name, "boom_m": boom_m, "radius_m": radius_m, "capacity_t": capacity_t}
                entries.append(replace(entry, values=values))
    reading.faults += faults
    reading.notes.append(f'{sheet.where}: read as the load chart "{name}", with {len(booms)} boom lengths')
    return _without_blanks(entries)


def _rows(sheet: Sheet, line: int, corner: int, reading: Reading) -> tuple[list[Line], list[str]]:
    """The lines that have a radius, and all the text around them."""
    rows, legend = [], []
    for index, (number, cells) in enumerate(sheet.lines):
        if index > line and len(cells) > corner and _is_length(cells[corner]):
            rows.append((number, cells))
            continue
        legend += [cell for cell in cells if isinstance(cell, str) and cell and not _is_length(cell)]
        if rows and sum(map(_is_length, cells)) and _RADIUS.search(as_text(cells[min(corner, len(cells) - 1)])):
            reading.faults.append(f"{sheet.where}, row {number}: a second chart begins; give each a sheet of its own")
        elif rows:
            reading.notes.append(f"{sheet.where}, row {number}: skipped, as it has no radius")
    return rows, legend


def _unheaded(sheet: Sheet, header_number: int, rows: list[Line], corner: int, booms: dict[int, Any]) -> list[str]:
    """A column of numbers under no boom length may have been taken for the radii, or be capacities that are lost."""
    strays = {
        index
        for _, row in rows
        for index, cell in enumerate(row)
        if index not in booms and _is_length(_unmarked(cell)) and cell != row[corner]
    }
    columns = " and ".join(str(index + 1) for index in sorted({*strays, corner}))
    cause = f"columns {columns} hold numbers under no boom length, but only the radius may"
    return [f"{sheet.where}, row {header_number}: {cause}"] if strays else []


def _without_blanks(entries: list[Entry]) -> list[Entry]:
    """A row that is blank for every boom stays, with no capacity: nothing else would show that it is forbidden."""
    rated = {entry.values["radius_m"] for entry in entries if entry.values["capacity_t"]}
    gaps = list(pairwise(sorted(rated)))
    kept = []
    for entry in entries:
        radius_m = entry.values["radius_m"]
        if entry.values["capacity_t"]:
            kept.append(entry)
        elif radius_m not in rated and any(inner < radius_m < outer for inner, outer in gaps):
            kept.append(replace(entry, values={**entry.values, "capacity_t": 0.0}))
    return kept


def _stated(unit: str, texts: list[str]) -> str:
    """The one unit of this kind that the texts state. "600 t crawler" and "120 t counterweight" state none."""
    found = {}
    for text in texts:
        for word in _UNIT.finditer(text):
            is_amount = re.search(r"\d[\s-]*$", text[: word.start()]) and not _is_length(text)
            is_english = word[0].lower() in ("in", "st") and text.strip("()[] ") != word[0]
            if units.measures(word[0], unit) and not is_amount and not is_english:
                found[units.size(word[0], unit, ton="t"), word[0].lower() in ("ton", "tons")] = word[0]
    return found.popitem()[1] if len(found) == 1 else ""


def _unmarked(cell: Any) -> Any:
    return cell.strip(_FOOTNOTE_MARKS) if isinstance(cell, str) else cell


def _is_length(cell: Any) -> bool:
    try:
        _, unit = numbers.split(cell)
    except ValueError:
        return False
    return not unit or units.measures(unit, "m")
