"""The data panels and the Add menu, with the mouse and the keyboard."""

import pytest

pytestmark = pytest.mark.window

PROJECT = "add_on('scene.read').read_project(bpy.context.scene)"
TAB_IN_FRONT = "viewport('UI')['region'].active_panel_category == 'Craneway'"


def add_from_the_menu(window, label, point):
    window.run(f"bpy.context.scene.cursor.location = {point}")
    window.move(400, 300)
    window.key("shift+a")
    window.type(label)
    window.key("Return")


def test_a_site_is_built_from_the_add_menu_and_edited_in_the_sidebar(open_window):
    window = open_window()
    assert window.run("import importlib.util; importlib.util.find_spec('blender_addon')") is None
    for library in ("simpy", "shapely", "simcore", "ezdxf", "plotly", "jinja2", "openpyxl", "craneway_assets"):
        assert window.run(f"import {library}; {library}.__file__").startswith(str(window.home))
    window.run("bpy.ops.craneway.new_site()")
    window.until(TAB_IN_FRONT)
    add_from_the_menu(window, "Crawler Crane", (-40, 0, 0))
    add_from_the_menu(window, "Craneway Module", (20, 10, 0))

    window.click(*window.field("pad"))
    window.type("P1")
    window.key("Return")
    window.click(*(delivery := window.field("delivery")))
    window.type("2027-02-30")
    window.key("Return")
    with pytest.raises(AssertionError, match='Module M1: Delivery is "2027-02-30"'):
        window.run(PROJECT)
    window.click(*delivery)
    window.type("2027-03-02")
    window.key("Return")
    assert window.run(f"p = {PROJECT}; (m,) = p.modules; p.cranes[0].start, m.pad, m.delivery.day, m.box.x_m") == [
        "P1",
        "P1",
        2,
        20,
    ]

    window.move(400, 300)
    window.key("ctrl+z")
    assert window.run("bpy.context.object.craneway.module.delivery") == "2027-02-30"


def test_every_panel_draws_unfolded_for_every_kind_of_thing_in_the_demo(open_window):
    window = open_window()
    window.run("bpy.ops.craneway.open_demo()")
    window.until(TAB_IN_FRONT)
    window.run("""
        bpy.context.scene.craneway.settings.status_date = "2027-07-01"
        drawn, modules = set(), [add_on(f"ui.{name}") for name in ("selected", "site", "site_tables")]

        class Unfolded(add_on("ui.sidebar").SidebarPanel, bpy.types.Panel):
            bl_idname, bl_label, bl_options = "TEST_PT_unfolded", "", {"HIDE_HEADER"}

            def draw(self, context):
                role = context.object.craneway.role
                for names in add_on("ui.selected").sections(role).values():
                    group, row = getattr(context.object.craneway, role), add_on("scene.tags").ROLES[role].row
                    add_on("ui.sidebar").draw_fields(self.layout, group, row, names)
                drawn.add(role)

        panels = [cls for module in modules for cls in module.CLASSES if issubclass(cls, bpy.types.Panel)]
        for cls in reversed(panels):
            bpy.utils.unregister_class(cls)
        for cls in panels:
            cls.bl_options, cls.bl_idname = set(), cls.__name__ + "_open"
            if hasattr(cls, "bl_parent_id"):
                cls.bl_parent_id += "_open"
            bpy.utils.register_class(cls)
        bpy.context.view_layer.objects.active = bpy.context.scene.objects[0]
        bpy.utils.register_class(Unfolded)
    """)
    for role in ("crane", "pad", "module", "obstacle", "facility", "zone", "line", "scenery"):
        window.run(f"""
            chosen = add_on("scene.tags").with_role(bpy.context.scene, {role!r})[0]
            for obj in bpy.context.scene.objects:
                obj.select_set(obj == chosen)
            bpy.context.view_layer.objects.active = chosen
        """)
        window.until(f"{role!r} in drawn", 20)
