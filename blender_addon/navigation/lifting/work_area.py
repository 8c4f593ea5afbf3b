"""The ground that a lift takes up, where no other crane may be."""

import math
from itertools import pairwise

import numpy as np
import shapely

from bridge.equipment import Envelope
from bridge.events import LoadPose
from bridge.kinematics import load_corners
from bridge.project import Point

from ..routing.footprints import Footprint
from ..survey.whole_site import Survey, remembered
from .swings import PlanPose

ROUND = 1 / math.cos(math.pi / 16)
"""Makes a circle of sixteen sides enclose the true one."""
_STEP_DEG = 10.0


@remembered(4096)
def work_area(
    survey: Survey,
    crane: str,
    envelope: Envelope,
    centre: Point,
    module: str,
    path: tuple[LoadPose, ...],
    margin_m: float,
) -> Footprint:
    """Return the ground that the tail, the boom and the load pass over, with a margin round the boom and the load."""
    box = survey.solid(module).box
    path = path or (PlanPose.of(centre, (box.x_m, box.y_m), box.rotation_deg).at(0),)
    poses = [(pose.slew_deg, pose.radius_m, pose.rotation_deg) for pose in path]
    legs = [
        np.linspace(a, b, 1 + math.ceil(max(abs(b[0] - a[0]), abs(b[2] - a[2])) / _STEP_DEG or 1))[1:]
        for a, b in pairwise([poses[0], *poses])
    ]
    corners = load_corners(centre, box, np.concatenate([poses[:1], *legs]))
    hub = np.broadcast_to(centre, (len(corners) - 1, 1, 2))
    fans = shapely.union_all(shapely.convex_hull(shapely.linestrings(np.hstack([corners[:-1], corners[1:], hub]))))
    swept = fans.buffer(margin_m, join_style="mitre", mitre_limit=2) if margin_m > 0 else fans
    whole = swept.union(swing_circle(envelope.swing_radius_m, centre))
    return Footprint(crane, shapely.Polygon(whole.exterior).simplify(0.05))


def swing_circle(radius_m: float, centre: Point) -> shapely.Polygon:
    return shapely.Point(centre).buffer(radius_m * ROUND, 4)
