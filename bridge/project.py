"""The project: everything about a site except its meshes.

Coordinates are the user's own, in metres. Each field made by `about` is a column of a site table and a property in
the sidebar, and its label, help and limits are stated here alone.
"""

from dataclasses import MISSING, dataclass, field, fields, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, Literal, NewType

from .equipment import Configuration, Envelope
from .shown_units import UNITS, Units

Point = tuple[float, float]
Point3 = tuple[float, float, float]

Duration = NewType("Duration", str)
"""Hours, as a constant ("4") or a named distribution ("triangular(2, 4, 7)"). See `simcore.rules.chance`."""


@dataclass(frozen=True)
class About:
    """What a field means to the planner. `refers` names the table whose ids it holds."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    refers: str = ""


def about(label: str, help: str, default: Any = MISSING, **limits: Any) -> Any:
    return field(default=default, metadata={"about": About(label, help, **limits)})


@dataclass(frozen=True)
class Box:
    """An upright box: `x_m` and `y_m` are its centre, `z_m` its underside, and its length lies along X unrotated."""

    x_m: float
    y_m: float
    z_m: float
    length_m: float
    width_m: float
    height_m: float
    rotation_deg: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Row:
    """One row of a site table. `extra` keeps the columns that Craneway does not know."""

    id: str
    extra: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class Crane(Row):
    kind: Literal["crawler", "outrigger"] = about("Kind", "What the crane stands on", "crawler")
    width_m: float = about("Width", "Across the tracks or the carrier", low=0.1, high=50)
    length_m: float = about("Length", "Over the tracks or the carrier", low=0.1, high=100)
    tail_swing_m: float = about("Tail Swing", "From the slew centre to the back of the counterweight", low=0, high=100)
    height_m: float = about("Travelling Height", "Highest point while it travels", low=0.1, high=300)
    speed_kmh: float = about("Speed", "Travelling speed", low=0.0001, high=100)
    turn_deg_min: float = about("Turning", "Degrees a minute, turning on the spot", 30.0, low=0.1, high=3600)
    start: str = about("Start Pad", "Where it stands at the start; a run needs one", "", refers="pads")
    heading_deg: float = about("Heading", "Where its tracks point at the start, anticlockwise from +X", 0.0)
    exit: str = about("Exit Pad", "A pad that it must reach when its work is done", "", refers="pads")
    status_pad: str = about("Stands At", "The pad that it stands on at the status date", "", refers="pads")
    max_slope_pct: float = about("Slope Limit", "Steepest ground that it may cross", 5.0, low=0, high=100)
    ground_pressure_kpa: float = about("Ground Pressure", "Peak pressure under it; 0 if unknown", 0.0, low=0)
    chart: str = about("Load Chart", "Without a chart its lifts are not checked", "", refers="charts")
    boom_m: float = about("Boom", "Boom length; 0 if the chart has only one", 0.0, low=0, high=300)
    boom_width_m: float = about("Boom Width", "Across the boom", 2.5, low=0, high=20)
    boom_foot_m: float = about("Boom Foot", "How far the boom's foot is ahead of the slew centre", 1.7)
    boom_foot_height_m: float = about("Boom Foot Height", "Above the ground", 2.25, low=0, high=50)
    hook_block_t: float = about("Hook Block", "Counts as load", 0.0, low=0)
    wind_limit_ms: float = about("Chart Wind", "Gust at the boom tip that the chart allows", 9.0, low=0.1, high=60)
    on_hire: datetime | None = about("On Hire", "When it comes on hire; empty for the start date", None)
    assembly_h: Duration = about("Assembly", "Working hours before its first move", Duration("0"))
    set_up_h: Duration = about("Set-up", "Working hours to settle on the mats at each new pad", Duration("0"))
    failure_h: Duration = about("Between Failures", "Lifting hours between breakdowns; empty for none", Duration(""))
    repair_h: Duration = about("Repair", "Working hours to repair a breakdown", Duration("8"))
    teardown_h: Duration = about("Teardown", "Working hours to strip it and rebuild it elsewhere", Duration("40"))
    cost_per_h: float = about("Hourly Rate", "Paid for each working hour on hire", 0.0, low=0)
    mobilisation_cost: float = about("Mobilisation", "Paid each time it comes on hire", 0.0, low=0)
    teardown_cost: float = about("Teardown Cost", "Paid for each teardown", 0.0, low=0)
    colour: str = about("Colour", "Of the crane and its routes, as #rrggbb; empty for an automatic one", "")
    hired: bool = about("Hired", "A crane that is not hired is only on offer: it costs nothing and does no work", True)
    cost_per_day: float = about("Daily Rate", "Paid for each day on hire, besides any hourly rate", 0.0, low=0)
    cost_per_week: float = about("Weekly Rate", "Paid for 7 days, where that is cheaper than by the day", 0.0, low=0)
    cost_per_month: float = about("Monthly Rate", "Paid for 30 days, where that is cheaper", 0.0, low=0)
    minimum_hire_days: float = about(
        "Minimum Hire", "Days that are paid each time it comes on hire", 0.0, low=0, high=3650
    )

    @cached_property
    def envelope(self) -> Envelope:
        return Envelope(*(getattr(self, each.name) for each in fields(Envelope)))

    def configuration(self, boom_m: float | None) -> Configuration:
        """Return how it is rigged with a boom of this length, which its load chart may have decided."""
        return Configuration(boom_m or 0.0, *(getattr(self, each.name) for each in fields(Configuration)[1:]))

    @property
    def swing_radius_m(self) -> float:
        return self.envelope.swing_radius_m


@dataclass(frozen=True, kw_only=True)
class Pad(Row):
    x_m: float
    y_m: float
    pick_x_m: float | None = about("Pick X", "Where modules are hooked on for this pad", None)
    pick_y_m: float | None = about("Pick Y", "Where modules are hooked on for this pad", None)
    pick_rotation_deg: float | None = about("Pick Rotation", "How they lie there; empty for square to the boom", None)
    to_build: bool = about("To Be Built", "If a crane lifts from it, the site's pad cost is paid", False)

    @property
    def point(self) -> Point:
        return self.x_m, self.y_m

    @property
    def pick_point(self) -> Point | None:
        return None if self.pick_x_m is None or self.pick_y_m is None else (self.pick_x_m, self.pick_y_m)


@dataclass(frozen=True, kw_only=True)
class Shaped(Row):
    """Something with a mesh. `box` encloses it; `wkt`, if given, is its outline in plan."""

    box: Box
    wkt: str = ""
    component: str = ""
    """The library component that draws it when it is imported; empty for the table's usual one."""


