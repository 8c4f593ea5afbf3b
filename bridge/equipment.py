"""The sides of a crane that geometry is concerned with, as values. Cranes that are alike share their answers.

The checks of routes and lifts are given only these, so they cannot come to depend on a field of `Crane` that the
caches do not know of.
"""

import math
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Envelope:
    """The space and the ground that a crane, or a loaded transporter, needs to drive, turn and stand."""

    width_m: float
    length_m: float
    tail_swing_m: float
    height_m: float
    max_slope_pct: float
    ground_pressure_kpa: float

    @property
    def swing_radius_m(self) -> float:
        """The radius of the circle that it needs to turn."""
        return max(self.tail_swing_m, math.hypot(self.width_m, self.length_m) / 2)


@dataclass(frozen=True)
class Stance:
    """The space that a crane needs to lift. `envelope` has its outriggers out, and `tail_m` includes any tray."""

    envelope: Envelope
    tail_m: float

    @property
    def radius_m(self) -> float:
        """The radius of the circle that holds it, whichever way it points."""
        return max(self.envelope.swing_radius_m, self.tail_m)


@dataclass(frozen=True)
class BoomSystem:
    """A boom and its jib. A `boom_m` of 0 means that the boom's length is not known, and a `jib_m` of 0 is no jib."""

    boom_m: float
    boom_width_m: float
    boom_foot_m: float
    boom_foot_height_m: float
    jib_m: float
    jib_kind: Literal["fixed", "luffing"]
    jib_offset_deg: float
    boom_angle_deg: float

    @property
    def length_m(self) -> float:
        """Along the boom and the jib."""
        return self.boom_m + self.jib_m

    @property
    def has_luffing_jib(self) -> bool:
        return bool(self.jib_m) and self.jib_kind == "luffing"
