"""Where a boom can be laid down to be changed."""

import shapely

from bridge.events import LaidBoom
from bridge.kinematics import laid_outline
from bridge.project import Point
from bridge.questions import BoomRoom

from ..layout import Layout
from ..routing.blockers import BOUNDARY
from ..survey.power import Conductor
from ..survey.whole_site import Survey, Thing

_STEP_DEG = 15


def room_for_boom(layout: Layout, centre: Point, length_m: float, width_m: float, until_s: int) -> BoomRoom:
    """The boom is lowered onto its strip, so nothing may stand over that either. Those on no later place come first."""
    survey, near = layout.survey, layout.known_near(centre, length_m + width_m + layout.survey.lift_clearance_m)
    found = []
    for bearing_deg in range(0, 360, _STEP_DEG):
        strip = LaidBoom(float(bearing_deg), length_m, width_m)
        outline = laid_outline(centre, strip)
        touched = [thing.id for thing in near if _is_in_the_way(survey, outline, thing)]
        blockers = [id for id in touched if layout.stands_by(id, until_s)]
        blockers += [BOUNDARY] * (not survey.area.covers(outline))
        blockers += [survey.ground.name] * bool(survey.unfit_ground.intersects(outline))
        found.append((blockers, len(touched), strip))
    found.sort(key=lambda each: (len(set(each[0]) - layout.facilities), len(each[0]), each[1]))
    return BoomRoom(tuple(strip for blockers, _, strip in found if not blockers), tuple(found[0][0]))


def _is_in_the_way(survey: Survey, outline: shapely.Polygon, thing: Thing) -> bool:
    needs_m = thing.working_m if isinstance(thing, Conductor) else survey.lift_clearance_m
    return not survey.bearings_kpa.get(thing.id) and bool(shapely.dwithin(outline, thing.outline, needs_m))
