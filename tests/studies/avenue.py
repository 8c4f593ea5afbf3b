"""A small site with luck in it: two cranes share out twelve lifts along an avenue, round a store."""

from datetime import datetime

from bridge.project import Box, Crane, Facility, Module, Pad, Project, Settings

_ALONG_M = (40, 70, 190, 100, 310, 130, 400, 160, 460, 250, 520, 220)


def project(lift_h="triangular(2, 4, 9)", name="Avenue"):
    crane = {"width_m": 8, "length_m": 10, "tail_swing_m": 7, "height_m": 20, "speed_kmh": 0.3, "cost_per_h": 400}
    return Project(
        settings=Settings(name=name, start=datetime(2027, 6, 7), bounds_m=(0, 0, 560, 140), lift_h=lift_h),
        cranes=(Crane(id="C1", start="Gate", exit="Gate", **crane), Crane(id="C2", start="Park", **crane)),
        pads=(
            Pad(id="Gate", x_m=15, y_m=15),
            Pad(id="Park", x_m=540, y_m=15),
            *(Pad(id=f"P{n}", x_m=x_m, y_m=90 - 2 * n) for n, x_m in enumerate(_ALONG_M)),
        ),
        modules=tuple(
            Module(id=f"M{n}", box=Box(x_m, 120, 0, 20, 6, 7), weight_t=60, pad=f"P{n}")
            for n, x_m in enumerate(_ALONG_M)
        ),
        facilities=(Facility(id="Store", box=Box(280, 60, 0, 10, 60, 4)),),
    )


def save(path, project):
    from blender_addon.scene.build import build_site
    from blender_addon.scene.files import new_site, save_site

    build_site(project, new_site())
    save_site(path)
    return path
