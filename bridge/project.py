"""The project: everything about a site except its meshes.

Coordinates are the user's own, in metres. Each field made by `about` is a column of a site table and a property in
the sidebar, and its label, help and limits are stated here alone.
"""

from dataclasses import MISSING, dataclass, field, fields, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, Literal, NewType

from .equipment import BoomSystem, Envelope, Stance
from .shown_units import UNITS, Units

Point = tuple[float, float]
Point3 = tuple[float, float, float]

Duration = NewType("Duration", str)
"""Hours, as a constant ("4") or a named distribution ("triangular(2, 4, 7)"). See `simcore.rules.chance`."""

TRAY_DEPTH_M = 4.0
"""How much of the radius a superlift tray is taken to fill, corners included."""
_TALL_M = 10.0
_ALONG = "From its base if it is upended, or else along its length"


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

    weight_t: float = about("Weight", "As rigged, with its boom, without hook block or superlift", 0.0, low=0)
    boom_t: float = about("Boom Weight", "With its jib. It acts halfway along them", 0.0, low=0)
    back_moment_tm: float = about("Back Moment", "Of all but the boom, about the slew centre; positive backwards", 0.0)
    track_width_m: float = about("Track Width", "Across one track; 0 if unknown", 0.0, low=0, high=10)
    track_length_m: float = about("Track Length", "Of the part that bears on the ground; 0 if unknown", 0.0, low=0)
    outrigger_length_m: float = about("Spread Along", "Between the outriggers' centres; 0 if unknown", 0.0, low=0)
    outrigger_width_m: float = about("Spread Across", "Between the outriggers' centres; 0 if unknown", 0.0, low=0)
    float_m: float = about("Float", "The side of one outrigger's square foot; 0 if unknown", 0.0, low=0, high=10)
    walking_pct: float = about(
        "Walking Share", "Of its chart, while it walks as a tail crane; 0 if it may not", 0.0, low=0, high=100
    )
    jib_m: float = about("Jib", "Jib length; 0 for none", 0.0, low=0, high=200)
    jib_kind: Literal["fixed", "luffing"] = about("Jib Kind", "Whether the jib moves with the boom, or on it", "fixed")
    jib_offset_deg: float = about("Jib Offset", "Between a fixed jib and the line of the boom", 15.0, low=0, high=60)
    boom_angle_deg: float = about("Boom Angle", "At which the boom stays under a luffing jib", 85.0, low=45, high=90)
    superlift_t: float = about("Superlift", "The counterweight on its tray; 0 for none", 0.0, low=0)
    superlift_radius_m: float = about("Superlift Radius", "From the slew centre to the tray's middle", 0.0, low=0)
    telescope_h: Duration = about("Telescoping", "Working hours to change a telescopic boom's length", Duration("0.25"))
    configuration: str = about(
        "Comes As", "The configuration that it comes on hire in; empty for this row's", "", refers="configurations"
    )

    @cached_property
    def envelope(self) -> Envelope:
        return Envelope(*(getattr(self, each.name) for each in fields(Envelope)))

    @cached_property
    def stance(self) -> Stance:
        envelope, tray_m = self.envelope, self.superlift_radius_m + TRAY_DEPTH_M / 2 if self.superlift_t else 0
        if self.kind == "outrigger":
            length_m, width_m = self.outrigger_length_m + self.float_m, self.outrigger_width_m + self.float_m
            envelope = replace(envelope, length_m=max(self.length_m, length_m), width_m=max(self.width_m, width_m))
        return Stance(envelope, max(self.tail_swing_m, tray_m))

    def boom_system(self, boom_m: float | None = None) -> BoomSystem:
        """Return its boom and jib. `boom_m` is the length that its load chart, or a lift, has decided."""
        return BoomSystem(boom_m or self.boom_m, *(getattr(self, each.name) for each in fields(BoomSystem)[1:]))

    @property
    def telescopes(self) -> bool:
        """Whether it takes, for each lift, whichever of its chart's boom lengths will do."""
        return self.kind == "outrigger" and not self.boom_m

    @property
    def swing_radius_m(self) -> float:
        return self.envelope.swing_radius_m


def _as_for_a_crane(name: str) -> Any:
    return field(default=getattr(Crane, name), metadata=Crane.__dataclass_fields__[name].metadata)


