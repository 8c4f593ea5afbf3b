"""What to install when `bpy` cannot be loaded."""

import re

DEBIAN_PACKAGES = (
    "libx11-6 libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libegl1 libgl1-mesa-dri"
)
FEDORA_PACKAGES = (
    "libX11 libXrender libXxf86vm libXfixes libXi libxkbcommon libSM mesa-libGL mesa-libEGL mesa-dri-drivers"
)


def missing_library(name: str) -> str:
    return (
        f"Blender needs the system library {name}. Install it with the others that it needs:\n"
        f"  Debian, Ubuntu:  sudo apt install {DEBIAN_PACKAGES}\n"
        f"  Fedora:          sudo dnf install {FEDORA_PACKAGES}"
    )


def advice(error: Exception) -> str | None:
    """Return what to install to cure this error, or None if it is not caused by a missing library."""
    if isinstance(error, ModuleNotFoundError) and error.name == "bpy":
        return "This command needs Blender as a Python module, on Python 3.11 or 3.13: pip install bpy"
    if isinstance(error, ImportError) and (library := re.match(r"(\S+): cannot open shared object", str(error))):
        return missing_library(library[1])
    return None
