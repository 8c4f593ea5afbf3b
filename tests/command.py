"""Runs the real command line, as a user's shell does."""

import subprocess
import sys

COMMAND = (sys.executable, "-c", "from blender_addon.cli import main; main()")


def craneway(*words, timeout=120, **options) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=timeout, **options)
