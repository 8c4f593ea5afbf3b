"""Where everything stands at a time of a run. It touches no Blender object, so a film can ask for any frame.

A crane swings to the pick and stows again within the lift's own hours, while the load rests. So a live run, which
learns of a lift only as it begins, looks the same as its film.
"""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from bridge.events import Lift, LoadPose, Pose
from bridge.kinematics import load_centre
from bridge.project import Box, Crane, Module, Point3, Project
from bridge.timeline import HOOK_ON_SHARE, RELEASE_SHARE, Timeline, load_at

from ..library.rig import Hook, PartTransform, Rig, Slings
from ..navigation.survey.ground import Ground
from ..scene.frame import Frame
from .figures import GHOST, box_for, rigged

Key = tuple[str, str]
"""An id and the name of a part, which is empty for the thing itself."""

_SWINGING = 0.8
"""The share of the hook-on time, and of the release time, in which the empty hook is moving."""
_AWAY = ("off hire", "torn down")


class Choreography:
    def __init__(self, project: Project, frame: Frame, ground: Ground) -> None:
        self.project, self.ground, self.frame = project, ground, frame
        self._rigs = {crane.id: Rig(rigged(crane, project)) for crane in project.cranes}
        self._pads = {pad.id: pad for pad in project.pads}
        self._modules = {
            module.id: (self._standing(module.box, None, True), self._standing(module.box, None, False))
            for module in project.modules
        }
        self._dated = {row.id: row for row in project.dated}
        self._stowed_at = lru_cache(maxsize=4 * len(project.cranes))(self._stowed)
        self._placed = lru_cache(maxsize=4096)(self._standing)

    def stances(self, timeline: Timeline, time_s: float, sizes: Mapping[str, Point3]) -> dict[Key, PartTransform]:
        """Return the transform of every stand-in at this time.

        `sizes` lists the dated things, and the size that each is drawn to.
        """
        stances: dict[Key, PartTransform] = {}
        lifting: dict[str, tuple[Module, Lift]] = {}
        for module in self.project.modules:
            state = history.at(time_s) if (history := timeline.modules.get(module.id)) else None
            shown, hidden = self._modules[module.id]
            pair = (shown, hidden) if state and state.stage == "set" else (hidden, shown)
            if state and state.stage == "lifting" and (lift := state.lift) and lift.path:
                lifting[lift.crane] = module, lift
                landed = _share(lift, time_s) >= 1 - RELEASE_SHARE
                pair = (shown, hidden) if landed else (self._load(lift, time_s), shown)
            stances[module.id, ""], stances[module.id, GHOST] = pair
        for id, size in sizes.items():
            box, present = self.place(timeline, time_s, id)
            stances[id, ""] = self._placed(box, size, present) if box else PartTransform(shown=False)
        for crane in self.project.cranes:
            pose, states = self.pose(crane, timeline, time_s), timeline.cranes.get(crane.id)
            if crane.id in lifting:
                stances |= self._lifting(crane.id, pose, *lifting[crane.id], time_s)
            else:
                stances |= self._stowed_at(crane.id, pose, not states or states.at(time_s).activity not in _AWAY)
        return stances

    def place(self, timeline: Timeline, time_s: float, id: str) -> tuple[Box | None, bool]:
        """Return a dated thing's box and whether it is present.

        Until the run has an event for it, it follows the plan.
        """
        row, history = self._dated.get(id), timeline.places.get(id)
        if not history:
            return (box_for(row), self.project.stage(row, time_s) == "present") if row else (None, False)
        state = history.at(time_s)
        present = state.stage == "present" and (row is not None or history.times_s[0] <= time_s)
        return state.box or (box_for(row) if row else None), present

    def pose(self, crane: Crane, timeline: Timeline, time_s: float) -> Pose:
        if crane.id in timeline.cranes:
            return timeline.pose(crane.id, time_s)
        return Pose(*self._pads[crane.start].point, crane.heading_deg)

    def _standing(self, box: Box, size: Point3 | None, shown: bool) -> PartTransform:
        sides = (box.length_m, box.width_m, box.height_m)
        stretch = [side / drawn if drawn else 1 for side, drawn in zip(sides, size or sides, strict=True)]
        return self._stance((box.x_m, box.y_m, box.z_m), (0, 0, math.radians(box.rotation_deg)), stretch, shown)

    def _stance(self, point: Point3, rotation: Point3, stretch: list[float], shown: bool) -> PartTransform:
        x, y, z = self.frame.to_scene(point).tolist()
        length, width, height = (value / self.frame.metres_per_unit for value in stretch)
        return PartTransform((x, y, z), rotation, (length, width, height), shown)

    def _load(self, lift: Lift, time_s: float) -> PartTransform:
        """Return the load's transform.

        With no pick point the path begins in the air, and the load appears there once the hook has come.
        """
        load, pad = load_at(lift, time_s), self._pads[lift.pad]
        point = (*load_centre(pad.point, load), load.z_m)
        shown = lift.pick is not None or _engagement(lift, time_s) == 1
        return self._stance(point, (0, 0, math.radians(load.rotation_deg)), [1, 1, 1], shown)

    def _stowed(self, id: str, pose: Pose, shown: bool) -> dict[Key, PartTransform]:
        rig = self._rigs[id]
        parts = rig.stances(rig.stowed) | {"": self._carrier(pose, *self._footing(rig.crane, pose))}
        return {(id, part): stance if shown else stance._replace(shown=False) for part, stance in parts.items()}

    def _lifting(self, id: str, pose: Pose, module: Module, lift: Lift, time_s: float) -> dict[Key, PartTransform]:
        rig = self._rigs[id]
        z_m, roll, pitch = self._footing(rig.crane, pose)
        tilt = 1 - _engagement(lift, time_s)  # a crane lifts level, on its mats
        carrier = self._carrier(pose, z_m, roll * tilt, pitch * tilt)
        parts = _working(rig, pose, z_m, module, lift, time_s) | {"": carrier}
        return {(id, part): stance for part, stance in parts.items()}

    def _carrier(self, pose: Pose, z_m: float, roll: float, pitch: float) -> PartTransform:
        return self._stance((pose.x_m, pose.y_m, z_m), (roll, pitch, math.radians(pose.heading_deg)), [1, 1, 1], True)

    def _footing(self, crane: Crane, pose: Pose) -> Point3:
        """Return the crane's level, roll and pitch, from the ground under the ends and sides of its tracks."""
        if self.ground.is_level:
            return pose.z_m, 0.0, 0.0
        cos, sin = math.cos(math.radians(pose.heading_deg)), math.sin(math.radians(pose.heading_deg))
        ahead, left = np.array([cos, sin]) * crane.length_m / 2, np.array([-sin, cos]) * crane.width_m / 2
        levels = self.ground.levels(np.array([0 * ahead, ahead, -ahead, left, -left]) + pose.point).tolist()
        middle, front, back, port, starboard = levels
        return middle, math.atan2(port - starboard, crane.width_m), math.atan2(back - front, crane.length_m)


