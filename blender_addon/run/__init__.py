"""Running the model on a site: in this process, over the bridge, and live in the viewport."""

import bpy  # noqa: F401  (as a Python module, it must be loaded before navigation can import mathutils)