def _or_the_cranes(name: str) -> Any:
    own = Crane.__dataclass_fields__[name].metadata["about"]
    return field(default=None, metadata={"about": replace(own, help="Empty if it is as the crane's own")})


@dataclass(frozen=True, kw_only=True)
class Configuration(Row):
    """Another way to rig a crane. It has a jib or a superlift only if it says so; all else is as the crane's own."""

    cranes: tuple[str, ...] = about("Cranes", "The cranes that can be rigged so", (), refers="cranes")
    chart: str = about("Load Chart", "Empty if it is as the crane's own", "", refers="charts")
    boom_m: float | None = _or_the_cranes("boom_m")
    jib_m: float = _as_for_a_crane("jib_m")
    jib_kind: Literal["fixed", "luffing"] = _as_for_a_crane("jib_kind")
    jib_offset_deg: float = _as_for_a_crane("jib_offset_deg")
    boom_angle_deg: float = _as_for_a_crane("boom_angle_deg")
    superlift_t: float = _as_for_a_crane("superlift_t")
    superlift_radius_m: float = _as_for_a_crane("superlift_radius_m")
    tail_swing_m: float | None = _or_the_cranes("tail_swing_m")
    height_m: float | None = _or_the_cranes("height_m")
    hook_block_t: float | None = _or_the_cranes("hook_block_t")
    wind_limit_ms: float | None = _or_the_cranes("wind_limit_ms")
    weight_t: float | None = _or_the_cranes("weight_t")
    boom_t: float | None = _or_the_cranes("boom_t")
    back_moment_tm: float | None = _or_the_cranes("back_moment_tm")
    ground_pressure_kpa: float | None = _or_the_cranes("ground_pressure_kpa")
    change_h: Duration = about("Change", "Working hours to change to it, or from it", Duration("8"))
    change_cost: float = about("Change Cost", "Paid for each such change", 0.0, low=0)

    def applied_to(self, crane: Crane) -> Crane:
        shared = (each.name for each in fields(self)[len(fields(Row)) :] if each.name in Crane.__dataclass_fields__)
        given = {name: value for name in shared if (value := getattr(self, name)) not in (None, "")}
        return replace(crane, configuration=self.id, **given)


@dataclass(frozen=True, kw_only=True)
class MatType(Row):
    """A kind of crane mat that the site can get. Unless they are given, its strengths are those of hardwood."""

    length_m: float = about("Length", "It is laid across the track", low=0.1, high=50)
    width_m: float = about("Width", "Of one mat", low=0.1, high=20)
    depth_m: float = about("Depth", "Its thickness", low=0.01, high=5)
    weight_t: float = about("Weight", "Of one mat", low=0, high=1000)
    cost: float = about("Cost", "For one mat, each time that a crane has it laid on a pad", 0.0, low=0)
    bending_mpa: float = about("Bending", "Allowable bending stress", 9.65, low=0.01)
    shear_mpa: float = about("Shear", "Allowable shear stress", 1.38, low=0.01)
    stiffness_mpa: float = about("Stiffness", "Modulus of elasticity", 8270.0, low=1)


