"""A script that the user's Blender runs to say what it is. It must run in one that is too old, too."""

import json
import platform
import sys
from pathlib import Path

MARK = "craneway: "
MODULE = "bl_ext.user_default.craneway"


def this_platform() -> str:
    """Return this machine's platform, as Blender's manifests name it."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    machine = platform.machine().lower()
    return system + "-" + {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(machine, machine)


if __name__ == "__main__":
    import bpy

    add_on = sys.modules.get(MODULE)
    enabled = getattr(add_on, "__addon_enabled__", False)
    carried = [wheel.name for wheel in Path(add_on.__path__[0]).glob("wheels/*.whl")] if add_on and enabled else []
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    print(f"\n{MARK}{json.dumps([bpy.app.version, python, this_platform(), carried])}", flush=True)
