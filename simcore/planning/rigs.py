"""The cranes on offer, each with every boom that it could have."""

from dataclasses import dataclass, replace
from functools import cached_property

from bridge.project import Crane, Module, Pad, Project
from bridge.questions import Range
from bridge.shown_units import Units

from ..rules.options import Option, Options
from .request import to_come


@dataclass(frozen=True)
class CraneWithBoom:
    """One crane with one boom. Rigs of one `kind` can make the same lifts, so they share their pads and facts."""

    crane: Crane

    @cached_property
    def kind(self) -> tuple[object, ...]:
        crane = self.crane
        return crane.envelope, crane.configuration(crane.boom_m), crane.chart, crane.hook_block_t, crane.wind_limit_ms

    def name(self, units: Units) -> str:
        boom = f"{round(self.crane.boom_m / units.length.size, 1):g} {units.length}"
        return f"{self.crane.id} ({boom})" if self.crane.boom_m else self.crane.id

    def may_lift(self, project: Project, module: Module) -> bool:
        """Tell whether the user's choices allow it. A crane with no chart gets no lift that a chart could check."""
        if module.crane:
            return module.crane == self.crane.id
        return bool(self.crane.chart or module.pad or not any(crane.chart for crane in project.cranes))

    def rules(self, project: Project, pads: tuple[Pad, ...]) -> Options:
        """Return the load chart rules for this rig alone, on these pads."""
        return Options(replace(project, cranes=(self.crane,), pads=pads))

    def options(self, project: Project, pads: tuple[Pad, ...]) -> list[Option]:
        """Return the lifts that the chart allows a rig of this kind from these pads."""
        rules, known = self.rules(project, pads), {pad.id for pad in pads}
        modules = (replace(module, crane="") for module in to_come(project) if not module.pad or module.pad in known)
        return [option for module in modules for option in rules.of(module)] if pads else []

    def ranges_m(self, project: Project) -> dict[str, Range]:
        """Return the radii at which the chart allows each module whose pad is open, for those that it allows at all."""
        rules = self.rules(project, project.pads)
        found = ((module.id, rules.ranges_m(module, self.crane)) for module in to_come(project) if not module.pad)
        return {id: max(ranges_m, key=lambda each: each[1] - each[0]) for id, ranges_m in found if ranges_m}


def rigs_of(project: Project) -> list[CraneWithBoom]:
    """A crane whose boom is not stated may have any that its chart has."""
    rigs = []
    for crane in project.cranes:
        booms_m = sorted({cell.boom_m for cell in project.charts if cell.chart == crane.chart})
        is_open = not crane.boom_m and len(booms_m) > 1
        rigs += (
            [CraneWithBoom(replace(crane, boom_m=boom_m)) for boom_m in booms_m] if is_open else [CraneWithBoom(crane)]
        )
    return rigs
