"""What a run publishes. Each event is the whole new state of one entity, so the latest event of each is the truth.

Time is in whole seconds from the project's start date.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from .project import Box, Point

Activity = Literal[
    "off hire",
    "lifting",
    "rigging",
    "travelling",
    "waiting for delivery",
    "waiting for predecessor",
    "waiting for crew",
    "waiting for weather",
    "waiting for way",
    "broken down",
    "torn down",
    "off shift",
    "idle",
]
MovePurpose = Literal["lift", "give way", "exit", "sent"]
Status = Literal["running", "complete", "blocked", "stopped"]


@dataclass(frozen=True)
class Pose:
    """Where a crane stands. The heading is not wrapped, so that it can be interpolated."""

    x_m: float
    y_m: float
    heading_deg: float
    z_m: float = 0.0

    @property
    def point(self) -> Point:
        return self.x_m, self.y_m


@dataclass(frozen=True)
class Waypoint:
    """A crane's pose at one time. Between two waypoints a crane drives, turns or stands, linearly."""

    time_s: int
    pose: Pose


@dataclass(frozen=True)
class CraneState:
    """What a crane is doing. `pose` is where it last stood still; `why` explains the activity to the planner."""

    id: str
    activity: Activity
    pose: Pose
    why: str = ""


@dataclass(frozen=True)
class Move:
    """One journey, published when it is planned and again whenever it is cut short or rerouted.

    `origin` and `destination` are pads, or empty for open ground.
    """

    id: str
    crane: str
    origin: str
    destination: str
    waypoints: tuple[Waypoint, ...]
    purpose: MovePurpose = "lift"

    @property
    def start_s(self) -> int:
        return self.waypoints[0].time_s

    @property
    def end_s(self) -> int:
        return self.waypoints[-1].time_s

    @property
    def distance_m(self) -> float:
        return sum(math.dist(a.pose.point, b.pose.point) for a, b in pairwise(self.waypoints))


@dataclass(frozen=True)
class LoadPose:
    """The load on the hook, seen from the slew centre. `z_m` is its underside. A path of these is linear in each."""

    slew_deg: float
    radius_m: float
    z_m: float
    rotation_deg: float


@dataclass(frozen=True)
class Lift:
    """One lift, from hook-on to release. What was not checked is None."""

    crane: str
    pad: str
    start_s: int
    end_s: int
    path: tuple[LoadPose, ...]
    radius_m: float
    gross_t: float
    utilisation_pct: float | None = None
    critical: bool = False
    clearance_m: float | None = None
    """Least clearance of the boom on the way, and `nearest` is what it passes there."""
    nearest: str = ""
    wind_limit_ms: float | None = None
    """Permitted gust at the boom tip."""
    boom_m: float | None = None
    passes_over: tuple[str, ...] = ()
    """What the load is carried over on its way, the crane itself included."""
    lands_beside: tuple[str, ...] = ()
    """What the load comes nearer to than the lift clearance as it is lowered into its place."""

    @property
    def pick(self) -> LoadPose | None:
        """Return where the load lies on the ground, or None if the path is only the lowering into its place."""
        return self.path[0] if len(self.path) > 2 else None


@dataclass(frozen=True)
class ModuleState:
    """A module that was set before the status date has no `lift`."""

    id: str
    stage: Literal["awaited", "delivered", "lifting", "set"]
    held: bool = False
    lift: Lift | None = None


@dataclass(frozen=True)
class PlaceState:
    """A facility, obstacle, zone or power line appears, moves or leaves. A power line has no box."""

    id: str
    stage: Literal["awaited", "present", "gone"]
    box: Box | None = None


@dataclass(frozen=True)
class Action:
    """What the user did: `move`, `add` or `remove` a facility, or `select` something (the site has no id).

    `intent` is the user's pick where several match, and `value` is what that intent asked for.
    """

    time_s: int
    action: str
    target: str = ""
    x_m: float | None = None
    y_m: float | None = None
    z_m: float | None = None
    length_m: float | None = None
    width_m: float | None = None
    height_m: float | None = None
    rotation_deg: float | None = None
    intent: str = ""
    value: str = ""


@dataclass(frozen=True)
class Choice:
    """A menu entry. Sending `action` back picks it; if `asks` is given, the user fills in its `value` first."""

    label: str
    action: Action
    asks: str = ""
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """Something that the planner should know. It is published again, no longer `open`, when it goes away.

    A `stop` holds work up until someone acts, a `warning` may come to that, and a `note` is for the record.
    """

    id: str
    message: str
    severity: Literal["stop", "warning", "note"] = "stop"
    subject: str = ""
    blockers: tuple[str, ...] = ()
    remedies: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    """Remedies that the model can carry out itself."""
    proposed_pads: tuple[Point, ...] = ()
    crane: str = ""
    """The crane that is, or would be, cut off."""
    open: bool = True


@dataclass(frozen=True)
class RunState:
    status: Status


State = CraneState | Move | ModuleState | PlaceState | Action | Problem | RunState


@dataclass(frozen=True)
class Event:
    time_s: int
    state: State
