"""A study's summary in words."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from bridge.project import MONTHS

_TO_THE_MINUTE = timedelta(days=14)


def headlines(summary: dict[str, Any]) -> Iterator[str]:
    """A few lines, for the terminal and the sidebar."""
    yield f"{summary['complete']:,} of {summary['replications']:,} runs complete"
    for name, finish in summary["finish"].items():
        cost = summary["cost"][name]["value"]
        finish_text = when(summary, finish["value"]) or "never, as too many runs are blocked"
        yield f"{name.upper()}: {finish_text}" + (f", {cost:,.0f} {summary['currency']}" if cost else "")
    for crane, share in summary["trapped"].items():
        if share["value"]:
            yield f"{crane} is trapped in {100 * share['value']:.3g}% of runs"


def when(summary: dict[str, Any], date: str | None) -> str:
    """One of the summary's dates. The time of day matters only in a short programme."""
    if date is None:
        return ""
    moment = datetime.fromisoformat(date)
    is_short = moment - datetime.fromisoformat(summary["start"]) < _TO_THE_MINUTE
    return f"{moment.day} {MONTHS[moment.month - 1][:3]} {moment.year}" + (f" {moment:%H:%M}" if is_short else "")
