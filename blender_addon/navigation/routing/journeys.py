"""What is known about each journey: the routes found for it, and what each of them depends on."""

import math
from dataclasses import dataclass

from bridge.equipment import Envelope
from bridge.events import Pose, Stand
from bridge.project import Point

from ..survey.whole_site import Survey, remembered
from .driving import route_from
from .footprints import Footprint
from .mesh import Mesh
from .neighbours import Footprints
from .search import Polyline, length_m

_ROUTES_KEPT = 8
"""For each journey. Each holds on to its whole layout, so many would be most of a study's memory."""
_MOST_CHANGES = 48
"""Past this many differences between two layouts, a new search is quicker than to look at each."""
_LONGER = 1.01
"""A search may return a route this much longer than the shortest, to save a turn."""


@dataclass(frozen=True)
class _Found:
    footprints: Footprints
    route: Polyline | None

    def holds_on(self, mesh: Mesh) -> bool:
        """Tell whether the mesh differs only in things that can change no corner that a search would have used.

        A thing's corners depend on its neighbours, and the mouth of a gate on theirs too.
        """
        changed = mesh.footprints ^ self.footprints
        if not (changed and self.route) or len(changed) > _MOST_CHANGES:
            return not changed
        reach_m, touched = _LONGER * length_m(self.route) + _neighbour_m(mesh), set(changed)
        for hop in range(3):
            if any(_detour_m(each, self.route) <= reach_m for each in changed):
                return False
            if hop < 2:
                changed = (
                    frozenset(n for each in changed for n in mesh.near(each.polygon, _neighbour_m(mesh))) - touched
                )
                touched |= changed
        return True


def journey(survey: Survey, envelope: Envelope, mesh: Mesh, start: Pose, goal: Stand) -> Polyline | None:
    """Return the shortest route, exactly as `route_from` would, but without a search if one that was found holds."""
    known = _known_routes(survey, envelope, start.point, goal)
    if found := next((found for found in reversed(known) if found.holds_on(mesh)), None):
        return found.route
    route = route_from(mesh, envelope, start, goal)
    if mesh.can_turn(start.point) and (goal.heading_deg is None or mesh.can_turn(goal.point)):
        # Any other route depends on the crane's heading too.
        known.append(_Found(mesh.footprints, route))
        del known[: -survey.caches.size(_ROUTES_KEPT)]
    return route


def way_through(survey: Survey, envelope: Envelope, mesh: Mesh, start: Pose, goal: Stand) -> Polyline | None:
    """Return any route. Such a search has no bound, so its answer is kept for this very layout alone."""
    known = _known_ways(survey, envelope, mesh.footprints)
    if (start, goal) not in known:
        if len(known) >= survey.caches.size(4096):
            known.clear()
        known[start, goal] = route_from(mesh, envelope, start, goal, any_will_do=True)
    return known[start, goal]


@remembered(512)
def _known_routes(_survey: Survey, _envelope: Envelope, _start: Point, _goal: Stand) -> list[_Found]:
    return []


@remembered(256)
def _known_ways(_survey: Survey, _envelope: Envelope, _layout: Footprints) -> dict[tuple[Pose, Stand], Polyline | None]:
    return {}


def _detour_m(footprint: Footprint, route: Polyline) -> float:
    """Return the least length of any way between the route's ends that touches the footprint."""
    x0, y0, x1, y1 = footprint.order[1]
    return sum(math.hypot(max(x0 - x, 0, x - x1), max(y0 - y, 0, y - y1)) for x, y in (route[0], route[-1]))


def _neighbour_m(mesh: Mesh) -> float:
    """Things further apart than this leave room to turn between them, so neither changes the other's corners."""
    return 2.1 * mesh.gauge.corner_m
