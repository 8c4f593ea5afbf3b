"""What the user does to the facilities during a run, by whatever tool, noticed by comparing picture and timeline."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import count

import bpy

from bridge.errors import InputError
from bridge.events import Action
from bridge.project import Box
from bridge.timeline import Timeline

from ..library.parts import remove
from ..navigation.geometry import Geometry
from ..picture.borrowing import STAND_IN, borrow
from ..picture.stand_ins import StandIns
from ..scene.tags import Object
from .remarks import remarks

SETTLE_S = 0.35
"""Arrow keys and number fields have no release, so their change counts once it has rested this long."""


def is_dragging() -> bool:
    running = (op.bl_idname for window in bpy.context.window_manager.windows for op in window.modal_operators)
    return any(name.startswith(("TRANSFORM_OT", "OBJECT_OT")) for name in running)


class Edits:
    def __init__(self, picture: StandIns, geometry: Geometry) -> None:
        self._picture, self._geometry = picture, geometry
        project = geometry.project
        self._planned = {facility.id for facility in project.facilities}
        self._others = {row.id for row in (*project.cranes, *project.modules, *project.dated)} - self._planned
        self._last_uid = max((obj.session_uid for obj in picture.scene.objects), default=0)
        self.dragged: dict[str, Box] = {}
        """Where facilities are held that have not been let go of."""
        self._sent: set[str] = set()
        self._still_s = 0.0
        self._was_undone = False

    @property
    def in_hand(self) -> set[str]:
        """The facilities that the picture must leave where they are."""
        return self._sent | self.dragged.keys()

    def is_facility(self, id: str | None) -> bool:
        return id is not None and id not in self._others

    def undone(self) -> None:
        """An undo may take a facility back to an earlier place, which is a move like any other, but deletes none."""
        self._was_undone = True

    def look(self, timeline: Timeline, time_s: float, viewing_s: float) -> list[Action]:
        """The actions, not yet stamped, for whatever has been let go of."""
        dragging, changed, actions = is_dragging(), {}, []
        for id, history in timeline.places.items():
            state = history.at(time_s)
            if (
                not self.is_facility(id)
                or id in self._sent
                or not state.box
                or not self._is_shown(timeline, id, time_s)
            ):
                continue
            if self._was_undone:
                self._picture.revive(id)
            if (box := self._picture.box_of(id)) is None:
                actions.append(Action(0, "remove", id))
            elif box != state.box and (box := self._on_the_ground(box, state.box)) != state.box:
                changed[id] = box
        self._still_s = SETTLE_S if dragging else self._still_s + viewing_s if changed == self.dragged else 0
        self.dragged, self._was_undone = changed, False
        if not dragging:
            actions += self._adopt_new(timeline)
            if self._still_s >= SETTLE_S:
                actions += (_moved(id, box, timeline.places[id].at(time_s).box) for id, box in changed.items())
                self.dragged = {}
        self._sent.update(action.target for action in actions)
        return actions

    def settle(self, action: Action, accepted: bool) -> None:
        """After a refusal the picture goes back to what the model has."""
        if action.target in self._sent:
            self._sent.remove(action.target)
            if not accepted and action.action == "remove":
                self._picture.revive(action.target)
            elif not accepted and action.action == "add":
                remove(filter(None, [self._picture.object(action.target)]))

    def forget(self) -> None:
        self._sent.clear()

    def _is_shown(self, timeline: Timeline, id: str, time_s: float) -> bool:
        history = timeline.places[id]
        return history.at(time_s).stage == "present" and history.times_s[0] <= time_s

    def _on_the_ground(self, box: Box, old: Box) -> Box:
        """A drag in a perspective view also lifts or sinks, which nobody means."""
        level = self._geometry.ground.level
        return replace(box, z_m=round(old.z_m + level(box.x_m, box.y_m) - level(old.x_m, old.y_m), 3))

    def _adopt_new(self, timeline: Timeline) -> Iterator[Action]:
        """Whatever is duplicated or added is selected, so only the selection is searched."""
        for obj in list(bpy.context.view_layer.objects.selected):
            if obj and obj.session_uid > self._last_uid and (name := self._new_facility(obj)):
                taken = self._others | self._planned | self._sent | timeline.places.keys()
                stem = name.rstrip("0123456789").removesuffix("-")
                id = next(id for id in (f"{stem}-{number}" for number in count(1)) if id not in taken)
                try:
                    self._picture.adopt(self._own_copy(obj), id)
                except InputError as error:
                    remarks.say(str(error), "error")
                    continue
                self._sent.add(id)
                box = self._picture.box_of(id)
                assert box
                yield Action(0, "add", id, **asdict(replace(box, z_m=self._geometry.ground.level(box.x_m, box.y_m))))

    def _new_facility(self, obj: Object) -> str:
        """The name that it comes with; or nothing, if it is no new facility."""
        if STAND_IN in obj:
            return obj[STAND_IN] if self.is_facility(obj[STAND_IN]) and not self._picture.id_of(obj) else ""
        return (obj.craneway.id or obj.name) if obj.craneway.role == "facility" and not obj.hide_viewport else ""

    def _own_copy(self, obj: Object) -> Object:
        """A stand-in goes with its run, so a mesh that the user has modelled is copied and kept."""
        if STAND_IN in obj or obj.craneway.component:
            return obj
        self._picture.scene.collection.objects.link(copy := obj.copy())
        borrow(obj, "hide_viewport", True)
        return copy


def _moved(id: str, box: Box, old: Box | None) -> Action:
    """It gives the place, and of the rest only what has changed."""
    given = {
        name: value for name, value in asdict(box).items() if name in ("x_m", "y_m") or value != getattr(old, name)
    }
    return Action(0, "move", id, **given)
