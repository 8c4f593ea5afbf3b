"""The jib or the superlift that a load chart's title speaks of, as rows of the configurations table."""

import re
from collections.abc import Iterator
from typing import Any

from bridge.wording import listed

from . import numbers
from .contents import Entry, Reading
from .sheets import Sheet
from .text import as_text

FROM_CHARTS = "configurations from charts"
"""Where a `Reading` keeps such rows until all its files are read."""

_NUMBER = r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,2})?|\d{1,3}(?:,\d{3})+)"
_LENGTH, _MASS, _ANGLE = rf"{_NUMBER} ?(m|ft)\b", rf"{_NUMBER} ?(t|tonnes|kg|lbs?|kips)\b", rf"{_NUMBER} ?(°|deg)"
_SUPERLIFT, _JIB = r"(?:super[- ]?lift|derrick ballast|ballast wagon)", r"(?:luffing |fixed |fly )?jib"
_DENIED = re.compile(rf"\b(?:no|without|w/o) (?:{_SUPERLIFT}|{_JIB})|jib (?:stowed|removed)", re.IGNORECASE)
_FIGURES = {
    "superlift_t": ("t", rf"{_SUPERLIFT}[a-z :=]{{0,16}}{_MASS}", rf"{_MASS} (?:of )?{_SUPERLIFT}"),
    "superlift_radius_m": ("m", rf"{_SUPERLIFT}[^|]{{0,30}}?(?:\bat|@|radius)[ :=]*{_LENGTH}"),
    "jib_m": ("m", rf"{_LENGTH} {_JIB}", rf"jib(?: length)?[ :=]*{_LENGTH}"),
    "jib_offset_deg": ("deg", rf"{_ANGLE}\w* offset", rf"offset(?: angle)?[ :=]*{_ANGLE}"),
    "boom_angle_deg": ("deg", rf"boom (?:angle|at)[ :=]*{_ANGLE}"),
}


def note_configurations(sheet: Sheet, cells: list[Entry], reading: Reading) -> None:
    """Note a configuration for each of the chart's boom lengths, if its title states a jib or a superlift in full."""
    if len({cell.values.get("chart") for cell in cells}) != 1:
        return
    first_row = int(cells[0].where.rpartition(" ")[2])
    lines = [" ".join(map(as_text, row)) for number, row in sheet.lines if number < first_row]
    title = _DENIED.sub("", " | ".join([*lines, sheet.name]))
    stated: dict[str, Any] = dict(_figures(title))
    is_luffing = "luffing" in title.lower()
    needed = ["superlift_t", "superlift_radius_m"] * bool(re.search(_SUPERLIFT, title, re.IGNORECASE))
    needed += ["jib_m", "boom_angle_deg" if is_luffing else "jib_offset_deg"] * ("jib" in title.lower())
    chart, booms_m = cells[0].values["chart"], sorted({cell.values.get("boom_m") or 0 for cell in cells})
    if lacking := [name for name in needed if name not in stated]:
        noted = Entry({"chart": chart}, sheet.where, extra={"lacking": listed(lacking)})
        reading.tables.setdefault(FROM_CHARTS, []).append(noted)
    elif needed:
        fittings = {name: stated[name] for name in needed} | {"jib_kind": "luffing" if is_luffing else "fixed"}
        for boom_m in booms_m:
            values = {
                "id": f"{chart} {boom_m:g} m" if len(booms_m) > 1 else chart,
                "chart": chart,
                "boom_m": boom_m or None,
            }
            reading.tables.setdefault(FROM_CHARTS, []).append(Entry(values | fittings, sheet.where))


def add_configurations(reading: Reading) -> None:
    """Add the noted configurations, unless a row of the planner's own already says how such a chart is rigged.

    Each is offered to the cranes whose own chart came from the same workbook.
    """
    cranes, own = reading.tables.get("cranes", []), reading.tables.get("configurations", [])
    fitted = [entry for entry in cranes if entry.values.get("jib_m") or entry.values.get("superlift_t")]
    described = {entry.values.get("chart") for entry in (*fitted, *own)}
    files = {entry.values.get("chart"): _file(entry) for entry in reading.tables.get("charts", [])}
    for entry in reading.tables.pop(FROM_CHARTS, []):
        if (chart := entry.values["chart"]) in described:
            continue
        if lacking := entry.extra.get("lacking"):
            advice = "give this chart only to a crane or a configuration that has that jib or superlift"
            reading.warnings.append(f"{entry.where}: its title has a jib or a superlift without {lacking}: {advice}")
            continue
        others = (crane.values for crane in cranes if crane.values.get("chart") != chart)
        if ids := tuple(crane["id"] for crane in others if files.get(crane.get("chart")) == _file(entry)):
            entry.values["cranes"] = ids
        reading.tables.setdefault("configurations", []).append(entry)
        taken = "Until you give its own, it has its crane's weights, tail swing and hook block, and takes 8 h to rig"
        reading.warnings.append(f'{entry.where}: read the configuration "{entry.values["id"]}" from its title. {taken}')


def _figures(title: str) -> Iterator[tuple[str, float]]:
    for name, (unit, *patterns) in _FIGURES.items():
        if found := next(filter(None, (re.search(pattern, title, re.IGNORECASE) for pattern in patterns)), None):
            digits = re.sub(r",(?=\d{3})", "", found[1]).replace(",", ".")
            yield name, numbers.quantity(f"{digits} {found[2]}", unit)


def _file(entry: Entry) -> str:
    return entry.where.split(", ")[0]
