"""What a drag would do if it were let go of now. It is worked out a little in each tick, and asks the model nothing."""

from collections.abc import Iterator
from time import perf_counter

from bridge.events import Pose
from bridge.project import Box, Crane
from bridge.wording import listed

from ..navigation.layout import Layout
from ..navigation.routing.driving import route_from
from ..navigation.routing.mesh import Mesh
from ..navigation.routing.search import Polyline
from ..navigation.standing import cranes_under
from . import wording
from .shown import ShownRun


class Preview:
    def __init__(self, run: ShownRun, layout: Layout, boxes: dict[str, Box], last: "Preview | None") -> None:
        self.boxes, self._run, self._layout = boxes, run, layout
        self.routes: dict[str, Polyline] = last.routes if last else {}
        """The new remaining route of each moving crane whose route would change."""
        self.warnings: list[str] = last.warnings if last else []
        self.has_routes = False
        self._steps = self._work_out()

    @classmethod
    def follow(cls, last: "Preview | None", run: ShownRun, boxes: dict[str, Box], until: float) -> "Preview | None":
        """Work on the preview until the performance counter reads `until`, and return it.

        An earlier preview is replaced only once it has its routes.
        """
        if not boxes or not (layout := run.layout()):
            return None
        preview = last if last and (last.boxes == boxes or not last.has_routes) else cls(run, layout, boxes, last)
        for _ in preview._steps:
            if perf_counter() > until:
                break
        return preview

    def _work_out(self) -> Iterator[None]:
        run, layout = self._run, self._layout
        solids = {id: layout.survey.solid(id, box) for id, box in self.boxes.items()}
        poses = {
            crane: run.timeline.pose(crane.id, run.time_s)
            for crane in run.project.cranes
            if run.timeline.cranes[crane.id].at(run.time_s).activity not in ("off hire", "torn down")
        }
        lifts = ((id, lift) for id, lift in run.timeline.lifts.items() if lift.start_s <= run.time_s < lift.end_s)
        areas = {lift.crane: layout.work_area(lift.crane, lift.pad, id, lift.path) for id, lift in lifts}
        warnings = [
            f"{id} cannot stand here: {crane} needs this ground"
            for id, solid in solids.items()
            for crane in cranes_under(layout, solid, {crane.id: pose for crane, pose in poses.items()}, areas)
        ]
        covered = bool(warnings)
        warnings += filter(None, (wording.on_places(layout, id, box) for id, box in self.boxes.items()))
        meshes = {
            crane: (
                layout.mesh_of(crane.envelope, layout.standing.values()),
                layout.mesh_of(crane.envelope, (layout.standing | solids).values()),
            )
            for crane in poses
        }
        routes = {}
        for crane, pose in () if covered else poses.items():
            if route := self._reroute(crane, pose, *meshes[crane]):
                routes[crane.id] = route
            yield
        self.routes, self.warnings, self.has_routes = routes, warnings, True
        for crane, pose in () if covered else poses.items():
            lost = []
            for pad in sorted(run.project.pads, key=lambda pad: pad.id != crane.exit):
                before, after = meshes[crane]
                if not route_from(after, crane.envelope, pose, pad.point) and route_from(
                    before, crane.envelope, pose, pad.point
                ):
                    if pad.id == crane.exit:
                        warnings.append(f"This would shut {crane.id} in: it could not reach its exit, {pad.id}")
                        break
                    lost.append(pad.id)
                yield
            if lost:
                warnings.append(f"This would cut {crane.id} off from {listed(lost, wording.MOST_NAMED)}")

    def _reroute(self, crane: Crane, pose: Pose, before: Mesh, after: Mesh) -> Polyline | None:
        now = self._run.time_s
        moves = (move for move in self._run.timeline.moves.values() if move.crane == crane.id)
        if move := next((move for move in moves if move.start_s <= now < move.end_s), None):
            goal = move.waypoints[-1].pose.point
            route = route_from(after, crane.envelope, pose, goal)
            return route if route != route_from(before, crane.envelope, pose, goal) else None
        return None
