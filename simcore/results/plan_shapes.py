"""Things in plan. A recording holds no meshes, so a thing is its stated outline or else its box."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import shapely
from shapely import affinity

from bridge.project import Box, Shaped
from bridge.timeline import Timeline


@dataclass(frozen=True)
class Stay:
    """A facility, obstacle, zone or power line in one position. `until_s` is None if it was still there at the end."""

    id: str
    kind: str
    outline: shapely.Geometry
    since_s: int
    until_s: int | None


def rectangle(x_m: float, y_m: float, length_m: float, width_m: float, rotation_deg: float) -> shapely.Polygon:
    cos, sin = math.cos(math.radians(rotation_deg)), math.sin(math.radians(rotation_deg))
    corners = ((a * length_m / 2, b * width_m / 2) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    return shapely.polygons([(x_m + x * cos - y * sin, y_m + x * sin + y * cos) for x, y in corners])


def outline(row: Shaped, box: Box | None = None) -> shapely.Geometry:
    """Return the row's outline where it is planned, or moved and stretched to fill `box`."""
    old, new = row.box, box or row.box
    if not row.wkt:
        return rectangle(new.x_m, new.y_m, new.length_m, new.width_m, new.rotation_deg)
    shape = shapely.force_2d(shapely.from_wkt(row.wkt))
    if new == old:
        return shape
    centre = (old.x_m, old.y_m)
    shape = affinity.rotate(shape, -old.rotation_deg, centre)
    stretch = (new.length_m / max(old.length_m, 1e-3), new.width_m / max(old.width_m, 1e-3))
    shape = affinity.rotate(affinity.scale(shape, *stretch, origin=centre), new.rotation_deg, centre)
    return affinity.translate(shape, new.x_m - old.x_m, new.y_m - old.y_m)


def stays(timeline: Timeline) -> Iterator[Stay]:
    """Yield each thing, except modules, that stood on the site. A moved facility comes once for each position."""
    project = timeline.project
    tables = {"zone": project.zones, "obstacle": project.obstacles, "facility": project.facilities}
    rows: dict[str, tuple[str, Shaped]] = {row.id: (kind, row) for kind, table in tables.items() for row in table}
    lines = {line.id: shapely.LineString([point[:2] for point in line.points]) for line in project.lines}
    for id, history in timeline.places.items():
        for since_s, until_s, state in zip(history.times_s, [*history.times_s[1:], None], history.states, strict=True):
            if state.stage != "present" or since_s == until_s:
                continue
            if id in lines:
                yield Stay(id, "line", lines[id], since_s, until_s)
            elif id in rows:
                yield Stay(id, rows[id][0], outline(rows[id][1], state.box), since_s, until_s)
            elif state.box:
                yield Stay(id, "facility", outline(Shaped(id=id, box=state.box)), since_s, until_s)
