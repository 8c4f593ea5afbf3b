"""What the planner may tell the importers."""

import re
from dataclasses import dataclass

from bridge.errors import InputError
from simcore.tables import Options, units

SHAPE_TABLES = {
    "obstacle": "obstacles",
    "facility": "facilities",
    "module": "modules",
    "zone": "zones",
    "scenery": "scenery",
}
"""The roles that any shape can take, and their tables."""

LAYER_ROLES = {
    "obstacle": "Outlines are extruded, and open lines become thin walls",
    "facility": "Outlines become temporary facilities",
    "module": "Outlines become modules, to be given weights by a table",
    "zone": "Outlines become excavations, or weak ground once given a bearing",
    "scenery": "Outlines are drawn, but are in nobody's way",
    "fence": "Every line becomes a thin wall, and what it encloses stays open",
    "line": "Every line becomes a power line",
    "pad": "Points, blocks and outlines become crane pads",
    "bounds": "Cranes stay inside the rectangle round this layer",
    "backdrop": "Lines are shown on the ground, and block nothing",
    "skip": "Left out",
}


@dataclass(frozen=True)
class LayerRule:
    """The role of a drawing's layers. `layers` is a name or a pattern. A `top_m` of 0 is the usual height."""

    layers: str
    role: str
    top_m: float = 0.0
    underside_m: float = 0.0
    component: str = ""

    @classmethod
    def parse(cls, text: str) -> "LayerRule":
        """From "TANKS=obstacle:12", "RACK*=obstacle:6-9" or "OFFICES=facility:3:trailer"."""
        height = r"(?::(?:(\d+\.?\d*)-)?(\d+\.?\d*) ?m?)?"
        parts = re.fullmatch(rf"(.+?) *= *([a-z]+){height}(?::([a-z][\w -]*))?", text.strip(), re.IGNORECASE)
        if parts is None:
            raise InputError(f'"{text}" is not a layer role: write LAYER=ROLE[:HEIGHT], such as TANKS=obstacle:12')
        return cls(parts[1], parts[2].lower(), float(parts[4] or 0), float(parts[3] or 0), (parts[5] or "").lower())


@dataclass(frozen=True, kw_only=True)
class Choices(Options):
    unit: str = ""
    """The unit of drawings and models. Unlike the options for tables, it overrides what the file says."""
    layers: tuple[LayerRule, ...] = ()
    """The last rule that matches a layer counts."""
    role: str = ""
    """What the shapes of a model or a map become. Empty for obstacles, or for whatever their ids already are."""
    modules: tuple[str, ...] = ()
    """Names or patterns of the assemblies, groups and objects in a model that are modules."""
    origin: tuple[float, float] | None = None
    """The longitude and latitude of the site's (0, 0)."""
    project: str = ""
    """Which of a schedule file's projects to read."""

    @property
    def unit_m(self) -> float | None:
        return units.size(self.unit, "m") if self.unit else None

    def faults(self) -> list[str]:
        faults = []
        quantities = {"m": (self.unit, self.length_unit), "t": (self.weight_unit,), "ms": (self.wind_unit,)}
        for (unit, spellings), examples in zip(quantities.items(), ("m, mm or ft", "t, kg or lb", "m/s"), strict=True):
            wrong = [spelling for spelling in spellings if spelling and not units.measures(spelling, unit)]
            faults += [f'"{spelling}" is not a unit such as {examples}' for spelling in wrong]
        if self.role not in ("", *SHAPE_TABLES):
            faults.append(f'There is no role "{self.role}": choose from {", ".join(SHAPE_TABLES)}')
        if self.origin and not (abs(self.origin[0]) <= 180 and abs(self.origin[1]) <= 90):
            faults.append("The origin must be a longitude from -180 to 180, then a latitude from -90 to 90")
        for rule in self.layers:
            if rule.role not in LAYER_ROLES:
                faults.append(f'Layer {rule.layers}: there is no role "{rule.role}": use {", ".join(LAYER_ROLES)}')
            if rule.underside_m and rule.underside_m >= rule.top_m:
                faults.append(f"Layer {rule.layers}: its top must be above its underside")
        return faults


def matches(pattern: str, name: str) -> bool:
    """In any letter case. Only * and ? are special, since names in drawings often hold brackets."""
    wild = re.sub(r"(\\\*)+", ".*", re.escape(pattern.strip())).replace(r"\?", ".")
    return re.fullmatch(wild, name.strip(), re.IGNORECASE) is not None
