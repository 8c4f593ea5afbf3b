"""What the user does to the facilities during a run, by whatever tool, noticed by comparing picture and timeline."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from itertools import chain, count

import bpy
from mathutils import Matrix

from bridge.errors import InputError
from bridge.events import Action
from bridge.project import Box
from bridge.timeline import Timeline

from ..library.parts import remove
from ..navigation.geometry import Geometry
from ..picture.borrowing import BORROWED, borrow
from ..picture.stand_ins import StandIns
from ..scene.grounding import is_dragging, keep_on_ground
from ..scene.read import read_box
from ..scene.tags import STAND_IN, Object
from .remarks import remarks

SETTLE_S = 0.35
"""Arrow keys and number fields have no release, so their change counts once it has rested this long."""


class Edits:
    def __init__(self, picture: StandIns, geometry: Geometry) -> None:
        self._picture, self._geometry = picture, geometry
        project = geometry.project
        facilities = {facility.id for facility in project.facilities}
        self._others = {row.id for row in (*project.cranes, *project.modules, *project.dated)} - facilities
        self.dragged: dict[str, Box] = {}
        """The current box of each facility that the user is still dragging."""
        self._sent: dict[str, Matrix | None] = {}
        """The facilities whose edit the model has yet to answer, each with its transform when the edit was sent."""
        self._edited_again: set[str] = set()
        """The facilities that the user changed again before the model answered. The next `look` sends that change."""
        self._deleted: set[str] = set()
        self._adopted: dict[int, str] = {}
        """The id that each new object was given, by its `session_uid`. An undo brings it back as it was before."""
        self._shown: tuple[Timeline, float] | None = None
        self._still_s = 0.0
        self._was_undone = False

    @property
    def in_hand(self) -> set[str]:
        """Return the ids of the facilities that the user is moving, which the picture must leave where they are."""
        return self._edited_again.union(self._sent, self.dragged)

    def is_facility(self, id: str | None) -> bool:
        return id is not None and id not in self._others

    def undone(self) -> None:
        """Note that the user has pressed Undo.

        An undo may move a facility, or put back one that was deleted. It never removes one.
        """
        self._was_undone = True

    def show(self, timeline: Timeline, time_s: float) -> None:
        """Show the run at this time. Any difference from it at the next `look` is taken as the user's edit."""
        self._shown = timeline, time_s
        self._picture.show(timeline, time_s, self.in_hand)

    def look(self, viewing_s: float) -> list[Action]:
        """Return an action, not yet stamped with a time, for each edit that the user has finished."""
        if not self._shown:
            return []
        timeline, time_s = self._shown
        keep_on_ground()
        dragging = is_dragging()
        self._edited_again.clear()
        actions = [] if dragging or not self._may_adopt() else list(self._adopt_new(timeline))
        shown = {id: box for id, box in _standing(timeline, time_s) if self.is_facility(id) and id not in self._sent}
        if self._was_undone:
            actions += self._mend_after_undo(shown)
        changed = {}
        for id, old in shown.items():
            if (box := self._picture.box_of(id)) is None:
                actions.append(Action(0, "remove", id))
                self._deleted.add(id)
            elif box != old and (box := self._on_the_ground(box, old)) != old:
                changed[id] = box
        self._still_s = SETTLE_S if dragging else self._still_s + viewing_s if changed == self.dragged else 0
        self.dragged = changed
        if not dragging and self._still_s >= SETTLE_S:
            actions += (_moved(id, box, shown[id]) for id, box in changed.items())
            self.dragged = {}
        self._sent |= {action.target: self._picture.transform_of(action.target) for action in actions}
        return actions

    def settle(self, action: Action, accepted: bool) -> Action | None:
        """Take the model's answer. After a refusal the picture goes back to what the model has.

        A facility that the user has edited again meanwhile stays where it is, and that edit is sent next. If it is a
        new one that was refused, this returns the action that adds it in its new place.
        """
        if (id := action.target) not in self._sent:
            return None
        if (transform := self._picture.transform_of(id)) != self._sent.pop(id):
            if action.action == "add" and not accepted and (box := self._picture.box_of(id)):
                self._sent[id] = transform
                return self._addition(id, box)
            self._edited_again.add(id)
        elif not accepted and action.action == "remove":
            self._picture.revive(id)
        elif not accepted and action.action == "add":
            remove(filter(None, [self._picture.object(id)]))
        return None

    def forget(self) -> None:
        self._sent.clear()

    def _mend_after_undo(self, shown: Collection[str]) -> Iterator[Action]:
        self._was_undone = not self._deleted.isdisjoint(self._sent)  # such a deletion is undone once it is answered
        for id in shown:
            self._picture.revive(id)
        for id in sorted(self._deleted.difference(shown, self._sent)):
            if (obj := self._picture.object(id)) and not obj.hide_viewport:
                self._deleted.remove(id)
                yield Action(0, "add", id)

    def _on_the_ground(self, box: Box, old: Box) -> Box:
        """Return the box at its old height above the ground, however it was moved: by a typed value, too."""
        level = self._geometry.survey.ground.level
        return replace(box, z_m=round(old.z_m + level(box.x_m, box.y_m) - level(old.x_m, old.y_m), 3))

    def _may_adopt(self) -> bool:
        return bpy.context.mode == "OBJECT" and bpy.context.scene == self._picture.scene

    def _adopt_new(self, timeline: Timeline) -> Iterator[Action]:
        """Yield an action for each new facility.

        Only the selection is searched, because Blender selects whatever is duplicated, added or tagged.
        """
        for obj in list(bpy.context.view_layer.objects.selected):
            if not (obj and (name := self._new_facility(obj))):
                continue
            try:
                box = read_box(obj, self._picture.frame)
            except InputError as error:
                remarks.say(str(error), "error")
                continue
            if (id := self._adopted.get(obj.session_uid, "")) not in timeline.places:
                id = self._adopted[obj.session_uid] = self._free_id(name, timeline)
                self._sent[id] = None  # reserves the id, so that the next new facility gets another
                yield self._addition(id, box)
            self._picture.adopt(self._own_copy(obj), id)

    def _addition(self, id: str, box: Box) -> Action:
        return Action(0, "add", id, **asdict(replace(box, z_m=self._geometry.survey.ground.level(box.x_m, box.y_m))))

    def _new_facility(self, obj: Object) -> str:
        """Return the name that a new facility comes with, or "" if the object is not a new facility."""
        if STAND_IN in obj:
            return obj[STAND_IN] if self.is_facility(obj[STAND_IN]) and not self._picture.id_of(obj) else ""
        return (obj.craneway.id or obj.name) if obj.craneway.role == "facility" and BORROWED not in obj else ""

    def _free_id(self, name: str, timeline: Timeline) -> str:
        """Return `name` if no other thing has it, or else a numbered id such as Trailer-2."""
        taken = self._others | self._sent.keys() | timeline.places.keys()
        stem = name.rstrip("0123456789").removesuffix("-")
        return next(id for id in chain([name], (f"{stem}-{number}" for number in count(2))) if id not in taken)

    def _own_copy(self, obj: Object) -> Object:
        """Return the object to use as a stand-in.

        A mesh that the user modelled is copied, because stand-ins are deleted with their run.
        """
        if STAND_IN in obj or obj.craneway.component:
            return obj
        self._picture.scene.collection.objects.link(copy := obj.copy())
        borrow(obj, "hide_viewport", True)
        borrow(obj, "hide_render", True)
        return copy


def _standing(timeline: Timeline, time_s: float) -> Iterator[tuple[str, Box]]:
    for id, history in timeline.places.items():
        if (state := history.at(time_s)).box and state.stage == "present" and history.times_s[0] <= time_s:
            yield id, state.box


def _moved(id: str, box: Box, old: Box) -> Action:
    """Return the move action for this box. It gives the new position, and any other value that has changed."""
    given = {
        name: value for name, value in asdict(box).items() if name in ("x_m", "y_m") or value != getattr(old, name)
    }
    return Action(0, "move", id, **given)
