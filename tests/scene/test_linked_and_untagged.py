"""A tagged wall counts however it came into the scene, or else the user is told why it cannot."""

import shutil

import bpy
import pytest

from blender_addon.batch.studied_plan import of_scene
from blender_addon.run.checking import Check
from blender_addon.run.headless import Headless
from blender_addon.run.pad_routes import route_through
from blender_addon.run.reading import read_geometry
from blender_addon.scene.build import build_site
from blender_addon.scene.files import new_site, open_site, save_site
from blender_addon.scene.read import read_project
from blender_addon.scene.tags import tag
from bridge.errors import InputError
from bridge.project import Box
from tests import sites

YARD = sites.site(modules=[sites.module("M1", sites.box(270, 60), pad="B")])
WALL = Box(140, 60, 0, 4, 40, 6)
"""It stands across the way from A to B."""


def block(name, box=WALL):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(box.x_m, box.y_m, box.z_m + box.height_m / 2))
    obj = bpy.context.object
    obj.name, obj.scale = name, (box.length_m, box.width_m, box.height_m)
    return obj


@pytest.fixture
def linked(tmp_path):
    """`linked(role, how)` makes a library with a wall in the collection Plant, and a saved site that links it."""

    def make(role, how, edit=lambda wall: None):
        scene = new_site()
        wall, plant = block("Wall"), bpy.data.collections.new("Plant")
        scene.collection.children.link(plant)
        wall.users_collection[0].objects.unlink(wall)
        plant.objects.link(wall)
        if role != "none":  # or else it has no data of Craneway's at all
            tag(scene, [wall], role)
        edit(wall)
        save_site(tmp_path / "plant.blend")
        build_site(YARD, scene := new_site())
        save_site(tmp_path / "site.blend")
        kind, name = ("Object", "Wall") if how == "object" else ("Collection", "Plant")
        directory = f"{tmp_path / 'plant.blend'}/{kind}/"
        bpy.ops.wm.link(directory=directory, filename=name, instance_collections=how == "instance")
        if how == "override":
            bpy.data.collections["Plant"].override_hierarchy_create(scene, bpy.context.view_layer)
            scene.collection.children.unlink(bpy.data.collections["Plant", bpy.data.libraries[0].filepath])
        return scene

    return make


def reopened(tmp_path):
    save_site(tmp_path / "site.blend")
    return open_site(tmp_path / "site.blend")


def messages(scene, severity):
    check = Check()
    list(check.steps(scene))
    return [problem.message for problem in check.problems if problem.severity == severity]


def assert_blocks(scene):
    geometry = read_geometry(scene).surveyed()
    assert [(row.id, row.box) for row in geometry.project.obstacles] == [("Wall", WALL)]
    assert next(route_through(geometry, "C1", ["A", "B"])).distance_m > 205
    assert messages(scene, "stop") == []
    assert not any("untagged" in message for message in messages(scene, "warning"))


def assert_refused(scene, words):
    assert words in messages(scene, "stop")[0]
    for start in (read_geometry, of_scene):
        with pytest.raises(InputError, match=words):
            start(scene)


@pytest.mark.parametrize("how", ["instance", "object", "collection", "override"])
def test_a_wall_that_is_tagged_in_its_library_blocks_and_its_missing_library_stops_a_run(linked, tmp_path, how):
    linked("obstacle", how)
    assert_blocks(reopened(tmp_path))
    (tmp_path / "plant.blend").unlink()
    assert_refused(open_site(tmp_path / "site.blend"), "cannot be loaded from the library //plant.blend")


@pytest.mark.parametrize("how", ["object", "collection", "override"])
def test_a_tag_on_a_linked_wall_or_an_override_outlasts_reopening(linked, tmp_path, how):
    scene = linked("none", how)
    tag(scene, [scene.objects["Wall"]], "obstacle")
    assert_blocks(scene := reopened(tmp_path))
    tag(scene, [scene.objects["Wall"]], "none")
    assert read_project(reopened(tmp_path)).obstacles == ()


def test_a_tag_on_a_linked_wall_outlasts_relocating_its_library(linked, tmp_path):
    scene = linked("none", "object")
    tag(scene, [scene.objects["Wall"]], "obstacle")
    shutil.copy(tmp_path / "plant.blend", new := tmp_path / "plant-b.blend")
    bpy.ops.wm.lib_relocate(library="plant.blend", directory=str(tmp_path), filename=new.name, filepath=str(new))
    assert_blocks(reopened(tmp_path))


def test_an_override_keeps_its_fields(linked, tmp_path):
    scene = linked("none", "override")
    tag(scene, [scene.objects["Wall"]], "module")
    scene.objects["Wall"].craneway.module.weight_t = 95
    bpy.ops.ed.undo_push()
    assert {row.id: row.weight_t for row in read_project(reopened(tmp_path)).modules} == {"M1": 60, "Wall": 95}


def test_an_instanced_wall_is_where_its_hidden_instance_is_and_importing_does_not_double_it(linked):
    scene = linked("obstacle", "instance")
    scene.objects["Plant"].location.y, scene.objects["Plant"].hide_viewport = 5, True
    build_site(project := read_project(scene), scene)
    assert [row.box.y_m for row in project.obstacles] == [65]
    assert read_project(scene) == project


def test_what_cannot_be_counted_in_an_instance_is_named(linked):
    assert_refused(linked("facility", "instance"), 'Facility Wall cannot be counted inside the instance "Plant"')
    disabled = linked("obstacle", "instance", lambda wall: setattr(wall, "hide_viewport", True))
    assert_refused(disabled, "no shape to what is disabled in viewports")
    scene = linked("obstacle", "instance")
    tag(scene, [scene.objects["Plant"]], "scenery")
    assert any("not even Obstacle Wall" in message for message in messages(scene, "warning"))


def test_a_wall_in_a_background_scene_is_named(scene):
    build_site(YARD, scene)
    tag(scene, [wall := block("Wall")], "obstacle")
    scene.background_set = bpy.data.scenes.new("Plant")
    wall.users_collection[0].objects.unlink(wall)
    scene.background_set.collection.objects.link(wall)
    assert_refused(scene, 'Obstacle Wall cannot be counted in the background scene "Plant"')


def test_a_runs_copy_of_the_site_still_finds_its_library(linked, tmp_path):
    linked("obstacle", "instance")
    reopened(tmp_path)
    Headless().run(tmp_path / "site.blend", tmp_path / "runs" / "first")
    shutil.move(tmp_path, moved := tmp_path.with_name(f"{tmp_path.name}-moved"))
    assert_blocks(open_site(moved / "runs" / "first" / "site.blend"))


def test_untagged_meshes_inside_the_bounds_get_one_warning(scene):
    def untagged():
        return [message for message in messages(scene, "warning") if "untagged" in message]

    build_site(YARD, scene)
    block("Outside", sites.box(400, 60))
    block("Cutter").hide_set(True)
    block("Roof", sites.box(0, 0, z=6)).parent = scene.objects["M1"]
    assert untagged() == []
    block("Shed")
    assert untagged() == ["1 untagged mesh is inside the bounds, and cranes and loads pass through it: Shed"]
    for number in range(20):
        block(f"Post {number:02}", sites.box(100 + number, 10, 0.3, 0.3))
    (message,) = untagged()
    assert message.startswith("21 untagged meshes are inside the bounds")
    assert message.endswith("Post 07 and 13 more")
