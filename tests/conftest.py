import subprocess
import sys

import pytest


@pytest.fixture
def scene():
    """An empty site in real Blender, with the add-on registered."""
    from blender_addon.scene.files import new_site  # here, so that other tests never load bpy

    return new_site()


@pytest.fixture
def dask(tmp_path):
    """Starts `dask scheduler` or `dask worker` on loopback, as the manual does."""
    processes = []

    def dask(*words):
        options = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", "dask", *map(str, words), *options]
        processes.append(subprocess.Popen(command, cwd=tmp_path))
        return processes[-1]

    yield dask
    for process in processes:
        process.kill()
        process.wait()
