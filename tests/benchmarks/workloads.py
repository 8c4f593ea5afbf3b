"""Work that both this checkout and release 0.1 can do. It writes its figures as the last line of standard error."""

import json
import os
import resource
import sys
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from time import perf_counter

import bpy  # noqa: F401  (navigation needs its mathutils)
import psutil

from blender_addon.navigation.geometry import Geometry
from blender_addon.run.direct import simulate
from blender_addon.scene.files import open_site
from blender_addon.scene.read import read_meshes, read_project
from bridge.project import Box, Crane, Module, Pad, Project, Settings

START = datetime(2027, 5, 3, 7)


def seconds(geometry, seed):
    began = perf_counter()
    assert simulate(geometry, seed).events[-1].state.status == "complete"
    return perf_counter() - began


def surveyed(site):
    scene = open_site(Path(site))
    return Geometry(read_project(scene), *read_meshes(scene)).surveyed()


def replication(site):
    geometry = surveyed(site)
    return {"seconds": median([seconds(geometry, seed) for seed in range(1, 16)][10:])}


def memory(site):
    geometry, gigabytes = surveyed(site), []
    for seed in range(1, 201):
        seconds(geometry, seed)
        gigabytes += [psutil.Process().memory_info().rss / 1e9] * (seed in (50, 200))
    return {"gb": gigabytes}


def rack_site(count, cranes):
    """Racks of 14 bays, two modules high, in columns of up to ten. Each has an aisle with a pad for every two bays."""
    rows, pads, number = [], [Pad(id=f"Y{n}", x_m=30 + 30 * n, y_m=20) for n in range(int(cranes))], int(count) // 28
    for rack in range(number):
        x0, y0 = 60 + 400 * (rack // 10), 80 + 60 * (rack % 10)
        pads += [Pad(id=f"P{rack}-{n}", x_m=x0 + 12 + 48 * n, y_m=y0 - 22) for n in range(7)]
        rows += [(level, bay, rack, x0 + 24 * bay, y0) for bay in range(14) for level in range(2)]
    modules = [
        Module(
            id=f"M{rack}-{bay}-{level}",
            box=Box(x, y, 7 * level, 24, 6, 7),
            weight_t=80,
            pad=f"P{rack}-{bay // 2}",
            lift_h="triangular(3, 4, 7)",
            after=(f"M{rack}-{bay}-0",) * level,
            delivery=START + timedelta(hours=600 * index / len(rows)),
        )
        for index, (level, bay, rack, x, y) in enumerate(sorted(rows))
    ]
    sizes = {"width_m": 9, "length_m": 10, "tail_swing_m": 7.5, "height_m": 60, "speed_kmh": 1}
    fleet = [Crane(id=f"C{n}", start=f"Y{n}", exit=f"Y{n}", **sizes) for n in range(int(cranes))]
    bounds_m = (0, 0, 40 + 400 * ((number + 9) // 10), 80 + 60 * min(number, 10))
    tables = {"cranes": tuple(fleet), "pads": tuple(pads), "modules": tuple(modules)}
    return Project(settings=Settings(start=START, bounds_m=bounds_m), **tables)


def racks(count, cranes):
    project, began = rack_site(count, cranes), perf_counter()
    seconds(Geometry(project, {}).surveyed(), 1)
    return {"seconds": perf_counter() - began, "gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])), file=sys.stderr, flush=True)
    os._exit(0)  # Blender's own teardown may hang
