"""The files of a run folder, each derived from its recording alone."""

import json
from pathlib import Path
from typing import Any

from bridge.recording import read_recording
from bridge.timeline import Timeline

from ..tables import write_actions, write_csv
from ..tables.text import write_bytes
from .registers import lift_register, move_register, track_register
from .summary import summarise

REPORT, WORKBOOK, ROUTES = "report.html", "report.xlsx", "routes.svg"
RESULTS = ("tracks.csv", "moves.csv", "lifts.csv", "actions.csv", "summary.json", REPORT, WORKBOOK, ROUTES)
"""Every file that `write_results` writes."""


def write_results(folder: Path) -> dict[str, Any]:
    """Writes or replaces every file that `events.jsonl` decides, and returns what `summary.json` holds."""
    from ..report import write_report  # here, as the report stands on this package and loads much that it does not

    recording = read_recording(folder)
    timeline = Timeline(recording.header.project, recording.events)
    registers = {"tracks": track_register, "moves": move_register, "lifts": lift_register}
    for name, make in registers.items():
        register = make(timeline)
        write_csv(folder / f"{name}.csv", register.columns, register.rows)
    write_actions(folder / "actions.csv", timeline.project, timeline.actions)
    summary = {**summarise(timeline), "seed": recording.header.seed, "model_revision": recording.header.model_revision}
    write_json(folder / "summary.json", summary)
    write_report(folder, recording.header, timeline, summary)
    return summary


def write_json(path: Path, content: object) -> None:
    write_bytes(path, (json.dumps(content, indent=2, allow_nan=False) + "\n").encode())