@dataclass(frozen=True, kw_only=True)
class Module(Shaped):
    weight_t: float = about("Weight", "Net weight, without rigging", low=0, high=50_000)
    delivery: datetime | None = about("Delivery", "When it is due on site; empty if it is there already", None)
    delivery_delay_h: Duration = about("Late By", "Hours late; empty for the site's default", Duration(""))
    after: tuple[str, ...] = about("After", "Modules that must be set first", (), refers="modules")
    crane: str = about("Crane", "Empty to let the model choose", "", refers="cranes")
    pad: str = about("Pad", "Empty to let the model choose", "", refers="pads")
    lift_h: Duration = about("Lift", "Hours from hook-on to release; empty for the site's default", Duration(""))
    rigging: str = about("Rigging", "Name of its rigging; a crane rigged otherwise must change", "")
    rigging_t: float = about("Rigging Weight", "Counts as load", 0.0, low=0)
    rigging_height_m: float = about("Rigging Height", "From the top of the module to the hook", 6.0, low=0, high=100)
    sail_area_m2: float = about("Sail Area", "Area in the wind; 0 for its diagonal times its height", 0.0, low=0)
    drag: float = about("Drag", "Drag coefficient", 1.2, low=0.1, high=5)
    activity: str = about("Activity", "Its activity id in the schedule", "")
    set_on: datetime | None = about("Really Set", "When it was really set, up to the status date", None)
    set_by: datetime | None = about("Set By", "The latest end of its lift", None)
    step: int = about(
        "Step", "Its place in its crane's order, from 1; 0 to let the model choose", 0, low=0, high=1_000_000
    )
    rehire_on: datetime | None = about("Rehire On", "Its crane goes off hire before this step, until this date", None)


