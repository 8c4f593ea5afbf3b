"""Whether a load can lie on a piece of ground, and be hoisted from it."""

import math

import shapely

from ..routing.mesh import TOLERANCE_M
from ..survey.power import Conductor
from ..survey.whole_site import Survey, Thing
from .legs import Setup
from .refusals import too_near


def unfit_for_pick(setup: Setup, outline: shapely.Polygon) -> str:
    """Return why the load cannot lie there even on an empty site, if it cannot."""
    survey = setup.survey
    if outline.distance(setup.slew_centre) < setup.envelope.swing_radius_m - TOLERANCE_M:
        return "at the pick point the module lies inside the swing circle"
    if not survey.area.covers(outline):
        return "at the pick point the module lies outside the site"
    if survey.unfit_ground.intersects(outline):
        return f"at the pick point {survey.ground.name} is too steep, or missing"
    return ""


def in_the_way_at_pick(survey: Survey, outline: shapely.Polygon, level_m: float, thing: Thing, needs_m: float) -> str:
    """The load keeps `needs_m` to the side as it is hoisted from this level. What is above it stops the hook."""
    if isinstance(thing, Conductor):
        return ""
    if thing.id in survey.bearings_kpa:
        is_dug_up = not survey.bearings_kpa[thing.id] and outline.intersects(thing.outline)
        return f"the pick point is in the excavation {thing.id}" if is_dug_up else ""
    gap_m = math.hypot(outline.distance(thing.outline), max(level_m - thing.top_m, 0))
    if gap_m == 0:
        return f"{thing.id} stands on the pick point"
    return too_near("load", thing.id, gap_m, needs_m, "is hoisted") if gap_m < needs_m - TOLERANCE_M else ""
