"""The study of one lift: which path is clear among the things that stand, or why none is."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, pairwise

import shapely

from bridge.events import LoadPose
from bridge.kinematics import boom_reaches, load_outline
from bridge.questions import Range

from ..caches import Memo
from ..routing.mesh import TOLERANCE_M
from ..survey.power import Conductor
from ..survey.solid import Solid
from ..survey.whole_site import Thing
from .legs import BODY_HEIGHT_M, MEASURED_M, Leg, Setup, too_near
from .places import SEATING_M, is_in_place
from .swings import WIDER_M, PlanPose, Swing, swings_from, swings_from_anywhere

Ends = tuple[PlanPose, PlanPose]
"""Where a leg starts and ends."""

_LEGS_KEPT, _FACTS_KEPT = 256, 1024


@dataclass(frozen=True)
class Refusal:
    """Why a lift, or one path for it, is not clear, and which things are in its way."""

    reason: str
    blockers: tuple[str, ...] = ()


class _Refusals:
    """The verdicts on legs during one search. A leg that only starts further back than a refused one is refused too."""

    def __init__(self, judge: Callable[[Ends], Refusal | None]) -> None:
        self._judge = judge
        self._judged: dict[Ends, Refusal | None] = {}
        self._shortest: dict[tuple[PlanPose, bool, bool], tuple[float, Refusal]] = {}

    def known(self, ends: Ends) -> Refusal | None:
        """Return the leg's refusal if that is known without measuring anything."""
        approach, length = self._approach(ends)
        refused_from, refusal = self._shortest.get(approach, (math.inf, None))
        return refusal if length >= refused_from else self._judged.get(ends)

    def of(self, ends: Ends) -> Refusal | None:
        if ends not in self._judged:
            refusal = self._judged[ends] = self.known(ends) or self._judge(ends)
            approach, length = self._approach(ends)
            if refusal and 0 <= length < self._shortest.get(approach, (math.inf,))[0]:
                self._shortest[approach] = length, refusal
        return self._judged[ends]

    @staticmethod
    def _approach(ends: Ends) -> tuple[tuple[PlanPose, bool, bool], float]:
        """Return where the leg ends and from which side, and its length. That is -1 if the load turns on the way."""
        start, end = ends
        slewed, luffed = end.slew_deg - start.slew_deg, end.radius_m - start.radius_m
        return (end, bool(slewed), slewed + luffed > 0), abs(
            slewed + luffed
        ) if start.angle_deg == end.angle_deg else -1


