"""Whole runs: over the bridge, and tick by tick."""

import tempfile
from itertools import product
from pathlib import Path
from time import sleep

import bpy
import numpy as np

from blender_addon.live import current
from blender_addon.run.direct import header_of, simulate
from blender_addon.run.owner import OwnerConnection, Server
from blender_addon.scene.files import open_site
from blender_addon.ui.run_options import options
from bridge.recording import Recorder

from .routing import DEMO, demo, ms, timed

FRAME_S = 1 / 60


def bridge():
    """The best of three each, on fresh geometry. Both keep a recording, and the child has started beforehand."""

    def in_process(geometry, folder):
        simulate(geometry, 1, observers=[Recorder(folder, header_of(geometry, 1)).observe])

    def over_udp(geometry, folder):
        owner = OwnerConnection(geometry, 1, folder, child=child)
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
    yield "One tick, 99th percentile", ms(p99), f"median {ms(p50)}, of {len(seconds):,}", "16 ms", p99 <= 0.016
    yield "The longest tick", ms(most), "", "100 ms", most <= 0.1
