"""What the server needs of a model, and how it loads the user's own code."""

import pkgutil
import runpy
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

from bridge.errors import InputError
from bridge.events import Action
from bridge.project import Project
from bridge.questions import Site
from bridge.replies import Reached, Verdict

DEFAULT_MODEL = "simcore.model:Simulation"


class ServedModel(Protocol):
    """One run of a model. It publishes with `Site.observe`, and learns about space from `Site.ask`."""

    def advance(self, until_s: int | None) -> Reached:
        """Run to `until_s`; with None, until it ends or stalls."""

    def act(self, action: Action) -> Verdict: ...


Model = Callable[[Project, int, Site, Sequence[Action]], ServedModel]
"""Makes a run from the project, the seed, the site and a script of actions. Usually it is a class."""


def load_model(name: str) -> Model:
    """Import and return the model that `name` gives as `package.module:Class` or `file.py:Class`."""
    if name.lower().endswith(".py"):
        raise InputError(f"Name the model's class too: {name}:CLASS")
    source, _, attribute = name.rpartition(":")
    try:
        return run_file(Path(source))[attribute] if source.lower().endswith(".py") else pkgutil.resolve_name(name)
    except (ImportError, AttributeError, KeyError, ValueError) as error:
        raise InputError(f"Cannot load the model {name}: {type(error).__name__}: {error}") from error


def run_file(path: Path) -> dict[str, Any]:
    """Run a Python file of the user's, and return what it defines."""
    if not path.is_file():
        raise InputError(f"There is no Python file {path}")
    try:
        return runpy.run_path(str(path))
    except Exception as error:
        raise InputError(f"{path} failed: {one_line(error)}") from error


def one_line(error: BaseException) -> str:
    """Describe an error in a model's code and where it was raised, briefly enough for a panel."""
    text = " ".join(str(error).split())[:500]
    if isinstance(error, InputError):
        return text
    while type(error.__cause__) is type(error):  # SimPy raises a copy of what a process raised.
        error = error.__cause__
    frames = [] if isinstance(error, SyntaxError) else traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {text}{place}"
