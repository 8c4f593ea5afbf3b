"""A run, for people who do not open Blender."""

from pathlib import Path

from bridge.recording import Header
from bridge.timeline import Timeline

from ..results import moves_made, summarise
from .pages import write_page
from .plan import Plan


def write_report(folder: Path, header: Header, timeline: Timeline) -> None:
    values = {"timeline": timeline, "project": timeline.project, "plan": Plan(timeline), "moves": moves_made(timeline)}
    write_page(folder / "routes.svg", "routes.svg", summary=summarise(timeline), **values)
