"""Who lifts what next. Modules are taken in order of preference, each by the crane that can start on it soonest."""

import math
from collections.abc import Iterator

from bridge.events import Activity
from bridge.questions import Distance

from .chance import typical_s
from .entities import CraneEntity, ModuleEntity
from .foresight import Foresight, Harm
from .lifting import check
from .options import Option
from .ways import home
from .works import Works

NEARBY_S = 1800
"""A crane does not drive further than this while it has a lift to make that is nearer, unless the user says so."""


class Dispatcher:
    def __init__(self, works: Works, foresight: Foresight) -> None:
        self._works, self._foresight = works, foresight
        self._crowds: dict[str, tuple[str, ...]] = {}
        """For each crane with a lift to make, the pads that are in its way."""
        self._own = {id: [m for m in works.to_come.values() if id in m.cranes][::-1] for id in works.cranes}
        """What each crane could lift, the first module last. Those that stand are dropped as they are met."""
        self._layout = (-1, -1)
        self._cleared: dict[Option, tuple[str, ...]] = {}
        """The lifts found clear on that layout, each with the pads in its way. They are checked again at hook-on."""
        self.passed_over: dict[str, ModuleEntity] = {}
        """Ready modules for which the free cranes had no clear lift, or no route, in the last round."""
        self.held_back: dict[str, tuple[Option, Harm]] = {}
        """Those that would have cut a crane off."""

    def give_out(self) -> None:
        works = self._works
        free = {id: crane for id, crane in works.cranes.items() if crane.is_free}
        self.passed_over, self.held_back = {}, {}
        if self._layout != (layout := (works.layout_version, len(works.to_come))):
            self._layout, self._cleared = layout, {}
        ready = self._ready(free)
        for within_s in (NEARBY_S, math.inf):
            backlog_s = dict.fromkeys(works.cranes, 0)
            for module in list(ready):
                if module.cranes.isdisjoint(free):
                    continue
                option = self._choose(module, free, backlog_s, math.inf if module.rank < 0 else within_s)
                if option and option.crane in free:
                    works.give(free.pop(option.crane), option.pad, "lift", option)
                    ready.remove(module)
                elif option:
                    backlog_s[option.crane] += self._lift_s(module)
        for crane in free.values():
            if crane.is_free:
                self._stand_by(crane)

    def is_ready(self, module: ModuleEntity) -> bool:
        modules, state = self._works.modules, module.state
        delivered = state.stage == "delivered" and not state.held
        return delivered and all(modules[id].state.stage == "set" for id in module.row.after)

    def is_open(self, option: Option) -> bool:
        """Whether the lift is clear and the crane has a route to it, whatever the other cranes are doing."""
        return (
            self._clear(option) is not None
            and self._distance_m(self._works.cranes[option.crane], option.pad) < math.inf
        )

    def _ready(self, free: dict[str, CraneEntity]) -> list[ModuleEntity]:
        works, claimed = self._works, self._works.claimed()
        unclaimed = (module for id, module in works.to_come.items() if id not in claimed) if free else ()
        return sorted(filter(self.is_ready, unclaimed), key=lambda module: module.rank)

    def _contenders(
        self, module: ModuleEntity, free: dict[str, CraneEntity], backlog_s: dict[str, int], within_s: float
    ) -> Iterator[tuple[float, int, bool]]:
        """For each option that might do: the least delay, its index, and whether that delay is exact."""
        works = self._works
        for index, option in enumerate(module.options):
            crane = works.cranes[option.crane]
            if option.crane in free:
                straight_m = math.dist(crane.state.pose.point, works.pads[option.pad].point)
                if straight_m / crane.row.speed_kmh * 3.6 <= within_s and self._is_unused(option.pad):
                    yield self._delay_s(crane, option, straight_m), index, False
            elif crane.job and crane.job.option and crane.job.pad == option.pad and option not in works.unclear:
                yield self._remaining_s(crane) + backlog_s[crane.id], index, True

    def _is_unused(self, pad: str) -> bool:
        jobs = ((crane, crane.job) for crane in self._works.cranes.values() if crane.job)
        return not any(job.pad == pad or (job.option and pad in self._crowds[crane.id]) for crane, job in jobs)

    def _choose(
        self, module: ModuleEntity, free: dict[str, CraneEntity], backlog_s: dict[str, int], within_s: float
    ) -> Option | None:
        """It may be a busy crane's option, if that crane is on the right pad and would be sooner even so."""
        works, queue = self._works, list(self._contenders(module, free, backlog_s, within_s))
        lifting = {crane.job.pad for crane in works.claimed().values() if crane.job}
        is_suspect = bool(queue)
        # A straight line is never longer than the route, so only an option that comes first is routed.
        while queue:
            queue.sort(reverse=True)
            _, index, routed = queue.pop()
            option, crane = module.options[index], works.cranes[module.options[index].crane]
            if option.crane not in free:
                return option
            if (crowds := self._clear(option)) is None:
                continue
            if not (lifting.isdisjoint(crowds) and self._is_safe(option)):
                is_suspect = False
            elif routed:
                self._crowds[crane.id] = crowds
                self.held_back.pop(module.id, None)
                return option
            elif (distance_m := self._distance_m(crane, option.pad)) < math.inf:
                queue.append((self._delay_s(crane, option, distance_m), index, True))
        if is_suspect:
            self.passed_over[module.id] = module
        return None

    def _clear(self, option: Option) -> tuple[str, ...] | None:
        """The pads that are in the lift's way; or None if the lift is not clear."""
        works = self._works
        if option in works.unclear or works.cranes[option.crane].departed:
            return None
        if option not in self._cleared:
            set_up_s = typical_s(works.cranes[option.crane].row.set_up_h)
            clear = check(works, option, works.now + set_up_s + self._lift_s(works.modules[option.module]))
            if not clear.path:
                return None
            self._cleared[option] = clear.crowds
        return self._cleared[option]

    def _is_safe(self, option: Option) -> bool:
        harm = self._foresight.harm(option)
        if harm:
            self.held_back.setdefault(option.module, (option, harm))
            self._works.modules[option.module].put_off = True
            if harm.crane != option.crane:
                self._send_out(self._works.cranes[harm.crane], harm)
        return not harm

    def _send_out(self, crane: CraneEntity, harm: Harm) -> None:
        """A free crane that would be shut in goes to the nearest pad where it would not be."""
        works, reaches = self._works, self._foresight.ways.reaches
        if not crane.is_free or reaches(crane.id, harm.start, home(crane), harm.modules):
            return
        used = {pad for other in works.cranes.values() for pad in (other.pad, other.job and other.job.pad)}
        used.update(option.pad for id in harm.modules for option in works.modules[id].options)
        pads = sorted(works.pads.values(), key=lambda pad: math.dist(pad.point, crane.state.pose.point))
        for pad in (pad.id for pad in pads if pad.id not in used):
            if reaches(crane.id, pad, home(crane), harm.modules) and self._distance_m(crane, pad) < math.inf:
                works.give(crane, pad, "sent")
                return

    def _distance_m(self, crane: CraneEntity, pad: str) -> float:
        works = self._works
        if (crane.id, pad) in works.barred:
            return math.inf
        metres = 0 if crane.pad == pad else works.ask(Distance(crane.id, crane.last_pose, pad)).metres
        if metres is None:
            works.barred[crane.id, pad] = None
        return math.inf if metres is None else metres

    def _delay_s(self, crane: CraneEntity, option: Option, distance_m: float) -> float:
        """The usual time until it could hook on."""
        rigging = self._works.modules[option.module].row.rigging
        set_up_s = 0 if crane.set_up and crane.pad == option.pad else typical_s(crane.row.set_up_h)
        must_change = rigging and crane.rigging not in ("", rigging)
        change_s = typical_s(self._works.project.settings.rigging_change_h) if must_change else 0
        return distance_m / crane.row.speed_kmh * 3.6 + set_up_s + change_s

    def _remaining_s(self, crane: CraneEntity) -> float:
        """The usual time until it has made the lift that it has."""
        works = self._works
        assert crane.job and crane.job.option
        if crane.is_lifting and crane.busy_until_s is not None:
            return crane.busy_until_s - works.now
        straight_m = math.dist(crane.state.pose.point, works.pads[crane.job.pad].point)
        return self._delay_s(crane, crane.job.option, straight_m) + self._lift_s(works.modules[crane.job.option.module])

    def _lift_s(self, module: ModuleEntity) -> int:
        return typical_s(module.row.lift_h or self._works.project.settings.lift_h)

    def _stand_by(self, crane: CraneEntity) -> None:
        """Sends it to its exit if nothing is left that it could lift, or else says what it waits for."""
        works, own = self._works, self._own[crane.id]
        while own and own[-1].stands:
            own.pop()
        if own or not crane.row.exit:
            crane.does(*self._waiting_for(crane))
        elif self._distance_m(crane, crane.row.exit) < math.inf:
            works.give(crane, crane.row.exit, "exit")
        else:
            crane.does("waiting for way", f"no route to its exit, {crane.row.exit}")

    def _waiting_for(self, crane: CraneEntity) -> tuple[Activity, str]:
        """It goes by the first module that the crane could lift and that no other has taken."""
        works, claimed = self._works, self._works.claimed()
        module = next(
            (module for module in reversed(self._own[crane.id]) if not (module.stands or module.id in claimed)), None
        )
        if module is None:
            return "idle", ""
        if module.state.held:
            return "idle", f"{module.id} is held"
        if module.state.stage == "awaited":
            return "waiting for delivery", module.id
        if earlier := [id for id in module.row.after if works.modules[id].state.stage != "set"]:
            return "waiting for predecessor", f"{module.id} comes after {earlier[0]}"
        if module.id in self.held_back:
            return "waiting for predecessor", f"{module.id} would cut {self.held_back[module.id][1].crane} off"
        own = (option for option in module.options if option.crane == crane.id)
        if all(option in works.unclear or (crane.id, option.pad) in works.barred for option in own):
            return "waiting for way", f"no clear way to lift {module.id}"
        if module.cranes == {crane.id}:
            return "waiting for way", f"another crane has the ground that {module.id} needs"
        return "idle", f"another crane is better placed for {module.id}"
