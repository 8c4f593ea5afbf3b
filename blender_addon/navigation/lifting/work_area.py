"""The ground that a lift takes up, where no other crane may be."""

import math

import shapely

from bridge.equipment import Envelope
from bridge.events import LoadPose
from bridge.kinematics import swept_fan
from bridge.project import Point

from ..routing.footprints import Footprint
from ..survey.whole_site import Survey, remembered
from .swings import PlanPose

ROUND = 1 / math.cos(math.pi / 16)
"""Makes a circle of sixteen sides enclose the true one."""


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
    fans = swept_fan(centre, box, path)
    swept = fans.buffer(margin_m, join_style="mitre", mitre_limit=2) if margin_m > 0 else fans
    whole = swept.union(swing_circle(envelope.swing_radius_m, centre))
    return Footprint(crane, shapely.Polygon(whole.exterior).simplify(0.05))


def swing_circle(radius_m: float, centre: Point) -> shapely.Polygon:
    return shapely.Point(centre).buffer(radius_m * ROUND, 4)
