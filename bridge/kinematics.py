"""Where a crane's boom tip and its load are. The clearance check, the wind limit and the drawings all ask here."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from .equipment import Configuration
from .events import LoadPose
from .project import Box, Point

Floats = NDArray[np.float64]

_FAN_STEP_DEG = 10.0


def boom_reaches(configuration: Configuration, radius_m: float) -> bool:
    return 0 < radius_m - configuration.boom_foot_m < configuration.boom_m


def boom_tip_m(configuration: Configuration, radius_m: float) -> float:
    """Return the height of the boom tip above the ground, with the hook at this radius."""
    run_m = radius_m - configuration.boom_foot_m
    return configuration.boom_foot_height_m + math.sqrt(max(configuration.boom_m**2 - run_m**2, 0))


def load_centre(slew_centre: Point, pose: LoadPose) -> Point:
    slew = math.radians(pose.slew_deg)
    return slew_centre[0] + pose.radius_m * math.cos(slew), slew_centre[1] + pose.radius_m * math.sin(slew)


def load_outline(slew_centre: Point, box: Box, pose: LoadPose) -> shapely.Polygon:
    """Return the load's rectangle in plan."""
    poses = np.array([[pose.slew_deg, pose.radius_m, pose.rotation_deg]])
    return shapely.polygons(load_corners(slew_centre, box, poses)[0])


def load_corners(slew_centre: Point, box: Box, poses: Floats) -> Floats:
    """Return the load's corners as [pose, corner, xy]. Each row of `poses` is a slew angle, a radius and a rotation."""
    centres = slew_centre + poses[:, 1:2] * directions(poses[:, 0])
    along, across = directions(poses[:, 2]) * box.length_m / 2, directions(poses[:, 2] + 90) * box.width_m / 2
    return centres[:, None] + np.stack([along + across, across - along, -along - across, along - across], axis=1)


def swept_fan(slew_centre: Point, box: Box, path: Sequence[LoadPose]) -> shapely.Geometry:
    """Return the ground that the boom and the load pass over along the path."""
    poses = [(pose.slew_deg, pose.radius_m, pose.rotation_deg) for pose in path]
    legs = [
        np.linspace(a, b, 1 + math.ceil(max(abs(b[0] - a[0]), abs(b[2] - a[2])) / _FAN_STEP_DEG or 1))[1:]
        for a, b in pairwise([poses[0], *poses])
    ]
    corners = load_corners(slew_centre, box, np.concatenate([poses[:1], *legs]))
    hub = np.broadcast_to(slew_centre, (len(corners) - 1, 1, 2))
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(np.hstack([corners[:-1], corners[1:], hub]))))


def directions(degrees: Floats) -> Floats:
    """Return a unit vector in plan for each angle."""
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1)
