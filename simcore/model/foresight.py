"""The look-ahead: whom would this module cut off?

Each crane has a home, which is its exit or else its start pad. With each way that it finds, the site names the
modules that would close it, so a way is asked about again only when one of those is next.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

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
        self._kept: dict[str, tuple[Option, Ids]] = {}
        """For a module at risk, the option that it was last seen to keep, and the threats to its way from home."""
        self._peers: dict[str, str] = {}
        """For a crane, an earlier one of its bulk whose home it always reaches. One answer does for both."""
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
        for module in self._at_risk if all_home else works.to_come.values():
            known = self._kept.get(module.id) if all_home else None
            if module.stands or module.id in after or (known and self._is_kept(known, after)):
                continue
            if harm := self._harm_to(module, starts, before, after):
                return harm
        return None

    def reaches(self, crane: str, start: Spot, pad: str, modules: Ids = frozenset(), facilities: bool = True) -> bool:
        """Whether it ever could, with those modules set as well. See `Reach`."""
        return self._threats(crane, start, pad, modules, facilities) is not None

    def _threats(self, crane: str, start: Spot, pad: str, modules: Ids, facilities: bool = True) -> Ids | None:
        """What would close one way that is open; None if there is no way."""
        self._refresh()
        if home(self._works.cranes[crane]) in (start, pad):
            away = pad if start == home(self._works.cranes[crane]) else start  # a way is as good backwards
            crane = self._peers.get(crane, crane)
            start, pad = away, home(self._works.cranes[crane])
        key, to_come = (crane, start, pad, facilities), self._works.to_come
        for threats in self._ways.get(key, ()):
            if self._are_absent(threats, modules):
                return threats
        if any(all(id not in to_come or id in modules for id in closed) for closed in self._dead_ends.get(key, ())):
            return None
        way = self._works.ask(Reach(crane, self.pose_at(start), pad, tuple(sorted(modules)), facilities))
        if not way.open:
            self._dead_ends.setdefault(key, []).append(modules)
            return None
        self._ways.setdefault(key, []).append(frozenset(way.threats))
        return self._ways[key][-1]

    def _are_absent(self, threats: Ids, modules: Ids) -> bool:
        return threats.isdisjoint(modules) and self._works.to_come.keys() >= threats

    def pose_at(self, start: Spot) -> Pose:
        return self.pose(start) if isinstance(start, str) else start

    def _harm_to(self, module: ModuleEntity, starts: dict[str, Spot], before: Ids, after: Ids) -> Harm | None:
        """A module is lifted after its predecessors, and a crane with an exit must get out again once it is set."""
        earlier = self._works.predecessors(module)
        cranes = self._works.cranes
        options = [option for option in module.options if option.crane in starts and not self._is_hopeless(option)]
        stage = earlier | {module.id} if all(cranes[option.crane].row.exit for option in options) else earlier
        for option in options:
            if (threats := self._threats(option.crane, starts[option.crane], option.pad, after | stage)) is not None:
                if starts[option.crane] == home(cranes[option.crane]):
                    self._kept[module.id] = option, threats
                return None
        lost = self._lost(
            [(option.crane, starts[option.crane], option.pad) for option in options], before | stage, after | stage
        )
        return Harm(*lost, after | stage, module.id) if lost else None

    def _is_kept(self, known: tuple[Option, Ids], modules: Ids) -> bool:
        option, threats = known
        is_usable = option not in self._works.unclear and not self._works.cranes[option.crane].departed
        return is_usable and self._are_absent(threats, modules)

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
        if self._version != self._works.lasting_version:
            self._version = self._works.lasting_version
            self._ways.clear()
            self._kept.clear()
            self._find_peers()
            self._dead_ends.clear()
            self._at_risk = [module for module in self._works.to_come.values() if not all(self._safe(module))]

    def _find_peers(self) -> None:
        self._peers.clear()
        for first, crane in combinations(self._works.cranes.values(), 2):
            are_alike = first.row.bulk == crane.row.bulk and self._peers.keys().isdisjoint((first.id, crane.id))
            if are_alike and self._threats(first.id, home(crane), home(first), frozenset()) == frozenset():
                self._peers[crane.id] = first.id

    def _safe(self, module: ModuleEntity) -> Iterator[bool]:
        """For each of its pads, whether its first crane gets there from home whatever is set."""
        for pad in dict.fromkeys(option.pad for option in module.options):
            crane = next(option.crane for option in module.options if option.pad == pad)
            yield self._threats(crane, pad, home(self._works.cranes[crane]), frozenset()) == frozenset()


def home(crane: CraneEntity) -> str:
    return crane.row.exit or crane.row.start


def spot(crane: CraneEntity) -> Spot:
    return crane.pad or crane.last_pose
