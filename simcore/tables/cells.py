"""Parses one column's cells. An ambiguous cell is settled by the others in its column, or else by the options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

from bridge.project import Duration, Point3

from . import dates, numbers, units, wkt
from .columns import ACTIONS, WEATHER
from .contents import ReadingOptions
from .headers import Heading
from .text import as_text
from .xlsx import UNCALCULATED

NOTHING = {"", "-", "--", "\u2013", "\u2014", "n/a", "na", "none", "null"}
"""What people put in a cell to leave it empty."""
UTC = re.compile(r"(?<![a-z])(utc|gmt|zulu)(?![a-z]| ?[-+] ?\d)|\(z\)", re.IGNORECASE)
_YES_OR_NO = dict.fromkeys(("true", "yes", "y", "1", "x"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
_BOUNDS = tuple[float, float, float, float]


@dataclass
class Assumptions:
    """What one import has had to assume, across its files."""

    options: ReadingOptions
    notes: dict[str, None] = field(default_factory=dict)
    warnings: dict[str, None] = field(default_factory=dict)
    bare_lengths: dict[str, None] = field(default_factory=dict)
    """The columns that were taken as metres for want of a unit."""
    other_length_unit: str = ""

    def doubts(self) -> list[str]:
        """Return a doubt for each length column with no unit, if anything else in the import is not in metres."""
        fix = "put the unit in the header, or set the length unit"
        other = self.other_length_unit
        return [f"{column}: no unit is given, and {other}: {fix}" for column in self.bare_lengths if other]


class ColumnFault(ValueError):
    """A fault of the whole column, which is worth listing only once."""


@dataclass
class Cells:
    """The cells of one column. `peers` are all the sheet's cells in columns of the same kind."""

    where: str
    heading: Heading
    cells: Sequence[Any]
    peers: Sequence[Any]
    separator: str
    assumptions: Assumptions

    def value(self, cell: Any) -> Any:
        """Return a cell's value, or None if it is empty. Raises `ValueError` with a message for the planner."""
        kind = self.heading.column.kind
        if cell == UNCALCULATED:
            raise ValueError("its formula has no stored result: open the workbook in a spreadsheet program and save it")
        if kind is str:
            return as_text(cell) or None
        if isinstance(cell, str) and cell.lower() in NOTHING and not (kind == tuple[str, ...] and cell):
            return None
        if get_origin(kind) is Literal:
            return as_text(cell).lower()
        return _READERS[kind](self, cell)

    def number(self, cell: Any) -> float:
        digits, unit = numbers.split(cell)
        mark = self._mark or ("." if self.separator == "," and "," not in str(digits) else "")
        size = self._size(unit) if unit else self._usual_size
        # Nobody gives a lift's weight to the gram.
        if not mark and self.heading.column.unit == "t" and size <= 0.001 and numbers.is_ambiguous(digits):
            mark = "." if "," in str(digits) else ","
            self._note(f"took {'commas' if mark == '.' else 'points'} as thousands marks")
        return units.convert(numbers.number(digits, mark), size)

    def _whole_number(self, cell: Any) -> int:
        if not (number := self.number(cell)).is_integer():
            raise ValueError(f'"{cell}" is not a whole number')
        return int(number)

    def _bounds(self, cell: Any) -> tuple[float, ...]:
        text = as_text(cell).strip("[]() ")
        parts = cell if isinstance(cell, list) else re.split(r"\s*;\s*" if ";" in text else r"\s*,\s*|\s+", text)
        if len(parts) != 4:
            raise ValueError("give four numbers: least X and Y, then greatest X and Y")
        return tuple(map(self.number, parts))

    def _duration(self, cell: Any) -> str:
        if isinstance(cell, time):
            cell = f"{cell:%H:%M:%S}"
        if isinstance(cell, timedelta):
            return as_text(cell / timedelta(hours=1))
        if isinstance(cell, str) and (parts := re.fullmatch(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?", cell)):
            return as_text(int(parts[1]) + int(parts[2]) / 60 + int(parts[3] or 0) / 3600)
        if isinstance(cell, str) and "(" in cell:
            if self._usual_size != 1:
                raise ValueError(f"a distribution is in hours, but this column is in {self.heading.unit}")
            return re.sub(r"(?<=\d),(?=\d)", ".", cell) if ";" in cell else cell
        hours = self.number(cell)
        return cell if re.fullmatch(r"[\d.]+", str(cell)) and cell == f"{hours:.{_places(cell)}f}" else as_text(hours)

    def _moment(self, cell: Any) -> datetime:
        """Return the time on the site's clock."""
        moment, site_h = dates.moment(cell, self._order), self.assumptions.options.utc_offset_h
        offset = moment.utcoffset() if moment.tzinfo else timedelta() if self._is_utc else None
        if offset is not None and site_h is not None:
            self._note(f"converted the times to UTC{site_h:+g}")
            moment += timedelta(hours=site_h) - offset
        elif offset is not None and self.heading.column in ACTIONS.columns.values():
            raise ValueError(
                f"\"{cell}\" is in a time zone, and the site's own is not known: write the site's local time with no "
                "zone, or import the site with its offset from UTC"
            )
        elif offset:
            self._note("kept the times as written, and dropped their time zone")
        elif offset is not None:
            advice = "give the site's offset from UTC in hours, such as -7"
            if self.heading.column in WEATHER.columns.values():
                raise ColumnFault(f"its times are in UTC: {advice}")
            self.assumptions.warnings[f"{self.where}: its times are in UTC, but were read as local: {advice}"] = None
        return moment.replace(tzinfo=None)

    @cached_property
    def _is_utc(self) -> bool:
        return self.heading.unit == "UTC" or UTC.search(self.heading.text) is not None

    def _yes_or_no(self, cell: Any) -> bool:
        if as_text(cell).lower() not in _YES_OR_NO:
            raise ValueError(f'"{cell}" must be yes or no')
        return _YES_OR_NO[as_text(cell).lower()]

    @cached_property
    def _mark(self) -> str:
        return numbers.decimal_mark(self.cells) or self.assumptions.options.decimal or numbers.decimal_mark(self.peers)

    @cached_property
    def _order(self) -> str:
        stated = re.match(r"dd?\W?mm?|mm?\W?dd?", self.heading.unit.lower())
        in_header = ("dmy" if stated[0][0] == "d" else "mdy") if stated else ""
        order = dates.date_order(self.cells) or in_header or self.assumptions.options.date_order
        return order or dates.date_order(self.peers)

    def _size(self, spelling: str) -> float:
        unit = self.heading.column.unit
        size = units.size(spelling, unit, self.assumptions.options.weight_unit)
        if unit == "m" and size != 1:
            self.assumptions.other_length_unit = f"{self.where} is in {spelling}"
        return size

    @cached_property
    def _usual_size(self) -> float:
        """Return the size of the unit that is assumed for a number written without one."""
        unit, options = self.heading.column.unit, self.assumptions.options
        if unit in ("", "per_h"):
            return 1
        chosen = {"m": options.length_unit, "t": options.weight_unit, "ms": options.wind_unit}.get(unit)
        try:
            if self.heading.unit:
                return self._size(self.heading.unit)
            if len({self._size(spelling) for spelling in self._cell_units}) == 1 or chosen:
                spelling = chosen or self._cell_units[0]
                self._note(f"took numbers without a unit as {spelling}")
                return self._size(spelling)
        except ValueError as error:
            raise ColumnFault(error) from None
        if unit in ("t", "ms") or self._cell_units:
            option = {"t": ", or set the weight unit", "ms": ", or set the wind unit"}.get(unit, "")
            example = {"ms": "m/s", "kmh": "km/h"}.get(unit, unit)
            raise ColumnFault(f'no unit is given: write it in the header, as "{self.heading.text} ({example})"{option}')
        if unit == "m":
            self.assumptions.bare_lengths[self.where] = None
        self._note(f"no unit is given, so assumed {unit.replace('_', '/').replace('kmh', 'km/h')}")
        return 1

    @cached_property
    def _cell_units(self) -> list[str]:
        spelled = (re.search(r"\d\s*([^\d.,]+)$", cell) for cell in self.cells if isinstance(cell, str))
        return sorted({unit[1] for unit in spelled if unit and units.measures(unit[1], self.heading.column.unit)})

    def _note(self, text: str) -> None:
        self.assumptions.notes[f"{self.where}: {text}"] = None


def _places(digits: object) -> int:
    return len(str(digits).partition(".")[2])


def cell_for(kind: Any, value: Any) -> Any:
    """Return what to write so that `Cells.value` gives the value back."""
    if kind == tuple[str, ...]:
        return ";".join(value)
    if kind == tuple[int, ...]:
        return dates.weekdays_text(value)
    if kind == tuple[Point3, ...]:
        return wkt.conductor_text(value)
    return value


def choices(kind: Any) -> tuple[str, ...]:
    return get_args(kind) if get_origin(kind) is Literal else ()


_READERS: dict[Any, Any] = {
    float: Cells.number,
    int: Cells._whole_number,
    bool: Cells._yes_or_no,
    _BOUNDS: Cells._bounds,
    Duration: Cells._duration,
    datetime: Cells._moment,
    date: lambda cells, cell: dates.moment(cell, cells._order).date(),
    time: lambda _, cell: dates.clock(cell),
    tuple[int, ...]: lambda _, cell: dates.weekdays(cell),
    tuple[str, ...]: lambda _, cell: tuple(filter(None, map(str.strip, as_text(cell).split(";")))),
    tuple[Point3, ...]: lambda _, cell: wkt.conductor(as_text(cell)),
}
