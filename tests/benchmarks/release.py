"""This checkout beside release 0.1. Each piece of work runs in a process of its own, by `workloads.py`."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT, RELEASE = Path(__file__).parents[2], "9d10246"


def measured(*words, tree=ROOT):
    command = [sys.executable, Path(__file__).with_name("workloads.py"), *map(str, words)]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(tree)}, capture_output=True, text=True, check=True
    )
    return json.loads(done.stderr.splitlines()[-1])


@contextmanager
def released():
    with tempfile.TemporaryDirectory() as tree:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(tree, filter="data")
        yield Path(tree)


def in_both(*words):
    """The figures of this checkout, and those of the release."""
    with released() as tree:
        return measured(*words), measured(*words, tree=tree)


def replication():
    with released() as tree:
        now_s, then_s = (figures["seconds"] for figures in in_both("replication", tree / "assets/site.blend"))
    yield "A warm replication", f"{now_s:.2f} s", f"{then_s:.2f} s in 0.1", "5 times faster", 5 * now_s <= then_s


def scale():
    (small, old_small), (large, old_large) = in_both("racks", 140, 4), in_both("racks", 1400, 10)
    times, old_times = large["seconds"] / small["seconds"], old_large["seconds"] / old_small["seconds"]
    now = f"{large['seconds']:.1f} s, {times:.0f} times {small['seconds']:.1f} s"
    yield "1,400 modules and 10 cranes", now, f"{old_large['seconds']:.1f} s, {old_times:.0f} times", "12", times <= 12
    yield "Its memory", f"{large['gb']:.2f} GB", f"{old_large['gb']:.2f} GB in 0.1", "1.2 GB", large["gb"] < 1.2


def memory():
    with released() as tree:
        early_gb, late_gb = measured("memory", tree / "assets/site.blend")["gb"]
    yield "Memory after 200 runs", f"{late_gb:.2f} GB", f"{early_gb:.2f} GB after 50", "10%", late_gb <= 1.1 * early_gb
