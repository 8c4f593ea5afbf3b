"""Runs the real command line, as a user's shell does."""

import subprocess
import sys
from contextlib import contextmanager

COMMAND = (sys.executable, "-c", "from blender_addon.cli import main; main()")


def craneway(*words, timeout=120, **options) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=timeout, **options)


@contextmanager
def started(*words, prefix=()):
    """The command, left running. It is killed at the end if it has not ended by then."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*prefix, *COMMAND, *map(str, words)], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
