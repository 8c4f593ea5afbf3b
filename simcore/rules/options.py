"""Which crane could lift which module from which pad, going by the load charts alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bridge.kinematics import boom_tip_m
from bridge.project import Crane, Module, Pad, Project
from bridge.questions import Range

from ..weather import gust_ms, permitted_gust_ms
from .chart import Chart, gross_t

_SAME_RADIUS_M = 1e-6


@dataclass(frozen=True, eq=False)
class Option:
    """One way to make a lift. The load may be taken anywhere in `range_m`.

    There is no `boom_m` and no `range_m` if the crane has neither a chart nor a stated boom.
    """

    module: str
    crane: str
    pad: str
    boom_m: float | None
    range_m: Range | None


@dataclass(frozen=True)
class Rating:
    """The figures of a lift along one path. Without a chart there is no `utilisation_pct`."""

    radius_m: float
    gross_t: float
    utilisation_pct: float | None
    gust_limit_ms: float
    mean_limit_ms: float
    """The same limit as the weather station would measure it."""


class Options:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.charts = {crane.id: Chart.of(project, crane) for crane in project.cranes}
        pads = {pad.id: pad.point for pad in project.pads}
        self._starts = {crane.id: pads.get(crane.start, (0, 0)) for crane in project.cranes}
        self._reach_m = max((chart.rows_m[-1] for chart in self.charts.values() if chart), default=0)

    def of(self, module: Module) -> list[Option]:
        """The cranes that start nearest to it come first, and for each crane the nearest pad."""
        pads, cranes = self._pads(module, self._reach_m), self.cranes(module)
        tried = (self._try(module, crane, pad) for crane in cranes if self.charts[crane.id] for pad in pads)
        chartless = [crane for crane in cranes if not self.charts[crane.id]]
        is_wanted = module.pad or len(chartless) == len(cranes)  # it must not hide what a chart forbids
        unchecked = (option for crane in chartless if is_wanted for option in self._unchecked(module, crane))
        return [option for option in (*tried, *unchecked) if isinstance(option, Option)]

    def ruled_out(self, module: Module) -> list[tuple[str, str, str]]:
        """Return crane, pad and reason for each pad in reach that the chart rules out, or else for the nearest."""
        pads = self._pads(module, self._reach_m) or self._pads(module, math.inf)[:1]
        tried = ((crane, pad) for crane in self.cranes(module) for pad in pads if self.charts[crane.id])
        results = ((crane.id, pad.id, self._try(module, crane, pad)) for crane, pad in tried)
        return [(crane, pad, result) for crane, pad, result in results if isinstance(result, str)]

    def ranges_m(self, module: Module, crane: Crane) -> list[Range]:
        """Return each unbroken stretch of radii in which the crane's chart allows the module."""
        chart, settings = self.charts[crane.id], self._project.settings
        needed_t = gross_t(settings, crane, module) * 100 / (settings.max_utilisation_pct + 1e-9)
        ranges_m: list[Range] = []
        was_allowed = False
        for radius_m in chart.rows_m if chart else ():
            is_allowed = bool(chart and (capacity_t := chart.capacity_t(radius_m)) and capacity_t >= needed_t)
            if is_allowed:
                ranges_m.append((ranges_m.pop()[0] if was_allowed else radius_m, radius_m))
            was_allowed = is_allowed
        return ranges_m

    def cranes(self, module: Module) -> list[Crane]:
        cranes = (crane for crane in self._project.cranes if module.crane in ("", crane.id))
        return sorted(cranes, key=lambda crane: math.dist(self._starts[crane.id], (module.box.x_m, module.box.y_m)))

    def rate(self, module: Module, crane: Crane, boom_m: float | None, radii_m: Sequence[float]) -> Rating:
        """Return the figures for a lift whose load goes to these radii, and through all between them."""
        chart, load_t = self.charts[crane.id], gross_t(self._project.settings, crane, module)
        capacity_t, radius_m = _least_capacity(chart, radii_m) if chart else (0, max(radii_m))
        used_pct = round(100 * load_t / capacity_t, 1) if capacity_t else None
        tip_m = boom_tip_m(crane.configuration(boom_m), min(radii_m)) if boom_m else crane.height_m
        limit_ms = permitted_gust_ms(crane, module)
        return Rating(round(radius_m, 2), round(load_t, 3), used_pct, round(limit_ms, 2), limit_ms / gust_ms(1, tip_m))

    def _pads(self, module: Module, within_m: float) -> list[Pad]:
        if module.pad:
            return [pad for pad in self._project.pads if pad.id == module.pad]
        x_m, y_m = module.box.x_m, module.box.y_m
        near = [pad for pad in self._project.pads if math.hypot(pad.x_m - x_m, pad.y_m - y_m) <= within_m]
        return sorted(near, key=lambda pad: _radii_m(module, pad)[0])

    def _unchecked(self, module: Module, crane: Crane) -> list[Option]:
        """Use the named pad, or else the nearest that the module does not land on and any in the boom's reach."""
        pads = self._pads(module, math.inf)
        clear_m = crane.swing_radius_m + min(module.box.length_m, module.box.width_m) / 2
        first, *others = [pad for pad in pads if _radii_m(module, pad)[0] >= clear_m] or pads[-1:]
        range_m = (0.0, crane.boom_foot_m + crane.boom_m) if crane.boom_m else None
        pads = [first, *(pad for pad in others if range_m and _radii_m(module, pad)[0] < range_m[1])]
        return [Option(module.id, crane.id, pad.id, crane.boom_m or None, range_m) for pad in pads]

    def _try(self, module: Module, crane: Crane, pad: Pad) -> Option | str:
        """Return the option, or why the chart rules it out."""
        chart, settings, radii_m = self.charts[crane.id], self._project.settings, _radii_m(module, pad)
        assert chart
        for least_m, most_m in self.ranges_m(module, crane):
            if least_m - _SAME_RADIUS_M <= min(radii_m) and max(radii_m) <= most_m + _SAME_RADIUS_M:
                return Option(module.id, crane.id, pad.id, chart.boom_m, (least_m, most_m))
        capacity_t, radius_m = _least_capacity(chart, radii_m)
        if not capacity_t:
            return f"{radius_m:.0f} m is off the chart"
        utilisation_pct = 100 * gross_t(settings, crane, module) / capacity_t
        cap = f", over the cap of {settings.max_utilisation_pct:g}%" if utilisation_pct <= 100 else ""
        return f"{math.ceil(utilisation_pct - 1e-9)}% of chart at {radius_m:.0f} m{cap}"


def _least_capacity(chart: Chart, radii_m: Sequence[float]) -> tuple[float, float]:
    """Return the least capacity between these radii, and where that is. Real charts do not always fall steadily."""
    least_m, most_m = min(radii_m), max(radii_m)
    passed_m = (most_m, least_m, *(row_m for row_m in chart.rows_m if least_m < row_m < most_m))
    return min(((chart.capacity_t(radius_m) or 0, radius_m) for radius_m in passed_m), key=lambda pair: pair[0])


def _radii_m(module: Module, pad: Pad) -> list[float]:
    """Return the radius at the set point, and at the pick point if the pad names one."""
    points = filter(None, ((module.box.x_m, module.box.y_m), pad.pick_point))
    return [round(math.dist(pad.point, point), 3) for point in points]
