"""What came of a run: its figures, as plain functions of a `Timeline`, and the files of its folder."""

from .clear_ground import keep_clear, weeks
from .folder import REPORT, RESULTS, ROUTES, write_results
from .hours import Cost, Spell, crane_cost, crane_hours, spells, total_cost
from .summary import Finding, findings, summarise
from .work import lifts_made, moves_made, status, track_driven, travel_m, unchecked

__all__ = [
    "REPORT",
    "RESULTS",
    "ROUTES",
    "Cost",
    "Finding",
    "Spell",
    "crane_cost",
    "crane_hours",
    "findings",
    "keep_clear",
    "lifts_made",
    "moves_made",
    "spells",
    "status",
    "summarise",
    "total_cost",
    "track_driven",
    "travel_m",
    "unchecked",
    "weeks",
    "write_results",
]