@dataclass(frozen=True, kw_only=True)
class Pad(Row):
    x_m: float
    y_m: float
    pick_x_m: float | None = about("Pick X", "Where modules are hooked on for this pad", None)
    pick_y_m: float | None = about("Pick Y", "Where modules are hooked on for this pad", None)
    pick_rotation_deg: float | None = about("Pick Rotation", "How they lie there; empty for square to the boom", None)
    to_build: bool = about("To Be Built", "If a crane lifts from it, the site's pad cost is paid", False)
    heading_deg: float | None = about("Heading", "Where a crane's tracks point on it; empty for any way", None)

    def heading_for(self, crane: Crane) -> float | None:
        """Return how the crane stands here, if that is settled. One on outriggers keeps its starting heading."""
        is_own = crane.kind == "outrigger" and crane.start == self.id
        return crane.heading_deg if self.heading_deg is None and is_own else self.heading_deg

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
    configuration: str = about(
        "Configuration", "Of its crane; empty to let the model choose", "", refers="configurations"
    )
    arrives: Literal["unstated", "upright", "lying"] = about(
        "Arrives", "One that arrives lying down is upended by two cranes", "unstated"
    )
    shared: bool = about("Shared", "Two cranes carry it, one at each end", False)
    second_crane: str = about("Second Crane", "The tail crane, or the other; empty to choose", "", refers="cranes")
    second_pad: str = about("Second Pad", "Where that crane stands; empty to find a place", "", refers="pads")
    second_rigging_t: float = about("Second Rigging", "Counts as that crane's load", 0.0, low=0)
    gravity_m: float | None = about("Centre of Gravity", f"{_ALONG}; empty for the middle", None, low=0, high=1000)
    head_lug_m: float | None = about("Head Lug", f"{_ALONG}; empty for the far end, or near it", None, low=0, high=1000)
    tail_lug_m: float | None = about("Tail Lug", f"{_ALONG}; empty for the near end, or by it", None, low=0, high=1000)
    lug_offset_m: float | None = about(
        "Tail Lug Offset", "From an upended module's axis; empty for just off its side", None, low=0, high=100
    )

    @property
    def is_tall(self) -> bool:
        """Whether it is so tall and slender that it would hardly be delivered upright."""
        shorter_m, longer_m = sorted((self.box.length_m, self.box.width_m))
        return self.box.height_m > max(_TALL_M, 2 * shorter_m, longer_m)

    @property
    def takes_two_cranes(self) -> bool:
        return self.shared or self.arrives == "lying"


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
    setback_m: float | None = about("Setback", "From an excavation's edge; empty for the site's", None, low=0, high=100)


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
    bearing_kpa: float = about("Allowable Bearing", "Of the ground outside the zones; 0 if unknown", 0.0, low=0)
    setback_m: float = about("Excavation Setback", "What a crane keeps from an excavation's edge", 0.0, low=0, high=100)
    two_crane_margin_pct: float = about(
        "Two-Crane Margin",
        "How much more than its share each of two cranes must be able to lift",
        20.0,
        low=0,
        high=100,
    )
    delivery_gate: str = about(
        "Delivery Gate", "The pad from which each module is hauled to its pick point; empty for none", "", refers="pads"
    )
    transporter_files: int = about("Files", "Of the transporter, side by side, each 2.43 m wide", 2, low=1, high=12)
    transporter_height_m: float = about("Deck Height", "Of the transporter", 1.5, low=0, high=10)
    transporter_kmh: float = about("Haul Speed", "Of the loaded transporter", 1.5, low=0.01, high=100)
    transporter_kpa: float = about("Haul Pressure", "Under the loaded transporter", 100.0, low=0)
    transporter_slope_pct: float = about("Haul Slope", "Steepest ground that it may cross", 5.0, low=0, high=100)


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
    configurations: tuple[Configuration, ...] = ()
    mats: tuple[MatType, ...] = ()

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
        hired = {crane.id: replace(crane, colour=self.colour(crane)) for crane in self.cranes if crane.hired}
        own = (replace(each, cranes=tuple(id for id in each.cranes if id in hired)) for each in self.configurations)
        return replace(self, cranes=tuple(hired.values()), configurations=tuple(own))

    def configurations_of(self, crane: Crane) -> list[Crane]:
        """Return the crane as it is in each of its configurations, first the one that it comes on hire in.

        Its own row is one of them, unless that lacks the load chart which another has.
        """
        others = [each.applied_to(crane) for each in self.configurations if crane.id in each.cranes]
        own = [replace(crane, configuration="") if crane.configuration else crane]
        known = own * bool(crane.chart or not any(each.chart for each in others)) + others
        return sorted(known, key=lambda each: each.configuration != crane.configuration)

    def rigged(self, crane: str, configuration: str | None = None) -> Crane:
        """Return the crane in this configuration, or else as it comes on hire."""
        known = self._rigged[crane]
        return known.get(configuration) or known[None]

    @cached_property
    def _rigged(self) -> dict[str, dict[str | None, Crane]]:
        found = {crane.id: self.configurations_of(crane) for crane in self.cranes}
        return {id: {None: own[0], **{each.configuration: each for each in own}} for id, own in found.items()}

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
        place = next(place for place, other in enumerate(self.cranes) if other.id == crane.id)
        return crane.colour or CRANE_COLOURS[place % len(CRANE_COLOURS)]


# Not strftime: Blender may change the locale, and messages are part of the event log.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
CRANE_COLOURS = ("#e4372b", "#1f77e0", "#16a860", "#a347d6", "#ff8c1a", "#12b5c4", "#e84f9c", "#8a6d3b")
HAUL_COLOUR = "#5c3a12"
