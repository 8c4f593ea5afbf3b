"""A study's summary in a few lines, for the terminal and the sidebar."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from bridge.project import MONTHS


def headlines(summary: dict[str, Any]) -> Iterator[str]:
    yield f"{summary['complete']:,} of {summary['replications']:,} runs complete"
    for name, finish in summary["finish"].items():
        cost = summary["cost"][name]["value"]
        when = _day(finish["value"]) if finish["value"] else "never, as too many runs are blocked"
        yield f"{name.upper()}: {when}" + (f", {cost:,.0f} {summary['currency']}" if cost else "")
    for crane, share in summary["trapped"].items():
        if share["value"]:
            yield f"{crane} is trapped in {share['value']:.0%} of runs"


def _day(text: str) -> str:
    moment = datetime.fromisoformat(text)
    return f"{moment.day} {MONTHS[moment.month - 1][:3]} {moment.year}"
