"""Which crane could lift which module from which pad, going by the load charts alone."""

import math
from dataclasses import dataclass

from bridge.project import Crane, Module, Pad, Project

from ..weather import gust_ms, permitted_gust_ms
from .chart import Chart, gross_t


@dataclass(frozen=True, eq=False)
class Option:
    """One way to make a lift. Without a chart there is no `boom_m` and no `utilisation_pct`."""

    module: str
    crane: str
    pad: str
    radius_m: float
    gross_t: float
    boom_m: float | None
    utilisation_pct: float | None
    gust_limit_ms: float
    mean_limit_ms: float
    """The same limit as the weather station would measure it."""


class Options:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.charts = {crane.id: Chart.of(project, crane) for crane in project.cranes}
        pads = {pad.id: pad.point for pad in project.pads}
        self._starts = {crane.id: pads[crane.start] for crane in project.cranes}
        self._reach_m = max((chart.rows_m[-1] for chart in self.charts.values() if chart), default=0)

    def of(self, module: Module) -> list[Option]:
        """The cranes that start nearest to it come first, and for each crane the nearest pad."""
        pads = self._pads(module, self._reach_m)
        tried = (self._try(module, crane, pad) for crane in self.cranes(module) for pad in pads if self._charted(crane))
        chartless = [crane for crane in self.cranes(module) if not self._charted(crane)]
        is_wanted = module.pad or len(chartless) == len(self.cranes(module))  # it must not hide what a chart forbids
        unchecked = (self._unchecked(module, crane) for crane in chartless if is_wanted)
        return [option for option in (*tried, *unchecked) if isinstance(option, Option)]

    def ruled_out(self, module: Module) -> list[tuple[str, str, str]]:
        """Crane, pad and reason, for each pad in reach that the chart rules out, or else for the nearest."""
        pads = self._pads(module, self._reach_m) or self._pads(module, math.inf)[:1]
        tried = ((crane, pad) for crane in self.cranes(module) for pad in pads if self._charted(crane))
        results = ((crane.id, pad.id, self._try(module, crane, pad)) for crane, pad in tried)
        return [(crane, pad, result) for crane, pad, result in results if isinstance(result, str)]

    def radii_m(self, module: Module, crane: Crane) -> tuple[float, ...]:
        """The rows of its chart at which the crane may lift the module."""
        chart, settings = self.charts[crane.id], self._project.settings
        needed_t = gross_t(settings, crane, module) * 100 / settings.max_utilisation_pct
        return tuple(r for r in chart.radii_m if (chart.capacity_t(r) or 0) >= needed_t) if chart else ()

    def cranes(self, module: Module) -> list[Crane]:
        cranes = (crane for crane in self._project.cranes if module.crane in ("", crane.id))
        return sorted(cranes, key=lambda crane: math.dist(self._starts[crane.id], (module.box.x_m, module.box.y_m)))

    def _charted(self, crane: Crane) -> bool:
        return self.charts[crane.id] is not None

    def _pads(self, module: Module, within_m: float) -> list[Pad]:
        if module.pad:
            return [pad for pad in self._project.pads if pad.id == module.pad]
        x_m, y_m = module.box.x_m, module.box.y_m
        near = [pad for pad in self._project.pads if math.hypot(pad.x_m - x_m, pad.y_m - y_m) <= within_m]
        return sorted(near, key=lambda pad: _radii_m(module, pad)[0])

    def _unchecked(self, module: Module, crane: Crane) -> Option:
        """From the named pad, or else from the nearest that the module does not land on."""
        pads = self._pads(module, math.inf)
        clear_m = crane.swing_radius_m + min(module.box.length_m, module.box.width_m) / 2
        pad = next((pad for pad in pads if _radii_m(module, pad)[0] >= clear_m), pads[-1])
        return self._option(module, crane, pad, max(_radii_m(module, pad)), None)

    def _try(self, module: Module, crane: Crane, pad: Pad) -> Option | str:
        chart, settings = self.charts[crane.id], self._project.settings
        assert chart
        radii_m = _radii_m(module, pad)
        capacity_t, governing_m = min((chart.capacity_t(radius_m) or 0, -radius_m) for radius_m in radii_m)
        if not capacity_t:
            return f"{-governing_m:.0f} m is off the chart"
        utilisation_pct = 100 * gross_t(settings, crane, module) / capacity_t
        if utilisation_pct > settings.max_utilisation_pct + 1e-9:
            cap = f", over the cap of {settings.max_utilisation_pct:g}%" if utilisation_pct <= 100 else ""
            return f"{math.ceil(utilisation_pct - 1e-9)}% of chart at {-governing_m:.0f} m{cap}"
        return self._option(module, crane, pad, -governing_m, round(utilisation_pct, 1))

    def _option(self, module: Module, crane: Crane, pad: Pad, radius_m: float, used_pct: float | None) -> Option:
        chart, load_t = self.charts[crane.id], gross_t(self._project.settings, crane, module)
        boom_m = chart.boom_m if chart else None
        run_m = min(_radii_m(module, pad)) - crane.boom_foot_m
        tip_m = crane.boom_foot_height_m + math.sqrt(max(boom_m**2 - run_m**2, 0)) if boom_m else crane.height_m
        limit_ms = permitted_gust_ms(crane, module, load_t)
        figures = round(radius_m, 2), round(load_t, 3), boom_m, used_pct, round(limit_ms, 2)
        return Option(module.id, crane.id, pad.id, *figures, limit_ms / gust_ms(1, tip_m))


def _radii_m(module: Module, pad: Pad) -> list[float]:
    """At the set point, and at the pick point if there is one."""
    points = filter(None, ((module.box.x_m, module.box.y_m), pad.pick_point))
    return [round(math.dist(pad.point, point), 3) for point in points]
