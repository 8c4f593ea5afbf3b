"""Whole runs: over the bridge, tick by tick, and at ten times the size."""

import resource
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path
from time import sleep

import bpy
import numpy as np

from blender_addon.live import current
from blender_addon.navigation.geometry import Geometry
from blender_addon.run.direct import header_of, simulate
from blender_addon.run.owner import Owner, Server
from blender_addon.scene.files import open_site
from blender_addon.scene.read import read_meshes, read_project
from blender_addon.ui.run_options import options
from bridge.recording import Recorder
from bridge.timeline import Timeline

from .routing import DEMO, demo, ms, timed

FRAME_S = 1 / 60


def bridge():
    """The best of three each, on fresh geometry. Both keep a recording, and the child has started beforehand."""

    def in_process(geometry, folder):
        simulate(geometry, 1, observers=[Recorder(folder, header_of(geometry, 1)).observe])

    def over_udp(geometry, folder):
        owner = Owner(geometry, 1, folder, child=child)
        owner.grant(None)
        while owner.is_busy:
            owner.pump(0.1)
        owner.close()

    seconds = {in_process: [], over_udp: []}
    for _, way in product(range(3), seconds):
        with Server().start() as child, tempfile.TemporaryDirectory() as folder:
            geometry = demo()
            while not child.address:
                sleep(0.01)
            seconds[way].append(timed(way, geometry, Path(folder))[0])
    direct_s, udp_s = map(min, seconds.values())
    yield "The demo over UDP", f"{udp_s:.1f} s", f"{direct_s:.1f} s in-process", "1.3 times", udp_s <= 1.3 * direct_s


def ticks():
    """The whole demo at the panel's own speed, as if at 60 frames a second. Drawing is not part of a tick."""
    open_site(DEMO)
    with tempfile.TemporaryDirectory() as options().runs:
        bpy.ops.craneway.run()
        while current.state.task:
            current.tick(FRAME_S, options().pace())
        seconds = []
        while not current.shown().is_over:
            seconds.append(timed(current.tick, FRAME_S, options().pace())[0])
        current.reset()
    p50, p99, most = np.percentile(seconds, (50, 99, 100))
    others = f"median {ms(p50)}, longest {ms(most)}, of {len(seconds):,}"
    yield "One tick, 99th percentile", ms(p99), others, "16 ms", p99 <= 0.016


def tiled(project, shapes, columns, rows):
    """Copies of the demo side by side, without fence or power line. Each has one crane, or all four if it is alone."""
    x0, y0, x1, y1 = project.settings.bounds_m
    tiles = list(product(range(columns), range(rows)))
    tables = {name: [] for name in ("cranes", "pads", "modules", "obstacles", "facilities", "zones")}
    meshes = {}
    for number, (column, row) in enumerate(tiles):
        dx, dy = column * (x1 - x0), row * (y1 - y0)
        for name, copies in tables.items():
            for each in getattr(project, name)[: 1 if name == "cranes" and len(tiles) > 1 else None]:
                if not each.id.startswith("Fence"):
                    copies.append(shifted(each, f"/{number}", dx, dy))
                    if each.id in shapes:
                        meshes[copies[-1].id] = shapes[each.id] + (dx, dy, 0)
    order = {module.id: rank for rank, module in enumerate(project.modules)}
    tables["modules"].sort(key=lambda module: order[module.id.partition("/")[0]])
    settings = replace(project.settings, bounds_m=(x0, y0, x0 + columns * (x1 - x0), y0 + rows * (y1 - y0)), crews=0)
    return Geometry(
        replace(project, settings=settings, scenery=(), lines=(), **{k: tuple(v) for k, v in tables.items()}), meshes
    )


def shifted(row, suffix, dx, dy):
    changes = {name: getattr(row, name) + suffix for name in ("id", "start", "exit", "pad") if getattr(row, name, "")}
    changes |= {
        n: getattr(row, n) + d
        for n, d in zip(("x_m", "y_m", "pick_x_m", "pick_y_m"), (dx, dy) * 2, strict=True)
        if getattr(row, n, None) is not None
    }
    if hasattr(row, "box"):
        changes |= {"box": replace(row.box, x_m=row.box.x_m + dx, y_m=row.box.y_m + dy), "wkt": ""}
    if hasattr(row, "after"):
        changes |= {"after": tuple(id + suffix for id in row.after), "crane": ""}
    return replace(row, **changes)


def scale():
    scene = open_site(DEMO)
    project, shapes, seconds = read_project(scene), read_meshes(scene)[0], []
    for geometry in (tiled(project, shapes, 1, 1), tiled(project, shapes, 5, 2)):
        took_s, recording = timed(lambda site: simulate(site.surveyed(), 1), geometry)
        assert Timeline(geometry.project, recording.events).status == "complete"
        seconds.append(took_s)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    small_s, large_s = seconds
    against = f"{small_s:.1f} s for 140 and 4"
    yield "1,400 modules and 10 cranes", f"{large_s:.0f} s", against, "15 times", large_s <= 15 * small_s
    yield "Its memory, Blender included", f"{gigabytes:.2f} GB", "", "1.5 GB", gigabytes < 1.5
