"""The look-ahead: whom would this module cut off?"""

from dataclasses import dataclass

from .entities import CraneEntity, ModuleEntity
from .options import Option
from .ways import Ids, Spot, Ways, home, spot
from .works import Works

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
        self._ways: Ways | None = None
        self._at_risk: list[ModuleEntity] = []
        """The modules with a pad that some module could cut off. While all cranes can get home, no other can suffer."""
        self._kept: dict[str, tuple[Option, Ids]] = {}
        """For a module at risk, the option that it was last seen to keep, and the threats to its way from home."""

    @property
    def ways(self) -> Ways:
        if not self._ways or self._ways.version != self._works.lasting_version:
            self._ways, self._kept = Ways(self._works), {}
            self._at_risk = [module for module in self._works.to_come.values() if self._is_at_risk(module, self._ways)]
        return self._ways

    def harm(self, option: Option) -> Harm | None:
        """The first thing that this lift would make impossible, if the lifts already given out are made too."""
        works = self._works
        if works.modules[option.module].forced:
            return None
        before = frozenset(id for id in works.claimed() if id in works.to_come) - {option.module}
        after = before | {option.module}
        cranes = [crane for crane in works.cranes.values() if not crane.departed]
        spots = {crane.id: crane.job.pad if crane.job else spot(crane) for crane in cranes} | {option.crane: option.pad}
        journeys: list[Journey] = [(c.id, spot(c), c.job.pad) for c in cranes if c.job and c.id != option.crane]
        journeys += [(crane.id, spots[crane.id], crane.row.exit) for crane in cranes if crane.row.exit]
        for journey in journeys:
            if self._lost([journey], before, after):
                return Harm(*journey, after)
        starts = {crane.id: self._start(crane, spots[crane.id], after) for crane in cranes}
        all_home = all(starts[crane.id] == home(crane) for crane in cranes)
        for module in self._at_risk if all_home else works.to_come.values():
            is_spared = module.stands or module.id in after or (all_home and self._still_keeps(module, after))
            if not is_spared and (harm := self._harm_to(module, starts, before, after)):
                return harm
        return None

    def _harm_to(self, module: ModuleEntity, starts: dict[str, Spot], before: Ids, after: Ids) -> Harm | None:
        """A module is lifted after its predecessors, and a crane with an exit must get out again once it is set."""
        cranes, stage = self._works.cranes, self._works.predecessors(module)
        options = [option for option in module.options if option.crane in starts and not self._is_hopeless(option)]
        if all(cranes[option.crane].row.exit for option in options):
            stage |= {module.id}
        journeys = [(option.crane, starts[option.crane], option.pad) for option in options]
        for option, journey in zip(options, journeys, strict=True):
            if (threats := self.ways.threats(*journey, after | stage)) is not None:
                if starts[option.crane] == home(cranes[option.crane]):
                    self._kept[module.id] = option, threats
                return None
        lost = self._lost(journeys, before | stage, after | stage)
        return Harm(*lost, after | stage, module.id) if lost else None

    def _lost(self, journeys: list[Journey], before: Ids, after: Ids) -> Journey | None:
        """One that was open, if none stays open. What a facility closes for now must not be closed for good."""
        reaches = self.ways.reaches
        for facilities in (True, False):
            if any(reaches(*journey, after, facilities) for journey in journeys):
                return None
            if lost := next((journey for journey in journeys if reaches(*journey, before, facilities)), None):
                return lost
        return None

    def _start(self, crane: CraneEntity, at: Spot, modules: Ids) -> Spot:
        """Home stands for every place that is joined to it."""
        return home(crane) if self.ways.reaches(crane.id, at, home(crane), modules) else at

    def _still_keeps(self, module: ModuleEntity, modules: Ids) -> bool:
        if module.id not in self._kept:
            return False
        option, threats = self._kept[module.id]
        is_usable = option not in self._works.unclear and not self._works.cranes[option.crane].departed
        return is_usable and self.ways.are_absent(threats, modules)

    def _is_hopeless(self, option: Option) -> bool:
        """Whether something permanent obstructs the lift, so that a way to its pad is worth nothing."""
        works = self._works
        cause = works.unclear.get(option)
        return bool(cause and not any(id in works.facilities or id in works.leaving for id in cause.blockers))

    def _is_at_risk(self, module: ModuleEntity, ways: Ways) -> bool:
        first_cranes = {option.pad: option.crane for option in reversed(module.options)}
        return not all(ways.is_always_open(self._works.cranes[crane], pad) for pad, crane in first_cranes.items())
