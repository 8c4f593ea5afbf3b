"""Replications with real routing, in worker processes on this machine or on a Dask cluster."""

import tomllib
from pathlib import Path

from simcore.model import REVISION

_VERSION = tomllib.loads((Path(__file__).parents[1] / "blender_manifest.toml").read_text("utf-8"))["version"]
RELEASE = f"{_VERSION} with model {REVISION}"
"""Two releases may answer differently for one seed, so a study never mixes them."""
