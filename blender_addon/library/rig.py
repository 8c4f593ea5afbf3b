"""Where a crane's moving parts are for a given place of its hook. Plain arithmetic, in metres and radians."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from bridge.kinematics import boom_tip_m
from bridge.project import Crane, Point3

HOOK_M = 2.4
"""The distance from the top of the hook block to the hook."""
_STEEPEST = math.radians(80)


class PartTransform(NamedTuple):
    """An object's own transform, and whether it is seen."""

    location: Point3 = (0.0, 0.0, 0.0)
    rotation: Point3 = (0.0, 0.0, 0.0)
    scale: Point3 = (1.0, 1.0, 1.0)
    shown: bool = True


@dataclass(frozen=True)
class Hook:
    """The hook's position, seen from the carrier.

    `slew` is anticlockwise from straight ahead, and `z_m` is above the ground under the carrier.
    """

    slew: float
    radius_m: float
    z_m: float


@dataclass(frozen=True)
class Slings:
    """Four legs from the hook to a rectangle `drop_m` below it, turned by `turn` from the boom."""

    length_m: float
    width_m: float
    drop_m: float
    turn: float


class Rig:
    """A crane's moving parts. The carrier is the parent of "upper" and "outriggers", and "upper" of the rest."""

    def __init__(self, crane: Crane) -> None:
        self.crane = crane
        rise_m = max(crane.height_m - crane.boom_foot_height_m, 0)
        self.boom_m = crane.boom_m or max(rise_m / math.sin(_STEEPEST), crane.length_m)
        self.tail_m = max(crane.tail_swing_m, crane.width_m / 3)
        self.mast = (-0.85 * self.tail_m, 0.0, min(crane.boom_foot_height_m + 0.27 * self.boom_m, crane.height_m))
        self._stowed_m, run_m = _stowed(crane, self.boom_m)
        radius_m = crane.boom_foot_m + run_m
        self.stowed = Hook(0, radius_m, self.hook_high_m(radius_m, 0))
        """The hook in travel."""

    def hook_high_m(self, radius_m: float, set_up: float) -> float:
        """Return the height at which the empty hook is carried."""
        tip_m = self._tip_m(radius_m, set_up)
        return max(tip_m - 8, tip_m / 4)

    def stances(self, hook: Hook, slings: Slings | None = None, set_up: float = 0.0) -> dict[str, PartTransform]:
        """Return the transform of each moving part, by name. `set_up` goes from 0 in travel to 1 at work."""
        crane = self.crane
        foot = (crane.boom_foot_m, 0.0, crane.boom_foot_height_m)
        run = hook.radius_m - foot[0]
        rise = self._tip_m(hook.radius_m, set_up) - foot[2]
        # The lifts of a crane with no chart are not checked, so its boom grows to reach whatever it is given.
        rise = max(rise, set_up * max(hook.z_m + HOOK_M + 0.5 - foot[2], 0 if crane.chart else abs(run)))
        tip = (hook.radius_m, 0.0, foot[2] + rise)
        stances = {
            "upper": PartTransform(rotation=(0, 0, hook.slew)),
            "boom": _reaching(foot, tip, self.boom_m),
            "rope": PartTransform(tip, scale=(1, 1, max(tip[2] - hook.z_m - HOOK_M, 0.01))),
            "hook": PartTransform((hook.radius_m, 0, hook.z_m)),
            "slings": PartTransform((hook.radius_m, 0, hook.z_m), shown=False),
        }
        if slings:
            size = (slings.length_m, slings.width_m, max(slings.drop_m, 0.01))
            stances["slings"] = PartTransform((hook.radius_m, 0, hook.z_m), (0, 0, slings.turn), size)
        if crane.kind == "crawler":
            stances["pendants"] = _reaching(self.mast, tip, 1)
        else:
            # Its feet stay inside the swing circle, which is all the room that the model keeps for it.
            spread = 2 * math.sqrt(max(crane.swing_radius_m**2 - (0.3 * crane.length_m) ** 2, 0)) / crane.width_m
            stances["outriggers"] = PartTransform(scale=(1, 1 + max(min(spread * 0.9, 3) - 1, 0) * set_up, 1))
        return stances

    def _tip_m(self, radius_m: float, set_up: float) -> float:
        length_m = self._stowed_m + (self.boom_m - self._stowed_m) * set_up
        return boom_tip_m(self.crane.configuration(length_m), radius_m)


def _stowed(crane: Crane, boom_m: float) -> tuple[float, float]:
    """Return the length to which the boom is drawn in travel, and how far it reaches ahead of its foot.

    Routes are checked for the swing circle and the travelling height alone, so the boom stays inside both. One that
    cannot is drawn shorter, as a telescope is drawn in and a lattice boom is taken apart.
    """
    thickness_m = crane.boom_width_m / 2
    run_m = max(crane.swing_radius_m - thickness_m - crane.boom_foot_m, 0.1)
    rise_m = max(crane.height_m - thickness_m - crane.boom_foot_height_m, 0)
    length_m = min(math.hypot(run_m, rise_m), boom_m)
    return length_m, run_m if rise_m < length_m else min(run_m, length_m * math.cos(_STEEPEST))


def _reaching(start: Point3, end: Point3, drawn_m: float) -> PartTransform:
    """Return the transform that stretches a part, drawn `drawn_m` long on its X axis, from `start` to `end`."""
    run, rise = end[0] - start[0], end[2] - start[2]
    return PartTransform(start, (0, -math.atan2(rise, run), 0), (math.hypot(run, rise) / drawn_m, 1, 1))
