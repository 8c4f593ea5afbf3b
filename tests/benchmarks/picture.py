"""Times the picture of a run: `python tests/benchmarks/picture.py RUN`. The times are this process's CPU time."""

import sys
from pathlib import Path
from time import process_time

import numpy as np

from blender_addon.film.bake import bake
from blender_addon.film.film_options import FilmOptions
from blender_addon.picture.stand_ins import StandIns
from blender_addon.scene.files import open_site
from bridge.recording import read_recording
from bridge.timeline import Timeline


def timed(work, *arguments):
    start = process_time()
    return work(*arguments), process_time() - start


def main(folder):
    recording, scene = read_recording(folder), open_site(folder / "site.blend")
    timeline = Timeline(recording.header.project, recording.events)
    picture, making_s = timed(StandIns, scene, timeline.project)
    shows_ms = [1000 * timed(picture.show, timeline, time_s)[1] for time_s in FilmOptions().times(timeline).tolist()]
    times, baking_s = timed(bake, scene, timeline, FilmOptions())
    print(f"Making the stand-ins: {making_s:.2f} s")
    print(
        "Posing them: {:.1f} ms at the median, {:.1f} ms at the 99th percentile".format(
            *np.percentile(shows_ms, (50, 99))
        )
    )
    print(f"Baking {len(times)} frames: {baking_s:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
