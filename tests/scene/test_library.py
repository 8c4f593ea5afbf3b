from dataclasses import replace

import bpy
import numpy as np
import pytest
import shapely

from blender_addon.library.components import COMPONENTS
from blender_addon.library.rig import Hook, Rig
from blender_addon.scene.build import build_site
from blender_addon.scene.read import objects_by_id, read_meshes, read_project
from bridge.project import Box, Obstacle, Project, Zone
from tests.scene.test_site_round_trip import footprint
from tests.staged import PROJECT

RING = "POLYGON ((0 0, 30 0, 30 10, 12 10, 12 20, 0 20, 0 0), (3 3, 6 3, 6 6, 3 3))"
SHAPES = {
    "usual": {"box": Box(50, 50, 1, 24, 6.1, 7, 30)},
    "across": {"box": Box(50, 50, 0, 5, 31.5, 3)},
    "tiny": {"box": Box(50, 50, 0, 0.2, 0.1, 0.3)},
    "huge": {"box": Box(50, 50, 0, 900, 300, 80)},
    "outline": {"box": Box(15, 10, 0, 30, 20, 4), "wkt": RING},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_component_covers_its_footprint_exactly(scene, shape):
    rows = tuple(Obstacle(id=name, component=name, **SHAPES[shape]) for name in COMPONENTS)
    build_site(project := Project(settings=PROJECT.settings, obstacles=rows), scene)
    assert read_project(scene) == project
    for id, triangles in read_meshes(scene)[0].items():
        plan, wanted = shapely.polygons(triangles[:, :, :2]), footprint(rows[0])
        covered = shapely.union_all(plan[shapely.area(plan) > 0])
        assert covered.symmetric_difference(wanted).area < 0.001 * wanted.length, id
        assert len(triangles) < (1500 if shape == "usual" else 12_000), id


@pytest.mark.parametrize("box", [Box(9, 9, -3, 20, 10, 3), Box(9, 9, 0, 20, 10, 0), Box(9, 9, -2, 0.5, 0.5, 3)])
def test_a_sunken_or_flat_zone_reads_back(scene, box):
    zones = (Zone(id="Dig", box=box), Zone(id="Fill", box=box, bearing_kpa=90))
    build_site(project := Project(settings=PROJECT.settings, zones=zones), scene)
    assert read_project(scene) == project


def test_things_that_look_alike_share_a_mesh(scene):
    twin = replace(PROJECT.modules[0], id="M2", box=replace(PROJECT.modules[0].box, x_m=30), component="Pipe Rack")
    build_site(replace(PROJECT, modules=(*PROJECT.modules, twin)), scene)
    assert objects_by_id(scene)["M1"].data == objects_by_id(scene)["M2"].data


@pytest.mark.parametrize("kind", ["crawler", "outrigger"])
@pytest.mark.parametrize(("height_m", "boom_m"), [(60, 0), (40, 56), (6, 0)])
def test_a_crane_is_the_size_of_its_row(scene, kind, height_m, boom_m):
    crane = replace(PROJECT.cranes[0], kind=kind, height_m=height_m, boom_m=boom_m)
    build_site(replace(PROJECT, cranes=(crane,)), scene)
    root = objects_by_id(scene)["C1"]
    assert tuple(root.dimensions.xy) == pytest.approx((10, 9), abs=0.01)
    upper = np.array([vertex.co for vertex in bpy.data.objects["C1: upper"].data.vertices])
    assert np.hypot(*upper[upper[:, 0] < 0, :2].T).max() == pytest.approx(7.5, abs=0.01)
    assert bpy.data.objects["C1: rope"].matrix_world.translation.z == pytest.approx(height_m - 1.25, abs=0.01)


def test_a_telescopic_boom_is_drawn_in_for_travel_and_out_for_work():
    rig = Rig(replace(PROJECT.cranes[0], kind="outrigger", length_m=15, height_m=4, boom_m=45))
    assert rig.stowed.radius_m == pytest.approx(7.5, abs=0.1)
    assert rig.stances(Hook(0, 20, 5), set_up=1)["boom"].scale == pytest.approx((1, 1, 1))