def _working(
    rig: Rig, pose: Pose, ground_m: float, module: Module, lift: Lift, time_s: float
) -> dict[str, PartTransform]:
    """Return the transforms of a crane's parts during a lift.

    The crane slews with its boom still inside the swing circle. It then reaches out, and the hook comes down last.
    """
    load: LoadPose = load_at(lift, time_s)
    engagement, stowed, box = _engagement(lift, time_s), rig.stowed, module.box
    slewed, reached, lowered = (_eased((engagement - begins) / 0.4) for begins in (0, 0.35, 0.6))
    slew = math.radians(math.remainder(load.slew_deg - pose.heading_deg, 360))
    hook_m = load.z_m + box.height_m + module.rigging_height_m - ground_m
    radius_m = stowed.radius_m + (load.radius_m - stowed.radius_m) * reached
    high_m = rig.hook_high_m(radius_m, reached)
    hook = Hook(slew * slewed, radius_m, high_m + (hook_m - high_m) * lowered)
    turn = math.radians(load.rotation_deg - load.slew_deg)
    slings = Slings(box.length_m * 0.6, box.width_m * 0.9, module.rigging_height_m, turn) if engagement == 1 else None
    return rig.stances(hook, slings, reached)


def _share(lift: Lift, time_s: float) -> float:
    return (time_s - lift.start_s) / max(lift.end_s - lift.start_s, 1)


def _engagement(lift: Lift, time_s: float) -> float:
    """Return how far the crane has reached for its load: 0 while it is stowed, and 1 while it has the load."""
    share = _share(lift, time_s)
    return max(0.0, min(share / (HOOK_ON_SHARE * _SWINGING), (1 - share) / (RELEASE_SHARE * _SWINGING), 1.0))


def _eased(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
