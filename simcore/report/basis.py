"""What a run rests on: its inputs, the user's actions and what was not checked."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from datetime import datetime

from bridge.events import Action, Lift
from bridge.project import Project, Shift
from bridge.shown_units import Units
from bridge.wording import how_many, listed

from ..results import action_words, is_ground_checked, unchecked
from .pages import WEEKDAYS, day, minute

_UNITS = {"pct": "%", "h": " h"}


def inputs(project: Project) -> list[tuple[str, str]]:
    """Return each setting by its label in the sidebar, and then what the tables hold."""
    settings = [
        (field.metadata["about"].label, _setting(getattr(project.settings, field.name), field.name, project.units))
        for field in fields(project.settings)
        if "about" in field.metadata
    ]
    tables = {
        "crane": project.cranes,
        "pad": project.pads,
        "module": project.modules,
        "obstacle": project.obstacles,
        "facility": project.facilities,
        "ground zone": project.zones,
        "power line": project.lines,
    }
    wind = project.wind
    return [
        *settings,
        ("Site", ", ".join(how_many(len(rows), noun) for noun, rows in tables.items() if rows)),
        ("Shifts", "; ".join(map(_shift, project.shifts)) or "round the clock"),
        ("Holidays", ", ".join(holiday.date.isoformat() for holiday in project.holidays) or "none"),
        ("Wind Record", f"{wind.station}, {len(wind.wind_ms):,} hours from {day(wind.start)}" if wind else "none"),
    ]


def not_checked(project: Project, lifts: Mapping[str, Lift]) -> Iterator[str]:
    all_lifts = how_many(len(lifts), "lift")
    for check, what in (("capacity", "The load against a load chart"), ("clearance", "Boom and load clearance")):
        if ids := [id for id, lift in lifts.items() if check in unchecked(project, lift)]:
            yield f"{what}, for {len(ids):,} of {all_lifts}: {listed(ids)}."
    if ids := [id for id, lift in lifts.items() if not lift.pick]:
        yield f"The pick and the swing, for lifts with no pick point: {listed(ids)}."
    if not project.wind:
        yield "Wind: the site has no weather record, so it was taken as calm."
    if ids := [id for id, lift in lifts.items() if not is_ground_checked(lift)]:
        lack = "It needs the crane's weights and feet, and the ground's allowable bearing"
        yield f"Ground pressure while lifting, for {len(ids):,} of {all_lifts}: {listed(ids)}. {lack}."
    if not project.zones:
        yield "Weak ground along the routes: the site has no ground zones."
    elif ids := [crane.id for crane in project.cranes if not crane.ground_pressure_kpa]:
        yield f"Weak ground along the routes of cranes with no ground pressure: {listed(ids)}."
    if ids := [crane.id for crane in project.cranes if crane.kind == "outrigger" and not crane.outrigger_width_m]:
        yield f"Room for the outriggers of cranes with no spread: {listed(ids)}."
    if ids := [row.id for row in project.modules if row.takes_two_cranes and row.gravity_m is None]:
        yield f"How two cranes share a load whose centre of gravity was taken as its middle: {listed(ids)}."
    if not project.lines:
        yield "Power lines: the site has none entered."
    rates = {c.id: (c.cost_per_h, c.cost_per_day, c.cost_per_week, c.cost_per_month) for c in project.cranes}
    if ids := [id for id, own in rates.items() if not any(own)]:
        yield f"The hire of cranes with no rate: {listed(ids)}."
    yield "Rigging design, lugs, boom deflection, dynamic loads, buried services, cold, ice and lightning."
    hauls = (
        "The empty transporter's way back" if project.settings.delivery_gate else "How modules reach their pick points"
    )
    yield f"{hauls}, and the site's other traffic."


def told(action: Action, units: Units) -> str:
    """Return an action in words, with its place, such as "Trailer-3 moved to 40.0, 120.0 m"."""
    words = action_words(action)
    if action.x_m is None or action.y_m is None:
        return words
    return f"{words} {'at' if action.action == 'add' else 'to'} {units.length.point(action.x_m, action.y_m)}"


def _setting(value: object, name: str, units: Units) -> str:
    unit = _UNITS.get(name.rpartition("_")[2], "")
    match value:
        case None | "":
            return "none"
        case bool():
            return "yes" if value else "no"
        case datetime():
            return minute(value)
        case 0 if name == "crews":
            return "no limit"
        case tuple():
            return units.length.point(*value)
        case float() | int() if measured_in := units.of(name):
            return measured_in.stated(value)
        case float():
            return f"{value:g}{unit}"
    return f"{value}{unit}"


def _shift(shift: Shift) -> str:
    return f"{' '.join(WEEKDAYS[weekday] for weekday in shift.days)} {shift.start:%H:%M} to {shift.end:%H:%M}"
