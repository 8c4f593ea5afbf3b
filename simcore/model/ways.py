"""Where cranes could ever get to, as far as the site has been asked.

Each crane has a home, which is its exit or else its start pad. With each way that it finds, the site names the
modules that would close it, so a way is asked about again only when one of those is next.
"""

from functools import cache
from itertools import combinations

from bridge.events import Pose
from bridge.questions import Reach

from .entities import CraneEntity
from .works import Works

Ids = frozenset[str]
Spot = str | Pose
"""A pad, or a place on open ground."""


def home(crane: CraneEntity) -> str:
    return crane.row.exit or crane.row.start


def spot(crane: CraneEntity) -> Spot:
    return crane.pad or crane.last_pose


class Ways:
    """It holds until something that has no leaving date appears, moves or goes."""

    def __init__(self, works: Works) -> None:
        self._works, self.version = works, works.lasting_version
        self._pose_on = cache(works.pose_on)
        self._found: dict[tuple[str, Spot, str, bool], list[Ids]] = {}
        """For each way found, the modules that would close it."""
        self._dead_ends: dict[tuple[str, Spot, str, bool], list[Ids]] = {}
        """Sets of modules with which there is none."""
        self._peers: dict[str, str] = {}
        """For a crane, an earlier one of its bulk whose home it always reaches. One answer does for both."""
        for first, crane in combinations(works.cranes.values(), 2):
            are_alike = first.row.bulk == crane.row.bulk and self._peers.keys().isdisjoint((first.id, crane.id))
            if are_alike and self.is_always_open(first, home(crane)):
                self._peers[crane.id] = first.id

    def reaches(self, crane: str, start: Spot, pad: str, modules: Ids = frozenset(), facilities: bool = True) -> bool:
        """Whether it ever could, with those modules set as well. See `Reach`."""
        return self.threats(crane, start, pad, modules, facilities) is not None

    def is_always_open(self, crane: CraneEntity, pad: str) -> bool:
        """Whether it gets between the pad and its home, whatever is set."""
        return self.threats(crane.id, pad, home(crane), frozenset()) == frozenset()

    def threats(self, crane: str, start: Spot, pad: str, modules: Ids, facilities: bool = True) -> Ids | None:
        """What would close one way that is open; None if there is no way."""
        cranes, to_come = self._works.cranes, self._works.to_come
        if home(cranes[crane]) in (start, pad):
            start = pad if start == home(cranes[crane]) else start  # a way is as good backwards
            crane = self._peers.get(crane, crane)
            pad = home(cranes[crane])
        key = crane, start, pad, facilities
        for threats in self._found.get(key, ()):
            if self.are_absent(threats, modules):
                return threats
        if any(all(id not in to_come or id in modules for id in closed) for closed in self._dead_ends.get(key, ())):
            return None
        way = self._works.ask(Reach(crane, self.pose_at(start), pad, tuple(sorted(modules)), facilities))
        if not way.open:
            self._dead_ends.setdefault(key, []).append(modules)
            return None
        self._found.setdefault(key, []).append(frozenset(way.threats))
        return self._found[key][-1]

    def are_absent(self, threats: Ids, modules: Ids) -> bool:
        """Whether none of them stands, or is among those modules."""
        return threats.isdisjoint(modules) and self._works.to_come.keys() >= threats

    def pose_at(self, start: Spot) -> Pose:
        return self._pose_on(start) if isinstance(start, str) else start
