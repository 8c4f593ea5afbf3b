"""The ways that a load can take from its pick point to its set point, and the space that load and boom sweep."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely

from bridge.events import LoadPose
from bridge.project import Box, Crane, Pad, Point

from ..survey.trees import Floats

Path = tuple[LoadPose, ...]

SAMPLE_M = 0.5
"""The spacing of the points that stand for a boom, along it and along its way."""
ROUND = 1 / math.cos(math.pi / 16)
"""Makes a circle of sixteen sides enclose the true one."""
_SWEEP_STEP_DEG, _AREA_STEP_DEG = 8.0, 15.0


def seen_from(pad: Pad, point: Point, z_m: float, rotation_deg: float | None) -> LoadPose:
    """With no rotation, the load lies square to the boom."""
    slew_deg = math.degrees(math.atan2(point[1] - pad.y_m, point[0] - pad.x_m))
    rotation_deg = slew_deg + 90 if rotation_deg is None else rotation_deg
    return LoadPose(round(slew_deg, 4), round(math.dist(point, pad.point), 3), z_m, round(rotation_deg, 4))


def swings(pick: LoadPose, set_: LoadPose) -> Iterator[Path]:
    """Slew either way, before or after luffing. The load keeps its angle to the boom until the last stage."""
    short = (set_.slew_deg - pick.slew_deg + 180) % 360 - 180
    for slew in (short, short - math.copysign(360, short)):
        end = replace(set_, slew_deg=pick.slew_deg + slew)
        # A module's two ends are alike to the crane, so it starts whichever way round needs less turning.
        half_turns = round((end.rotation_deg - slew - pick.rotation_deg) / 180)
        start = replace(pick, rotation_deg=pick.rotation_deg + 180 * half_turns)
        yield start, replace(start, slew_deg=end.slew_deg, rotation_deg=start.rotation_deg + slew), end
        yield start, replace(start, radius_m=end.radius_m), end


def at_height(swing: Path, z_m: float) -> Path:
    """Hoist, swing at `z_m`, lower. With no pick point, the swing is the set point alone and so is the path."""
    return (*swing[:-1][:1], *(replace(pose, z_m=z_m) for pose in swing), swing[-1])


def _samples(swing: Path, step_deg: float, step_m: float) -> Floats:
    poses = [np.array((pose.slew_deg, pose.radius_m, pose.z_m, pose.rotation_deg)) for pose in swing]
    stages = [
        np.linspace(a, b, 1 + math.ceil(max(np.abs(b - a)[[0, 3]].max() / step_deg, abs(b - a)[1] / step_m)))
        for a, b in pairwise(poses)
    ]
    return np.concatenate([poses[:1], *stages])


def _unit(degrees: Floats) -> Floats:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def _corners(pad: Pad, box: Box, poses: Floats) -> Floats:
    centres = pad.point + poses[:, 1:2] * _unit(poses[:, 0])
    along, across = _unit(poses[:, 3]) * box.length_m / 2, _unit(poses[:, 3] + 90) * box.width_m / 2
    return centres[:, None] + np.stack([along + across, across - along, -along - across, along - across], axis=1)


def load_outline(pad: Pad, box: Box, pose: LoadPose) -> shapely.Polygon:
    return shapely.Polygon(_corners(pad, box, _samples((pose,), 1, 1))[0])


@lru_cache(maxsize=4096)
def load_sweep(pad: Pad, box: Box, swing: Path) -> shapely.Geometry:
    """The ground that the load passes over."""
    corners = _corners(pad, box, _samples((swing[0], *swing), _SWEEP_STEP_DEG, math.inf))
    hulls = shapely.convex_hull(shapely.linestrings(np.concatenate([corners[:-1], corners[1:]], axis=1)))
    reach_m = float(np.hypot(*(corners - pad.point).reshape(-1, 2).T).max())
    return shapely.union_all(hulls).buffer(reach_m * (1 - math.cos(math.radians(_SWEEP_STEP_DEG / 2))), 1)


def work_area(crane: Crane, pad: Pad, box: Box, path: Path) -> shapely.Polygon:
    """The ground that the tail, the boom and the load pass over: no other crane may be there during the lift."""
    in_plan = tuple(dict.fromkeys(replace(pose, z_m=0) for pose in path))
    return _work_area(crane, pad, box, in_plan)


@lru_cache(maxsize=4096)
def _work_area(crane: Crane, pad: Pad, box: Box, swing: Path) -> shapely.Polygon:
    corners = _corners(pad, box, _samples((swing[0], *swing), _AREA_STEP_DEG, math.inf))
    centre = np.broadcast_to(pad.point, (len(corners) - 1, 1, 2))
    fans = shapely.convex_hull(shapely.linestrings(np.concatenate([corners[:-1], corners[1:], centre], axis=1)))
    return shapely.Polygon(shapely.union_all([*fans, swing_circle(crane, pad.point)]).exterior).simplify(0.05)


def swing_circle(crane: Crane, centre: Point) -> shapely.Polygon:
    return shapely.Point(centre).buffer(crane.swing_radius_m * ROUND, 4)


@dataclass(frozen=True)
class Boom:
    crane: Crane
    length_m: float
    pad: Pad
    ground_m: float

    def reaches(self, radius_m: float) -> bool:
        return 0 < radius_m - self.crane.boom_foot_m < self.length_m

    def tip_m(self, radius_m: float) -> float:
        """How high the tip is with the hook at this radius."""
        return self._foot_m + math.sqrt(self.length_m**2 - (radius_m - self.crane.boom_foot_m) ** 2)

    @lru_cache(maxsize=8)  # noqa: B019  (a boom holds only its own few numbers)
    def sweep(self, swing: Path, below_m: float) -> Floats:
        """Points on its centre line all along the swing, as far up as `below_m`."""
        slopes = [(self.tip_m(pose.radius_m) - self._foot_m) / self.length_m for pose in swing]
        along = np.arange(0, min(self.length_m, max(below_m - self._foot_m, 0) / min(slopes)) + SAMPLE_M, SAMPLE_M)
        along = along.clip(max=self.length_m) / self.length_m
        reach_m = self.crane.boom_foot_m + max(along[-1], 0.1) * max(pose.radius_m for pose in swing)
        poses = _samples(swing, math.degrees(SAMPLE_M / abs(reach_m)), SAMPLE_M * min(slopes) / max(along[-1], 0.1))
        out, up = self._profile(poses, along)
        plan = self.pad.point + out[..., None] * _unit(poses[:, 0])[:, None]
        return np.concatenate([plan, up[..., None]], axis=-1).reshape(-1, 3)

    @lru_cache(maxsize=2048)  # noqa: B019
    def gap_to_load(self, box: Box, path: Path) -> float:
        """The least distance from its centre line to the load that hangs from it."""
        poses = _samples(path, _SWEEP_STEP_DEG / 2, 1)
        out, up = self._profile(poses, np.linspace(0, 1, math.ceil(self.length_m / SAMPLE_M) + 1))
        back, angle = poses[:, 1:2] - out, np.radians(poses[:, 3:4] - poses[:, 0:1])
        beyond = (
            np.abs(back * np.cos(angle)) - box.length_m / 2,
            np.abs(back * np.sin(angle)) - box.width_m / 2,
            np.abs(up - poses[:, 2:3] - box.height_m / 2) - box.height_m / 2,
        )
        return float(np.linalg.norm(np.maximum(beyond, 0), axis=0).min())

    @property
    def _foot_m(self) -> float:
        return self.ground_m + self.crane.boom_foot_height_m

    def _profile(self, poses: Floats, shares: Floats) -> tuple[Floats, Floats]:
        """Radius and height, as [pose, share of the boom's length]."""
        run = poses[:, 1:2] - self.crane.boom_foot_m
        return self.crane.boom_foot_m + shares * run, self._foot_m + shares * np.sqrt(self.length_m**2 - run**2)
