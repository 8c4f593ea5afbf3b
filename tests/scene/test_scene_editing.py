"""Building a site again from changed tables, and what the user's edits read as."""

from dataclasses import replace

import bpy
import pytest

from blender_addon.scene.build import add_row, build_site
from blender_addon.scene.files import open_site, save_site
from blender_addon.scene.read import objects_by_id, pads_by_id, read_project
from blender_addon.scene.tags import rename
from blender_addon.scene.upkeep import tidy
from bridge.errors import InputError
from bridge.project import Box, Pad, PowerLine
from tests.staged import PROJECT


@pytest.fixture
def site(scene):
    build_site(PROJECT, scene)
    return scene


def test_building_again_updates_in_place(site):
    before = set(site.objects)
    changed = replace(
        PROJECT,
        modules=(replace(PROJECT.modules[0], box=Box(151.25, 40, 0, 30, 6, 7, 270), weight_t=91.123456789),),
        pads=(PROJECT.pads[0], replace(PROJECT.pads[1], pick_x_m=95, pick_y_m=50)),
        cranes=(replace(PROJECT.cranes[0], start="B", heading_deg=45),),
    )
    build_site(changed, site)
    assert read_project(site) == changed
    assert set(site.objects) == before


def test_a_mesh_that_the_user_modelled_is_kept_and_refitted(site):
    bpy.ops.mesh.primitive_cone_add()
    wall, cone = objects_by_id(site)["Wall"], bpy.context.object.data
    wall.data = cone
    build_site(PROJECT, site)
    assert wall.data == cone
    assert read_project(site) == PROJECT


def test_a_duplicate_gets_the_next_id(site):
    module = objects_by_id(site)["M1"]
    module.users_collection[0].objects.link(module.copy())
    assert [module.id for module in read_project(site).modules] == ["M1", "M2"]


def test_renaming_a_pad_changes_its_label_and_what_refers_to_it(site):
    pad = pads_by_id(site)["A"]
    width = pad.children[0].dimensions.x
    rename(site, pad, "Yard")
    tidy(site)
    bpy.context.view_layer.update()
    assert read_project(site).cranes[0].start == "Yard"
    assert pad.children[0].dimensions.x > 3 * width


def test_a_crane_dragged_to_another_pad_starts_there(site):
    objects_by_id(site)["C1"].location = 118, 47, 0
    assert read_project(site).cranes[0].start == "B"


def test_added_rows_read_back(site):
    line = PowerLine(id="Line", points=((0, 90, 12), (50, 90, 10.5), (100, 90, 12)), voltage_kv=25)
    add_row(site, "line", line)
    add_row(site, "pad", Pad(id="A", x_m=60, y_m=60))
    add_row(site, "crane", replace(PROJECT.cranes[0], start="B", kind="outrigger"))
    project = read_project(site)
    assert (project.lines, project.pads[-1].id) == ((line,), "A-2")
    assert project.cranes[1] == replace(PROJECT.cranes[0], id="C2", start="B", kind="outrigger")


def test_a_mistyped_date_names_its_object(site):
    objects_by_id(site)["M1"].craneway.module.delivery = "soon"
    with pytest.raises(InputError, match='Module M1: Delivery is "soon"'):
        read_project(site)


def test_a_file_from_a_newer_craneway_is_refused(site, tmp_path):
    site.craneway.format_version = 99
    save_site(tmp_path / "new.blend")
    with pytest.raises(InputError, match="format 99, from a newer Craneway"):
        open_site(tmp_path / "new.blend")
