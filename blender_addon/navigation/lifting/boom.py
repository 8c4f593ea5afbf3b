"""The boom as a straight rod: the space that it sweeps, and how high a load may hang under it."""

import math
from dataclasses import dataclass

import numpy as np

from bridge.equipment import Configuration
from bridge.kinematics import boom_tip_m, directions
from bridge.project import Box, Point

from ..survey.trees import Floats
from .swings import PlanPose

HOOK_TO_TIP_M = 3.0
"""The hook block, and the rope above it that keeps it from the boom head."""
SAMPLE_M = 0.5
"""The spacing of the points that stand for a boom, along it and along its way."""
_UNSAMPLED_M = 0.4
"""No point of the boom's centre line is further than this from one of those points."""


@dataclass(frozen=True)
class Boom:
    """The boom of a crane whose slew centre is at `centre`, on ground at the level `ground_m`."""

    configuration: Configuration
    centre: Point
    ground_m: float

    @property
    def half_width_m(self) -> float:
        return self.configuration.boom_width_m / 2

    def highest_hook_m(self, radius_m: float) -> float:
        return self.ground_m + boom_tip_m(self.configuration, radius_m) - HOOK_TO_TIP_M

    def highest_load_top_m(self, box: Box, start: PlanPose, end: PlanPose, clearance_m: float) -> float:
        """Return how high the top of the load may be, all the way between the poses, and still clear the boom."""
        turned_m = math.radians(abs(end.angle_deg - start.angle_deg)) * math.hypot(box.length_m, box.width_m) / 2
        poses = np.linspace(start, end, 1 + math.ceil((turned_m + abs(end.radius_m - start.radius_m)) / SAMPLE_M))
        length_m, foot_m = self.configuration.boom_m, self.configuration.boom_foot_m
        shares = np.linspace(0, 1, math.ceil(length_m / SAMPLE_M) + 1)
        run_m, angle = poses[:, 1:2] - foot_m, np.radians(poses[:, 2:3])
        behind_m = (1 - shares) * run_m
        along_m = (np.abs(behind_m * np.cos(angle)) - box.length_m / 2).clip(0)
        across_m = (np.abs(behind_m * np.sin(angle)) - box.width_m / 2).clip(0)
        below_m2 = (clearance_m + self.half_width_m) ** 2 + _UNSAMPLED_M**2 - along_m**2 - across_m**2
        heights_m = self._foot_level_m + shares * np.sqrt(length_m**2 - run_m**2)
        return float((heights_m - np.sqrt(below_m2.clip(0)))[below_m2 >= 0].min())

    def gap_at_least_m(self, radius_m: float, distance_m: float, top_m: float) -> float:
        """Return a quick lower bound on the gap to something this far away and this high, out to this hook radius."""
        slope = self._slope(radius_m)
        ahead_m = distance_m - self.configuration.boom_foot_m
        over_m = ahead_m * math.sin(slope) - (top_m - self._foot_level_m) * math.cos(slope)
        return max(over_m if ahead_m > 0 else 0, distance_m - radius_m, 0) - self.half_width_m

    def sweep(self, start: PlanPose, end: PlanPose, below_m: float) -> Floats:
        """Return points on the centre line all the way between the poses, as far up as the level `below_m`."""
        slopes = self._slope(start.radius_m), self._slope(end.radius_m)
        length_m = min(self.configuration.boom_m, max(below_m - self._foot_level_m, 0) / math.sin(min(slopes)))
        along_m = np.linspace(0, length_m, math.ceil(length_m / SAMPLE_M) + 1)
        reach_m = abs(self.configuration.boom_foot_m) + length_m * math.cos(min(slopes))
        moved_m = math.radians(abs(end.slew_deg - start.slew_deg)) * reach_m + abs(slopes[1] - slopes[0]) * length_m
        steps = np.linspace((start.slew_deg, slopes[0]), (end.slew_deg, slopes[1]), math.ceil(moved_m / SAMPLE_M) + 1)
        out_m = self.configuration.boom_foot_m + along_m * np.cos(steps[:, 1:])
        plan = self.centre + out_m[..., None] * directions(steps[:, 0])[:, None]
        return np.dstack([plan, self._foot_level_m + along_m * np.sin(steps[:, 1:])]).reshape(-1, 3)

    def gap_m(self, sampled_m: float) -> float:
        """Return the least gap that the boom can have to something this far from the nearest point of its sweep."""
        return math.sqrt(max(sampled_m**2 - _UNSAMPLED_M**2, 0)) - self.half_width_m

    def sampled_m(self, gap_m: float) -> float:
        """Return how far the points of the sweep must be from something for the boom to have this gap."""
        return math.hypot(gap_m + self.half_width_m, _UNSAMPLED_M)

    @property
    def _foot_level_m(self) -> float:
        return self.ground_m + self.configuration.boom_foot_height_m

    def _slope(self, radius_m: float) -> float:
        return math.acos((radius_m - self.configuration.boom_foot_m) / self.configuration.boom_m)
