"""Triangles into a BVHTree, which takes only Python sequences."""

import numpy as np
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

from bridge.project import Point3

Floats = NDArray[np.float64]

_TRIPLES: list[tuple[int, int, int]] = []


def bvh(triangles: Floats) -> BVHTree:
    return bvh_of(corners_of(triangles))


def corners_of(triangles: Floats) -> list[Point3]:
    """Tuples, because the garbage collector would spend longer on as many lists than the tree takes to build."""
    return list(zip(*triangles.reshape(-1, 3).T.tolist(), strict=True))


def bvh_of(corners: list[Point3]) -> BVHTree:
    """Each three corners are a triangle."""
    _TRIPLES.extend((index, index + 1, index + 2) for index in range(3 * len(_TRIPLES), len(corners), 3))
    return BVHTree.FromPolygons(corners, _TRIPLES[: len(corners) // 3], all_triangles=True)
