"""The two sides of a crane that geometry is concerned with, as values. Cranes that are alike share their answers.

Each field is copied from the `Crane` field of the same name. The checks of routes and lifts are given only these, so
they cannot come to depend on a field that the caches do not know of.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Envelope:
    """The space and the ground that a crane needs to drive, turn and stand."""

    width_m: float
    length_m: float
    tail_swing_m: float
    height_m: float
    max_slope_pct: float
    ground_pressure_kpa: float

    @property
    def swing_radius_m(self) -> float:
        """The radius of the circle that the crane needs to turn or lift."""
        return max(self.tail_swing_m, math.hypot(self.width_m, self.length_m) / 2)


@dataclass(frozen=True)
class Configuration:
    """How a crane is rigged to lift. A `boom_m` of 0 means that the boom's length is not known."""

    boom_m: float
    boom_width_m: float
    boom_foot_m: float
    boom_foot_height_m: float