class LiftStudy:
    """It holds no layout. It remembers what each thing does to each leg, and is asked with the things that stand."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._survey, self._box = setup, setup.survey, setup.module.box
        self._place = PlanPose.of(setup.centre, (self._box.x_m, self._box.y_m), self._box.rotation_deg)
        self._outline = setup.module.outline
        self._centre = setup.slew_centre
        memo = setup.survey.caches.memo
        self._legs: Memo[Ends, Leg] = memo(lambda ends: Leg(setup, *ends), _LEGS_KEPT)
        self._picks = memo(self._lay_down, _LEGS_KEPT)
        self._at_pick: Memo[tuple[PlanPose, Thing], str] = memo(lambda key: self._refusal_at_pick(*key), _FACTS_KEPT)
        self._always = memo(self._refusal_of_every_path, _FACTS_KEPT)
        self._beside = memo(self._is_beside_place, _FACTS_KEPT)

    def reach_m(self, pick: PlanPose | None, range_m: Range | None) -> float:
        """Return how far from the slew centre a thing can be and still matter."""
        radius_m = max(self._place.radius_m, pick.radius_m if pick else 0)
        outer_m = self._range_m(pick, range_m)[1]
        radius_m = max(radius_m, min(outer_m, radius_m + WIDER_M) if pick else outer_m)
        beyond_m = math.hypot(self._box.length_m, self._box.width_m) / 2 + self._setup.clearance_m
        return radius_m + max(beyond_m, MEASURED_M + self._setup.boom.half_width_m if self._setup.boom else 0) + 1

    def find(
        self, pick: PlanPose | None, range_m: Range | None, things: Sequence[Thing], avoided: Set[str] | None = None
    ) -> Swing | Refusal:
        """Return the first clear swing from the named pick point, or from the nearest one that can be found.

        If `avoided` is given, the first that passes over fewest of those things, and of its own crane, is returned.
        """
        if refusal := self._refusal_of_lift(pick, things):
            return refusal
        best, fewest, first_refusal = None, math.inf, None
        suspects = list(things)

        def judge(ends: Ends) -> Refusal | None:
            """Only the first refusal is shown. After it, one thing in the way is enough to know."""
            leg = self._legs[ends]
            if first_refusal and not leg.refusal and _any_of(suspects, lambda thing: leg.effect(thing).refusal):
                return first_refusal
            return self._refusal_of_leg(leg, things)

        refusals, unfit = _Refusals(judge), cache(lambda pose: self._is_unfit_pick(pose, suspects))
        watched = [thing for thing in things if thing.id in (avoided or ())]
        unavoidable = self._crossings((self._place,), watched) if avoided is not None else 0
        for swing in self._swings(pick, range_m):
            if first_refusal and not pick and len(swing) > 1 and unfit(swing[0]):
                continue
            # The legs nearest to the place are shared by most swings, so they are judged first.
            *later, first = _legs_of(swing)[::-1]
            refusal = next(filter(None, map(refusals.of, later)), None) or refusals.known(first)
            if not (refusal or pick) and len(swing) > 1 and unfit(swing[0]):
                continue
            if refusal := refusal or refusals.of(first):
                first_refusal = first_refusal or refusal
            elif (crossings := self._crossings(swing, watched) if avoided is not None else 0) < fewest:
                best, fewest = swing, crossings
                if fewest <= unavoidable:
                    break
        return best or first_refusal or Refusal("no clear ground to pick the module from is within reach")

    def spoilers(self, swing: Swing, things: Iterable[Thing]) -> list[str]:
        """Return those of the things that would refuse this swing if they stood."""
        legs = self._along(swing)
        return [
            thing.id
            for thing in things
            if self._always[thing]
            or (len(swing) > 1 and self._at_pick[swing[0], thing])
            or any(leg.effect(thing).refusal for leg in legs)
        ]

    def path(self, swing: Swing, things: Sequence[Thing]) -> tuple[LoadPose, ...]:
        """Return the load's path along a clear swing. It keeps one height wherever the hook can reach that."""
        legs = self._along(swing)
        levels_m = [self._over_place_m, *(leg.floor_m for leg in legs)]
        level_m = max(levels_m + [leg.effect(thing).level_m for leg in legs for thing in things])
        poses = [swing[0].at(self._picks[swing[0]][1])] * (len(swing) > 1)
        for leg, ends in zip(legs, _legs_of(swing), strict=True):
            poses += [end.at(min(level_m, leg.ceiling_m)) for end in ends]
        return tuple(pose for pose, _ in groupby([*poses, self._place.at(self._box.z_m)]))

    def least_boom_gap(self, swing: Swing, things: Sequence[Thing]) -> tuple[float, str]:
        """Return the boom's least clearance, up to `MEASURED_M`, and what it passes there."""
        gaps = ((leg.boom_gaps_m[thing], thing.id) for leg in self._along(swing) for thing in self._solid(things))
        gap_m, nearest = min([(max(MEASURED_M, self._setup.clearance_m), ""), *gaps])
        return math.floor(gap_m * 10 + 1e-6) / 10, nearest

    def passed_over(self, swing: Swing, things: Sequence[Thing]) -> list[str]:
        """Return what the load is carried over, other than what lies under its place."""
        legs, (above_place,) = self._along(swing), self._along((self._place,))
        crossed = (thing for thing in things if any(leg.effect(thing).is_passed_over for leg in legs))
        return [
            thing.id
            for thing in crossed
            if not (above_place.effect(thing).is_passed_over and thing.top_m <= self._box.z_m + SEATING_M)
        ]

    def crosses_crane(self, swing: Swing) -> bool:
        return any(leg.crosses_crane for leg in self._along(swing))

    def landed_beside(self, things: Sequence[Thing]) -> list[str]:
        """Return what the load comes nearer to than the lift clearance as it is lowered, other than its supports."""
        return [thing.id for thing in things if self._beside[thing]]

    def _is_beside_place(self, thing: Thing) -> bool:
        level_m, clearance_m = self._box.z_m + SEATING_M, self._setup.clearance_m - TOLERANCE_M
        if not isinstance(thing, Solid) or self._legs[self._place, self._place].effect(thing).level_m <= level_m:
            return False
        if thing.top_m <= level_m or thing.outline.distance(self._outline) >= clearance_m:
            return False
        return thing.mesh.is_flat or thing.rises_within(self._outline.buffer(clearance_m), level_m)

    def _swings(self, pick: PlanPose | None, range_m: Range | None) -> Iterator[Swing]:
        setup, range_m = self._setup, self._range_m(pick, range_m)
        least_m = setup.envelope.swing_radius_m + setup.clearance_m + min(self._box.width_m, self._box.length_m) / 2
        least_m = math.ceil(2 * least_m + 1) / 2  # with a little room for the steps of a sweep
        if pick:
            return swings_from(pick, self._place, least_m, range_m)
        # Where the boom is not known, nothing says where a load could be picked from, so only its landing is checked.
        return swings_from_anywhere(self._place, least_m, range_m) if setup.boom else iter([(self._place,)])

    def _range_m(self, pick: PlanPose | None, range_m: Range | None) -> Range:
        radii_m = (self._place.radius_m, (pick or self._place).radius_m)
        if not (range_m and self._setup.boom):
            return min(radii_m), max(radii_m)
        foot_m, boom_m = self._setup.boom.configuration.boom_foot_m, self._setup.boom.configuration.boom_m
        return min(max(range_m[0], foot_m + 0.5), *radii_m), max(min(range_m[1], foot_m + boom_m - 0.5), *radii_m)

    def _along(self, swing: Swing) -> list[Leg]:
        return [self._legs[ends] for ends in _legs_of(swing)]

    def _solid(self, things: Iterable[Thing]) -> list[Thing]:
        return [thing for thing in things if thing.id not in self._survey.bearings_kpa]

    def _crossings(self, swing: Swing, watched: list[Thing]) -> int:
        legs = self._along(swing)
        return self.crosses_crane(swing) + sum(any(leg.effect(one).is_passed_over for leg in legs) for one in watched)

    @cached_property
    def _over_place_m(self) -> float:
        return round(self._box.z_m + max(self._setup.clearance_m, SEATING_M), 3)

    def _refusal_of_lift(self, pick: PlanPose | None, things: Sequence[Thing]) -> Refusal | None:
        """Return what rules out every path: the reach, the tail, the place itself, or the named pick point."""
        boom = self._setup.boom
        for pose in filter(None, (self._place, pick)):
            if boom and not boom_reaches(boom.configuration, pose.radius_m):
                return Refusal(f"a {boom.configuration.boom_m:g} m boom cannot work at {pose.radius_m:.0f} m")
        if self._lands_too_close:
            return Refusal(self._lands_too_close)
        return (
            _refusal((thing, self._always[thing]) for thing in things)
            or (pick and self._refusal_of_pick(pick, things))
            or self._refusal_of_leg(self._legs[self._place, self._place], things)
        )

    @cached_property
    def _lands_too_close(self) -> str:
        setup, envelope = self._setup, self._setup.envelope
        radius_m = envelope.swing_radius_m if setup.boom else math.hypot(envelope.width_m, envelope.length_m) / 2
        needs_m = radius_m + self._survey.clearance_m
        gap_m = self._outline.distance(self._centre)
        if setup.boom and self._box.z_m < setup.boom.ground_m + BODY_HEIGHT_M:
            gap_m = load_outline(setup.centre, self._box, self._place.at(0)).distance(self._centre)
        if gap_m < needs_m - TOLERANCE_M:
            return f"the module lands {gap_m:.1f} m from the slew centre, which needs {needs_m:.1f} m"
        return ""

    def _refusal_of_every_path(self, thing: Thing) -> str:
        if isinstance(thing, Conductor):
            gap_m = thing.outline.distance(self._centre) - self._setup.envelope.swing_radius_m
            if gap_m >= thing.working_m - TOLERANCE_M:
                return ""
            is_under = gap_m <= 0
            return (
                f"the tail swings under {thing.id}" if is_under else too_near("tail", thing.id, gap_m, thing.working_m)
            )
        is_in_the_way = is_in_place(self._survey, self._setup.module.id, thing)
        return f"{thing.id} stands in the module's place" if is_in_the_way else ""

    def _refusal_of_leg(self, leg: Leg, things: Sequence[Thing]) -> Refusal | None:
        reason = leg.refusal or (leg.ends_at(self._place) and leg.too_high(self._over_place_m))
        return Refusal(reason) if reason else _refusal((thing, leg.effect(thing).refusal) for thing in things)

    def _refusal_of_pick(self, pick: PlanPose, things: Sequence[Thing]) -> Refusal | None:
        reason = self._picks[pick][2]
        return Refusal(reason) if reason else _refusal((thing, self._at_pick[pick, thing]) for thing in things)

    def _is_unfit_pick(self, pick: PlanPose, suspects: list[Thing]) -> bool:
        """Tell whether a pick point that is being tried will not do. It must also keep off the module's own place."""
        outline, _, reason = self._picks[pick]
        is_in_own_place = outline.distance(self._outline) < max(self._setup.clearance_m, TOLERANCE_M)
        return bool(reason) or is_in_own_place or _any_of(suspects, lambda thing: self._at_pick[pick, thing])

    def _lay_down(self, pick: PlanPose) -> tuple[shapely.Polygon, float, str]:
        """Return the load's outline and level at the pick point, and why it cannot lie there on an empty site."""
        survey = self._survey
        outline, reason = load_outline(self._setup.centre, self._box, pick.at(0)), ""
        if outline.distance(self._centre) < self._setup.envelope.swing_radius_m - TOLERANCE_M:
            reason = "at the pick point the module lies inside the swing circle"
        elif not survey.area.covers(outline):
            reason = "at the pick point the module lies outside the site"
        elif survey.unfit_ground.intersects(outline):
            reason = f"at the pick point {survey.ground.name} is too steep, or missing"
        return outline, survey.ground.highest_within(outline), reason

    def _refusal_at_pick(self, pick: PlanPose, thing: Thing) -> str:
        """The load keeps its clearance to the side as it is hoisted. What is above its pick point stops the hook."""
        (outline, level_m, _), survey = self._picks[pick], self._survey
        if isinstance(thing, Conductor):
            return ""
        if thing.id in survey.bearings_kpa:
            is_dug_up = not survey.bearings_kpa[thing.id] and outline.intersects(thing.outline)
            return f"the pick point is in the excavation {thing.id}" if is_dug_up else ""
        needs_m = self._setup.clearance_m if self._setup.boom else 0
        gap_m = math.hypot(outline.distance(thing.outline), max(level_m - thing.top_m, 0))
        if gap_m == 0:
            return f"{thing.id} stands on the pick point"
        return too_near("load", thing.id, gap_m, needs_m, "is hoisted") if gap_m < needs_m - TOLERANCE_M else ""


def _legs_of(swing: Swing) -> list[Ends]:
    return list(pairwise(swing)) or [(swing[0], swing[0])]


def _any_of(suspects: list[Thing], refuses: Callable[[Thing], str]) -> bool:
    """Tell whether any of them refuses. That one is moved to the front, as it is likely to refuse the next try too."""
    for index, thing in enumerate(suspects):
        if refuses(thing):
            suspects.insert(0, suspects.pop(index))
            return True
    return False


def _refusal(reasons: Iterable[tuple[Thing, str]]) -> Refusal | None:
    found = [(thing.id, reason) for thing, reason in reasons if reason]
    return Refusal(", and ".join(reason for _, reason in found[:3]), tuple(id for id, _ in found)) if found else None
