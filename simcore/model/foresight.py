"""The look-ahead: whom would this module cut off?

Each crane has a home, which is its exit or else its start pad. With each way that it finds, the site names the
modules that would close it, so a way is asked about again only when one of those is next.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bridge.events import Pose
from bridge.questions import Reach

from .entities import CraneEntity, ModuleEntity
from .options import Option
from .works import Works

Ids = frozenset[str]
Spot = str | Pose
"""A pad, or a place on open ground."""
Journey = tuple[str, Spot, str]
"""A crane, where it starts, and the pad that it goes to."""


@dataclass(frozen=True)
class Harm:
    """With `modules` set, the crane could not get from `start` to `pad`, which it needs for `module` or to leave."""

    crane: str
    start: Spot
    pad: str
    modules: Ids
    module: str = ""


class Foresight:
    def __init__(self, works: Works) -> None:
        self._works = works
        self._version = -1
        self._ways: dict[tuple[str, Spot, str, bool], list[Ids]] = {}
        """For each way found, the modules that would close it."""
        self._dead_ends: dict[tuple[str, Spot, str, bool], list[Ids]] = {}
        """Sets of modules with which there is none."""
        self._at_risk: list[ModuleEntity] = []
        self.pose = cache(works.pose_on)

    def harm(self, option: Option) -> Harm | None:
        """The first thing that this lift would make impossible, if the lifts already given out are made too."""
        works = self._works
        if works.modules[option.module].forced:
            return None
        self._refresh()
        before = frozenset(id for id in works.claimed() if id in works.to_come) - {option.module}
        after = before | {option.module}
        cranes = [crane for crane in works.cranes.values() if not crane.departed]
        spots = {crane.id: crane.job.pad if crane.job else spot(crane) for crane in cranes} | {option.crane: option.pad}
        for crane in cranes:
            journeys = [(spot(crane), crane.job.pad)] if crane.job and crane.id != option.crane else []
            for start, pad in journeys + [(spots[crane.id], crane.row.exit)] * bool(crane.row.exit):
                if self._lost([(crane.id, start, pad)], before, after):
                    return Harm(crane.id, start, pad, after)
        starts = {crane.id: self._start(crane, spots[crane.id], after) for crane in cranes}
        all_home = all(starts[crane.id] == home(crane) for crane in cranes)
        threatened = self._at_risk if all_home else works.to_come.values()
        needs = (module for module in threatened if not module.stands and module.id not in after)
        return next(filter(None, (self._harm_to(module, spots, starts, before, after) for module in needs)), None)

    def reaches(self, crane: str, start: Spot, pad: str, modules: Ids = frozenset(), facilities: bool = True) -> bool:
        """Whether it ever could, with those modules set as well. See `Reach`."""
        self._refresh()
        if start == home(self._works.cranes[crane]) and pad != start:
            start, pad = pad, start  # a way from pad to pad is as good backwards
        key, to_come = (crane, start, pad, facilities), self._works.to_come
        if any(all(id in to_come and id not in modules for id in threats) for threats in self._ways.get(key, ())):
            return True
        if any(all(id not in to_come or id in modules for id in closed) for closed in self._dead_ends.get(key, ())):
            return False
        way = self._works.ask(Reach(crane, self.pose_at(start), pad, tuple(sorted(modules)), facilities))
        if way.open:
            self._ways.setdefault(key, []).append(frozenset(way.threats))
        else:
            self._dead_ends.setdefault(key, []).append(modules)
        return way.open

    def pose_at(self, start: Spot) -> Pose:
        return self.pose(start) if isinstance(start, str) else start

    def _harm_to(
        self, module: ModuleEntity, spots: dict[str, Spot], starts: dict[str, Spot], before: Ids, after: Ids
    ) -> Harm | None:
        """A module is lifted after its predecessors, and a crane with an exit must get out again once it is set."""
        earlier = self._works.predecessors(module)
        cranes = self._works.cranes
        options = [option for option in module.options if option.crane in spots and not self._is_hopeless(option)]
        stage = earlier | {module.id} if all(cranes[option.crane].row.exit for option in options) else earlier
        if any(self.reaches(option.crane, starts[option.crane], option.pad, after | stage) for option in options):
            return None
        lost = self._lost([(o.crane, spots[o.crane], o.pad) for o in options], before | stage, after | stage)
        return Harm(*lost, after | stage, module.id) if lost else None

    def _is_hopeless(self, option: Option) -> bool:
        """Whether something permanent obstructs the lift, so that a way to its pad is worth nothing."""
        works = self._works
        cause = works.unclear.get(option)
        return bool(cause and not any(id in works.facilities or id in works.leaving for id in cause.blockers))

    def _lost(self, journeys: list[Journey], before: Ids, after: Ids) -> Journey | None:
        """One that was open, if none stays open. What a facility closes for now must not be closed for good."""
        for facilities in (True, False):
            if any(self.reaches(*journey, after, facilities) for journey in journeys):
                return None
            if lost := next((journey for journey in journeys if self.reaches(*journey, before, facilities)), None):
                return lost
        return None

    def _start(self, crane: CraneEntity, at: Spot, modules: Ids) -> Spot:
        """Home stands for every place that is joined to it."""
        return home(crane) if self.reaches(crane.id, at, home(crane), modules) else at

    def _refresh(self) -> None:
        if self._version != self._works.layout_version:
            self._version = self._works.layout_version
            self._ways.clear()
            self._dead_ends.clear()
            self._at_risk = [module for module in self._works.to_come.values() if not all(self._safe(module))]

    def _safe(self, module: ModuleEntity) -> Iterator[bool]:
        """For each of its pads, whether a crane gets there from home whatever is set."""
        for pad in dict.fromkeys(option.pad for option in module.options):
            cranes = (self._works.cranes[option.crane] for option in module.options if option.pad == pad)
            yield any(self._always_reaches(crane, pad) for crane in cranes)

    def _always_reaches(self, crane: CraneEntity, pad: str) -> bool:
        self.reaches(crane.id, pad, home(crane))
        return frozenset() in self._ways.get((crane.id, pad, home(crane), True), ())


def home(crane: CraneEntity) -> str:
    return crane.row.exit or crane.row.start


def spot(crane: CraneEntity) -> Spot:
    return crane.pad or crane.last_pose
