"""A site's surveyed geometry. It knows no dates, so any number of runs can share it and what it has worked out."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, compress

import numpy as np
import shapely

from bridge.errors import InputError
from bridge.project import Box, Crane, Project, Shaped

from .caches import K, Memo, V
from .routing.blockers import BOUNDARY
from .routing.footprints import Footprint, Gauge
from .routing.mesh import Meshes
from .survey.ground import Ground
from .survey.power import Conductor
from .survey.solid import Shape, Solid, box_triangles, to_local
from .survey.trees import Floats

Thing = Solid | Conductor

_STEEPEST_PICK_PCT = 10
"""No module is laid down on steeper ground than this."""


class Geometry:
    """`shapes` and `grounds` give triangles by id, in site coordinates. A thing with none is taken as its box."""

    def __init__(self, project: Project, shapes: dict[str, Floats], grounds: dict[str, Floats] | None = None) -> None:
        self.project = project
        self.cranes = {crane.id: crane for crane in project.cranes}
        self.pads = {pad.id: pad for pad in project.pads}
        self.modules = {module.id: module for module in project.modules}
        self.zones = {zone.id: zone for zone in project.zones}
        self.conductors = {line.id: Conductor(line) for line in project.lines}
        self.no_lifting_over = {row.id for row in project.dated if getattr(row, "no_lifting_over", False)}
        self.site_area = shapely.box(*project.settings.bounds_m)
        self._memos: dict[str, Memo] = {}
        self._rows: dict[str, Shaped] = {
            row.id: row for row in (*project.modules, *project.obstacles, *project.facilities, *project.zones)
        }
        self._triangles, self._grounds = shapes, grounds or {}
        self._planned: dict[str, Solid] = {}
        self._resized = lru_cache(maxsize=64)(self._resize)
        self._placed = lru_cache(maxsize=256)(self._place)
        self._access: dict[tuple[float, ...], Access] = {}

    def survey(self) -> Iterator[float]:
        """Surveys every mesh in short steps, yielding the share that is done. It must finish before anything else."""
        shapes: dict[bytes, Shape] = {}
        total, done = sum(map(len, self._triangles.values())) or 1, 0
        for id, row in self._rows.items():
            triangles = self._own_triangles(row)
            key = hashlib.sha256(triangles.tobytes()).digest()
            if key not in shapes:
                shapes[key] = self._shape(id, triangles)
                for count in accumulate(shapes[key].grid.survey()):
                    yield min((done + count) / total, 1)
            done += len(self._triangles.get(id, ()))
            self._planned[id] = Solid(id, shapes[key], row.box)
            if not self._planned[id].outline.is_empty:  # here, where it is one short step among many
                yield min(done / total, 1)

    def surveyed(self) -> "Geometry":
        for _ in self.survey():
            pass
        return self

    @cached_property
    def digest(self) -> str:
        """Changes whenever a mesh does."""
        digest = hashlib.sha256()
        for id, triangles in sorted((self._triangles | self._grounds).items()):
            digest.update(id.encode() + np.rint(triangles * 1000).astype("<i8").tobytes())
        return digest.hexdigest()[:16]

    @cached_property
    def ground(self) -> Ground:
        return Ground(self._grounds, self.project.settings.cell_m)

    def thing(self, id: str, box: Box | None = None) -> Thing:
        return self.conductors[id] if id in self.conductors else self.solid(id, box)

    def solid(self, id: str, box: Box | None = None) -> Solid:
        """Where it is planned, or stretched to fill `box`. One that the plan does not have is a plain block."""
        planned = self._planned.get(id)
        return planned if planned and box in (None, planned.box) else self._placed(id, box)

    @cached_property
    def unfit_ground(self) -> shapely.Geometry:
        """Where the terrain is too steep to lay a module down on, or missing."""
        return self.ground.steeper_than(_STEEPEST_PICK_PCT).union(self.ground.missing_from(self.site_area))

    def memo(self, name: str, compute: Callable[[K], V], size: int) -> Memo[K, V]:
        """Return the cache of this name, which is made when it is first asked for."""
        if name not in self._memos:
            self._memos[name] = Memo(compute, size)
        return self._memos[name]

    def unmoving_near(self, shape: shapely.Geometry, distance_m: float) -> list[Solid]:
        """Return the modules, obstacles and zones whose places are within this distance of the shape, in row order."""
        solids, tree = self._unmoving
        return [solids[index] for index in sorted(tree.query(shape, "dwithin", distance_m))]

    def pads_near(self, shape: shapely.Geometry, distance_m: float) -> list[str]:
        points = shapely.points([pad.point for pad in self.pads.values()])
        return list(compress(self.pads, shapely.dwithin(points, shape, distance_m)))

    @cached_property
    def _unmoving(self) -> tuple[list[Solid], shapely.STRtree]:
        solids = [self.solid(row.id) for row in (*self.project.modules, *self.project.obstacles, *self.project.zones)]
        return solids, shapely.STRtree([solid.outline for solid in solids])

    def access(self, crane: Crane) -> "Access":
        """Cranes that are alike share one."""
        if crane.bulk not in self._access:
            self._access[crane.bulk] = Access(self, crane)
        return self._access[crane.bulk]

    def _own_triangles(self, row: Shaped) -> Floats:
        """To the millimetre, so that copies of a mesh are found to be equal."""
        if row.id not in self._triangles:
            return box_triangles(row.box)
        return to_local(self._triangles[row.id], row.box).round(3) + 0.0  # adding zero turns -0.0 into 0.0

    def _shape(self, id: str, triangles: Floats) -> Shape:
        try:
            return Shape(triangles, self.project.settings.cell_m)
        except ValueError as error:
            raise InputError(f"{id} is too large to survey: {error}") from error

    def _place(self, id: str, box: Box) -> Solid:
        return Solid(id, self._resized(id, Box(0, 0, 0, box.length_m, box.width_m, box.height_m)), box)

    def _resize(self, id: str, size: Box) -> Shape:
        if id not in self._planned:
            triangles = box_triangles(size)
        else:
            shape, old = self._planned[id].shape, self._planned[id].box
            before, after = (np.array([box.length_m, box.width_m, box.height_m]) for box in (old, size))
            if (before == after).all():
                return shape
            triangles = shape.grid.triangles * (after / before.clip(1e-3))
        shape = self._shape(id, triangles)
        sum(shape.grid.survey())
        return shape


class Access:
    """What stands in the way of one kind of crane."""

    def __init__(self, geometry: Geometry, crane: Crane) -> None:
        self._geometry, self._crane = geometry, crane
        settings = geometry.project.settings
        self._clearance_m = settings.clearance_m
        gauge = Gauge(crane.width_m / 2 + self._clearance_m, crane.swing_radius_m + self._clearance_m)
        self.meshes = Meshes(gauge, settings.bounds_m)
        self.footprints = lru_cache(maxsize=len(geometry.project.modules + geometry.project.dated) + 256)(self._of)

    @cached_property
    def terrain(self) -> list[Footprint]:
        """The site's edge, and ground that is too steep or missing. No clearance is kept from the edge."""
        ground, site = self._geometry.ground, shapely.box(*self._geometry.project.settings.bounds_m)
        inside = site.buffer(self._clearance_m, join_style="mitre")
        steep = ground.steeper_than(self._crane.max_slope_pct).intersection(inside)
        return [
            *_parts(BOUNDARY, inside.buffer(1, join_style="mitre").difference(inside)),
            *_parts(f"the slope of {ground.name}", steep),
            *_parts(f"the edge of {ground.name}", ground.missing_from(site)),
        ]

    def _of(self, thing: Thing) -> list[Footprint]:
        crane, ground = self._crane, self._geometry.ground
        if isinstance(thing, Conductor):
            return _parts(thing.id, thing.keep_out(crane.height_m, self._clearance_m, ground))
        if zone := self._geometry.zones.get(thing.id):
            carries = zone.bearing_kpa > 0 and zone.bearing_kpa >= crane.ground_pressure_kpa
            return [] if carries else _parts(thing.id, thing.outline)
        uphill_m = 0 if ground.is_level else crane.swing_radius_m * crane.max_slope_pct / 100
        return _parts(thing.id, thing.outline_below(crane.height_m + self._clearance_m + uphill_m, ground))


def _parts(id: str, shape: shapely.Geometry) -> list[Footprint]:
    return [Footprint(id, part) for part in shapely.get_parts(shape) if part.area > 0]
