"""Real public files, and what a correct reader finds in them. They lie beside the repository, in ../shared."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"
DATA = SHARED / "data"
FACTS = json.loads((DATA / "facts.json").read_text()) if DATA.is_dir() else {}

needs_public_files = pytest.mark.skipif(not FACTS, reason="the public files in ../shared are absent")


def each_file(kind):
    """Runs a test with the `path` and the `facts` of each file of this kind."""
    names = [name for name in FACTS if name.startswith(f"{kind}/")]
    cases = pytest.mark.parametrize(("path", "facts"), [(DATA / name, FACTS[name]) for name in names], ids=names)
    return lambda test: needs_public_files(cases(test))
