"""The user's own Blender: finding it, installing the extension in it, and opening a site."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bridge.errors import InputError

from . import extension, identify, wheels

OLDEST = (4, 2)
_GET_IT = (
    "Install Blender 4.2 or later from https://www.blender.org/download/, or name its program with --blender."
    " `craneway demo` needs none."
)


@dataclass(frozen=True)
class Blender:
    program: Path
    version: str
    python: str
    platform: str
    carried: tuple[str, ...]
    """The wheels of the Craneway extension in this Blender, if it is installed, enabled and working."""

    @property
    def is_up_to_date(self) -> bool:
        release = extension.core_release()
        return any(wheel.startswith(f"{release}-") for wheel in self.carried)


def find_program(named: str | None = None) -> Path:
    """Return the Blender that is named, here or in CRANEWAY_BLENDER, or else one on the PATH or in a usual place."""
    if named := named or os.environ.get("CRANEWAY_BLENDER"):
        inside = (Path(named).expanduser() / name for name in ("", "blender", "blender.exe", "Contents/MacOS/Blender"))
        if found := shutil.which(named) or next(filter(None, (shutil.which(str(path)) for path in inside)), None):
            return Path(found).absolute()
        raise InputError(f"There is no Blender at {named}", _GET_IT)
    if found := shutil.which("blender"):
        return Path(found)
    places = (
        (Path(os.environ.get("PROGRAMFILES", "C:/Program Files")), "Blender Foundation/Blender */blender.exe"),
        (Path("/Applications"), "Blender*.app/Contents/MacOS/Blender"),
        (Path.home(), "Applications/Blender*.app/Contents/MacOS/Blender"),
        (Path("/opt"), "blender*/blender"),
        (Path.home(), "blender*/blender"),
    )
    for folder, pattern in places:
        if programs := sorted(folder.glob(pattern)):
            return programs[-1]
    raise InputError("Cannot find Blender on this machine", _GET_IT)


def describe(program: Path) -> Blender:
    """Ask the program which Blender it is. Raises `InputError` if the extension cannot run in it."""
    said = _in_background(program, "--python", identify.__file__)
    line = next((line for line in said if line.startswith(identify.MARK)), None)
    if not line:
        raise InputError(f"{program} does not start as Blender does", *said[-3:], _GET_IT)
    numbers, python, platform, carried = json.loads(line.removeprefix(identify.MARK))
    version = ".".join(map(str, numbers))
    if tuple(numbers) < OLDEST:
        raise InputError(f"{program} is Blender {version}, which is too old for Craneway", _GET_IT)
    if platform not in wheels.PLATFORMS:
        raise InputError(f"Craneway's libraries are not built for {platform}")
    return Blender(program, version, python, platform, tuple(carried))


def install(blender: Blender) -> None:
    """Build the extension for this Blender alone, install it in place of any earlier one, and enable it."""
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "craneway.zip")
        extension.build(archive, [blender.platform], [blender.python])
        install_zip(blender.program, archive)


def install_zip(program: Path, archive: Path) -> None:
    words = "--command", "extension", "install-file", "--repo", "user_default", "--enable", str(archive)
    said = _in_background(program, *words)
    if not describe(program).carried:  # Blender's exit code is 0 even if the installation failed.
        raise InputError(f"{program} could not install Craneway. It says:", *said[-8:])


def check_opens(blender: Blender, site: Path) -> None:
    """Have Blender try the file with no window. Raises `InputError`, with what to do, if it cannot read it."""
    code = f"import bpy; print('\\n{identify.MARK}' + str(bool(bpy.data.filepath)))"
    if f"{identify.MARK}True" in _in_background(
        blender.program, "--factory-startup", str(site.absolute()), "--python-expr", code
    ):
        return
    with site.open("rb") as file:
        header = re.match(rb"BLENDER(?:[-_]|\d\d-\d\d)[vV](\d{1,2})(\d\d)", file.read(17))
    saved = (int(header[1]), int(header[2])) if header else None  # a compressed file hides its header
    if saved and saved <= tuple(map(int, blender.version.split(".")[:2])):
        raise InputError(f"{site} is damaged: Blender {blender.version} cannot read it")
    cause = (
        "was saved by a newer Blender, {}.{}".format(*saved) if saved else "is damaged or was saved by a newer Blender"
    )
    raise InputError(
        f"Blender {blender.version} cannot read {site}, which {cause}. Do one of these:",
        "  Install the latest Blender from https://www.blender.org/download/, and open it there",
        f'  Run `craneway export "{site}" -o FOLDER`, then `craneway open`. Choose File > New > Craneway Site,',
        "  and import FOLDER, with any IFC or other models, by File > Import > Craneway Site Files",
    )


def open_site(program: Path, site: Path | None) -> None:
    """Open Blender's window on `site`, or on the demo, with the Craneway tab in front, and wait until it is closed."""
    step = "show_sidebar" if site else "open_demo"
    words = [str(site.absolute())] if site else []
    # From a timer: the window must be up, and opening the demo then also puts the splash screen away.
    code = f"import bpy; bpy.app.timers.register(lambda: bpy.ops.craneway.{step}() and None)"
    done = _run(program, *words, "--python-expr", code)
    if done.returncode:
        raise InputError(f"Blender ended with exit code {done.returncode}. It says:", *done.stdout.splitlines()[-5:])


def environment() -> dict[str, str]:
    """Return this process's environment, without the variables that would lead Blender's Python to our packages."""
    return {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}


def _in_background(program: Path, *words: str) -> list[str]:
    return _run(program, "--background", *words).stdout.strip().splitlines()


def _run(program: Path, *words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [program, *words],
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