@dataclass(frozen=True, kw_only=True)
class Dated(Row):
    """Something that may stand for only part of the project. In the tables `since` is the column `from`."""

    since: datetime | None = about("From", "When it appears; empty if it is there at the start", None)
    until: datetime | None = about("Until", "When it leaves; empty if it stays", None)


@dataclass(frozen=True, kw_only=True)
class Obstacle(Shaped, Dated):
    """Something that cannot be moved out of a crane's way."""


@dataclass(frozen=True, kw_only=True)
class Facility(Shaped, Dated):
    """A temporary facility: the user may move it during a run."""

    no_lifting_over: bool = about("No Lifting Over", "No load may pass over it", False)
    free_to_move: bool = about("Free to Move", "A plan may put it in the nearest place that is out of the way", False)


@dataclass(frozen=True, kw_only=True)
class Zone(Shaped, Dated):
    """Ground that carries only so much."""

    bearing_kpa: float = about("Allowable Bearing", "0 for an excavation, which no crane may cross", 0.0, low=0)
    no_lifting_over: bool = about("No Lifting Over", "No load may pass over it", False)


@dataclass(frozen=True, kw_only=True)
class PowerLine(Dated):
    points: tuple[Point3, ...]
    """The conductor. In the tables it is the column `wkt`, a LINESTRING Z."""
    voltage_kv: float | None = about("Voltage", "Sets the clearance from OSHA's tables", None, low=0, high=1000)
    clearance_m: float | None = about("Stated Clearance", "Overrides the voltage's clearance", None, low=0, high=100)


@dataclass(frozen=True)
class ChartCell:
    chart: str
    boom_m: float
    radius_m: float
    capacity_t: float


@dataclass(frozen=True)
class Shift:
    """Working hours on `days` (0 is Monday). An `end` at or before `start` falls on the next day."""

    days: tuple[int, ...]
    start: time
    end: time


@dataclass(frozen=True)
class Holiday:
    date: date
    name: str = ""


@dataclass(frozen=True)
class WindRecord:
    """Mean wind at 10 m for each hour from `start`. None is a missing hour."""

    station: str
    start: datetime
    wind_ms: tuple[float | None, ...]


