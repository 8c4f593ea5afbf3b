"""Between the scene's coordinates and the site's: the only place that knows the local origin and the unit scale."""

import json
import math
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import ArrayLike, NDArray

from bridge.project import Point3

from .fields import as_typed

NEAR_M = 4000
"""Within this distance of the origin, Blender's float32 coordinates keep a quarter of a millimetre."""


@dataclass(frozen=True)
class Frame:
    """Converts between the scene's coordinates and the site's. `origin_m` is the site point at the scene's origin."""

    origin_m: Point3 = (0.0, 0.0, 0.0)
    metres_per_unit: float = 1.0

    @classmethod
    def of(cls, scene: bpy.types.Scene) -> "Frame":
        units = scene.unit_settings
        scale = 1.0 if units.system == "NONE" else as_typed(units.scale_length)  # as Blender's own rulers do
        return cls(tuple(json.loads(scene.craneway.origin_m)), scale)

    def to_site(self, xyz: ArrayLike) -> NDArray[np.float64]:
        """Convert one point, or any array of points, from the scene's coordinates to the site's."""
        return np.asarray(xyz, dtype=np.float64) * self.metres_per_unit + self.origin_m

    def to_scene(self, xyz: ArrayLike) -> NDArray[np.float64]:
        return (np.asarray(xyz, dtype=np.float64) - self.origin_m) / self.metres_per_unit

    def placement(self, xyz: Point3, rotation_deg: float = 0.0) -> Matrix:
        """Return the world matrix that stands something modelled in metres on this site point."""
        turn = Matrix.Rotation(math.radians(rotation_deg), 4, "Z")
        return Matrix.Translation(self.to_scene(xyz).tolist()) @ turn @ Matrix.Scale(1 / self.metres_per_unit, 4)


def choose_origin(scene: bpy.types.Scene, bounds_m: tuple[float, float, float, float]) -> None:
    """Give a far-away site a round local origin near its middle. Call this only while nothing is tagged."""
    west, south, east, north = bounds_m
    middle = [round((west + east) / 2, -2), round((south + north) / 2, -2), 0.0]
    scene.craneway.origin_m = json.dumps(middle if max(map(abs, bounds_m)) > NEAR_M else [0.0, 0.0, 0.0])
