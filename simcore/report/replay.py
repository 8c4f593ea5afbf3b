"""What the report's scripts need to replay a run and to chart it."""

from typing import Any

from bridge.project import Crane
from bridge.timeline import Timeline, load_keys

from ..results import findings, lifts_made, moves_made, spells, track_driven
from ..results.hours import CAUSES
from .site_drawing import SiteDrawing


def replay(timeline: Timeline, plan: SiteDrawing, summary: dict[str, Any]) -> dict[str, Any]:
    """Return the data for the report's replay.

    Times are seconds from `start`, and points are in the plan's coordinates.
    """
    project, lifts, moves = timeline.project, lifts_made(timeline), moves_made(timeline)
    boxes, length = {module.id: module.box for module in project.modules}, project.units.length

    def of_crane(crane: Crane) -> dict[str, Any]:
        last = timeline.cranes[crane.id].states[-1] if crane.id in timeline.cranes else None
        return {
            "id": crane.id,
            "last": (last.activity, last.why) if last else ("off hire", ""),
            "colour": plan.colours[crane.id],
            "hours": [summary["cranes"][crane.id]["hours"][cause] for cause in CAUSES],
            "track": [
                (waypoint.time_s, *plan.point(waypoint.pose.point), round(waypoint.pose.heading_deg, 1))
                for waypoint in track_driven(timeline, crane)
            ],
            "spells": [(s.start_s, s.end_s, CAUSES.index(s.cause), s.why) for s in spells(timeline, crane.id)],
            "moves": [
                (move.start_s, move.end_s, round(move.distance_m / length.size, 1), move.origin, move.destination)
                for move in moves
                if move.crane == crane.id
            ],
            "lifts": [
                {
                    "span": (lift.start_s, lift.end_s),
                    "size": (boxes[id].length_m, boxes[id].width_m),
                    "path": [
                        (round(t), pose.slew_deg, pose.radius_m, pose.rotation_deg) for t, pose in load_keys(lift)
                    ],
                }
                for id, lift in lifts.items()
                if lift.crane == crane.id and lift.path
            ],
        }

    return {
        "start": project.settings.start.isoformat(),
        "begin": project.begin_s,
        "end": timeline.end_s,
        "causes": CAUSES,
        "length_unit": length.symbol,
        "blockers": [
            (finding.raised_s, finding.cleared_s, finding.problem.blockers)
            for finding in findings(timeline)
            if finding.problem.blockers and finding.problem.severity != "note"
        ],
        "cranes": [of_crane(crane) for crane in project.cranes],
    }