@dataclass(frozen=True, kw_only=True)
class Settings:
    name: str = about("Name", "The site's name", "Site")
    start: datetime = about("Start", "When the programme starts")
    bounds_m: tuple[float, float, float, float] = about("Bounds", "Cranes stay inside: least X and Y, greatest X and Y")
    cell_m: float = about("Cell Size", "The survey errs by at most two cells, on the safe side", 0.5, low=0.05, high=10)
    clearance_m: float = about("Clearance", "What a crane keeps from everything", 0.5, low=0, high=50)
    lift_clearance_m: float = about("Lift Clearance", "What boom and load keep from everything", 1.0, low=0, high=50)
    contingency_pct: float = about("Contingency", "Added to each module's weight", 0.0, low=0, high=100)
    max_utilisation_pct: float = about("Utilisation Cap", "Most of the chart that may be used", 100.0, low=1, high=100)
    critical_pct: float = about("Critical Lift", "Share of the chart that makes a lift critical", 75.0, low=1, high=100)
    lift_h: Duration = about("Lift", "Hours from hook-on to release", Duration("triangular(2.5, 4, 7)"))
    rigging_change_h: Duration = about("Rigging Change", "Working hours to change rigging", Duration("0"))
    delivery_delay_h: Duration = about("Deliveries Late By", "Hours after the due date", Duration("0"))
    crews: int = about("Crews", "Rigging crews, one for each lift; 0 for no limit", 0, low=0, high=1000)
    weather: Literal["record", "generated"] = about("Weather", "Use the record, or weather fitted to it", "record")
    allow_teardown: bool = about("Allow Teardown", "Tear down a crane that nothing else frees", False)
    status_date: datetime | None = about("Status Date", "Run on from what is really set at this date", None)
    currency: str = about("Currency", "Shown with costs", "USD")
    site_cost_per_day: float = about("Daily Site Cost", "Paid for each day until the finish", 0.0, low=0)
    waiting_cost_per_day: float = about("Daily Waiting Cost", "Paid for each delivered module that waits", 0.0, low=0)
    pad_cost: float = about("Pad Cost", "Paid for each pad that has to be built", 0.0, low=0)
    shown_units: Literal["metric", "imperial"] = about(
        "Shown Units", "Whether panels, reports and sheets use metres and tonnes, or feet and pounds", "metric"
    )
    extra: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class Project:
    """Rows keep the user's order. An id is unique among the pads, and among everything else but scenery."""

    settings: Settings
    cranes: tuple[Crane, ...] = ()
    pads: tuple[Pad, ...] = ()
    modules: tuple[Module, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    facilities: tuple[Facility, ...] = ()
    zones: tuple[Zone, ...] = ()
    lines: tuple[PowerLine, ...] = ()
    scenery: tuple[Shaped, ...] = ()
    """Roads and the like: drawn, but in nobody's way."""
    charts: tuple[ChartCell, ...] = ()
    shifts: tuple[Shift, ...] = ()
    holidays: tuple[Holiday, ...] = ()
    wind: WindRecord | None = None

    @property
    def dated(self) -> tuple[Obstacle | Facility | Zone | PowerLine, ...]:
        return (*self.obstacles, *self.facilities, *self.zones, *self.lines)

    @property
    def units(self) -> Units:
        """The units that its figures are shown in."""
        return UNITS[self.settings.shown_units]

    @property
    def begin_s(self) -> int:
        """Where a run's clock begins: the status date, if there is one."""
        return self.seconds(self.settings.status_date or self.settings.start)

    def seconds(self, moment: datetime) -> int:
        """Model time: whole seconds from the start date."""
        return round((moment - self.settings.start).total_seconds())

    def moment(self, time_s: float) -> datetime:
        return self.settings.start + timedelta(seconds=time_s)

    def as_hired(self) -> "Project":
        """Return the project as it is run, without the cranes that are only on offer. The others keep their colours."""
        if all(crane.hired for crane in self.cranes):
            return self
        return replace(self, cranes=tuple(replace(c, colour=self.colour(c)) for c in self.cranes if c.hired))

    def stage(self, row: Dated, time_s: float) -> Literal["awaited", "present", "gone"]:
        """Return whether the plan has the thing still to come at that time, standing, or gone."""
        if row.until and self.seconds(row.until) <= time_s:
            return "gone"
        return "awaited" if row.since and self.seconds(row.since) > time_s else "present"

    def day(self, time_s: float) -> str:
        """The date as a message gives it: "14 June 2027"."""
        moment = self.moment(time_s)
        return f"{moment.day} {MONTHS[moment.month - 1]} {moment.year}"

    def colour(self, crane: Crane) -> str:
        return crane.colour or CRANE_COLOURS[self.cranes.index(crane) % len(CRANE_COLOURS)]


# Not strftime: Blender may change the locale, and messages are part of the event log.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
CRANE_COLOURS = ("#e4372b", "#1f77e0", "#16a860", "#a347d6", "#ff8c1a", "#12b5c4", "#e84f9c", "#8a6d3b")
