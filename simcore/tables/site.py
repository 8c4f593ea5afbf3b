"""The site folder, and the workbook that starts a new one."""

import io
import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from bridge.errors import InputError
from bridge.project import Project, WindRecord

from .cells import cell_for, choices
from .columns import FORMAT_VERSION, PLAN, ROWS, SITE, Table
from .merge import merge
from .reader import GUIDE, read_tables
from .text import as_text, write_bytes, write_csv
from .wind import HOUR

_ALWAYS = ("cranes", "pads")


def read_site(folder: Path) -> Project:
    """Raises `InputError` with all its faults, by file, row and column."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    reading = read_tables([folder])
    for name, file in {"site": "site.toml", **{name: f"{name}.csv" for name in _ALWAYS}}.items():
        if name not in reading.tables and not any(file in fault for fault in reading.faults):
            reading.faults.append(f"{folder} has no {file}, or it is empty")
    for entry in reading.tables.get("site", [])[:1]:
        absent = [name for name, column in SITE.columns.items() if column.required and entry.values.get(name) is None]
        reading.faults += [f'{entry.where}: "{name}" is needed, and is not given' for name in absent]
    return merge(None, reading)[0]


def write_site(project: Project, folder: Path) -> None:
    """Writes tables that read back to an equal project. A table that is there already is replaced, even if by none."""
    settings = {"format_version": FORMAT_VERSION, **SITE.values(project.settings)}
    settings |= {key: text for key, text in project.settings.extra.items() if key not in settings}
    lines = [f"{_toml_key(key)} = {_toml(value)}\n" for key, value in settings.items() if value is not None]
    write_bytes(folder / "site.toml", "".join(lines).encode())
    for name, table in ROWS.items():
        rows, path = getattr(project, name), folder / f"{name}.csv"
        if rows or name in _ALWAYS or path.exists():
            extra = dict.fromkeys(key for row in rows for key in getattr(row, "extra", ()) if key not in table.columns)
            cells = ([*_cells(table, row), *(row.extra.get(key) for key in extra)] for row in rows)
            write_csv(path, [*table.columns, *extra], cells)
    if project.wind or (folder / "weather.csv").exists():
        write_csv(folder / "weather.csv", ["time", "wind_ms", "station"], _hours(project.wind) if project.wind else ())


def _cells(table: Table, row: Any) -> Iterator[Any]:
    for name, value in table.values(row).items():
        yield None if name in PLAN and table.shaped and row.wkt else cell_for(table.columns[name].kind, value)


def _hours(wind: WindRecord) -> Iterator[tuple[Any, ...]]:
    for hour, speed in enumerate(wind.wind_ms):
        yield (wind.start + hour * HOUR).isoformat(timespec="minutes"), speed, None if hour else wind.station


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml(key)


def _toml(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, tuple) else as_text(value)


def write_template(path: Path) -> None:
    """A workbook with an empty sheet for each table, and a guide to their columns."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    guide = book.worksheets[0]
    guide.title = GUIDE
    guide.append(["Sheet", "Column", "If left empty", "Meaning"])
    site = book.create_sheet("site")
    for row in (["Setting", "Value"], ["format_version", FORMAT_VERSION]):
        site.append(row)
    for name, column in SITE.columns.items():
        site.append([name, None if column.required else column.default])
    for name, table in ROWS.items():
        book.create_sheet(name).append(list(table.columns))
    book.create_sheet("weather").append(["time", "wind_ms"])
    for table in (SITE, *ROWS.values()):
        for name, column in table.columns.items():
            empty = "must be given" if column.required else as_text(cell_for(column.kind, column.default))
            guide.append([table.name, name, empty, _meaning(column)])
    for sheet in book.worksheets:
        sheet.freeze_panes = "A2"
        for cells in sheet.columns:
            cells[0].font = Font(bold=True)
            width = max(len(as_text(cell.value)) for cell in cells) + 3
            sheet.column_dimensions[cells[0].column_letter].width = max(width, 12)
    content = io.BytesIO()
    book.save(content)
    write_bytes(path, content.getvalue())


_MEANINGS = {
    "id": "A name of its own",
    "x_m": "Its centre's X, or easting",
    "y_m": "Its centre's Y, or northing",
    "z_m": "The level of its underside",
    "length_m": "Along X before rotation",
    "width_m": "Along Y before rotation",
    "height_m": "From its underside to its top",
    "rotation_deg": "Anticlockwise from +X",
    "wkt": "Its outline as a POLYGON, instead of x, y, length and width; for a power line, a LINESTRING Z",
    "component": "The library component that draws it",
    "days": "Such as Mon-Sat or Mon;Wed",
    "end": "An end at or before the start falls on the next day",
}


def _meaning(column: Any) -> str:
    meaning = f"{column.about.label}. {column.about.help}" if column.about else _MEANINGS.get(column.name, "")
    if choices(column.kind):
        return f"{meaning}: {' or '.join(choices(column.kind))}"
    return f"{meaning}, as 2027-05-03 07:00" if column.kind is datetime else meaning
