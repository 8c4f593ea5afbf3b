"""A study's summary in words."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from bridge.project import MONTHS

from ..results import with_unchecked

_TO_THE_MINUTE = timedelta(days=14)


def headlines(summary: dict[str, Any]) -> Iterator[str]:
    """Yield the study's result in a few lines, for the terminal and the sidebar."""
    yield runs_complete(summary)
    for name, finish in summary["finish"].items():
        cost = summary["cost"][name]["value"]
        finish_text = when(summary, finish["value"]) or "never, as too many runs are blocked"
        yield f"{name.upper()}: {finish_text}" + (f", {cost:,.0f} {summary['currency']}" if cost else "")
    for crane, share in summary["trapped"].items():
        if share["value"]:
            yield f"{crane} is trapped in {100 * share['value']:.3g}% of runs"
    yield from actions_not_done(summary)


def runs_complete(summary: dict[str, Any]) -> str:
    return qualified(summary, f"{summary['complete']:,} of {summary['replications']:,} runs complete")


def qualified(summary: dict[str, Any], verdict: str) -> str:
    """Add the unchecked lifts of the complete runs to words that call them complete."""
    counts = summary["unchecked_lifts"]
    return with_unchecked(verdict, counts["most"], varies=counts["least"] != counts["most"])


def actions_not_done(summary: dict[str, Any]) -> Iterator[str]:
    """Yield a line for each message about a scripted action that was never taken, naming all its seeds."""
    seeds = defaultdict(list)
    for each in summary["actions_not_done"]:
        seeds[each["message"]].append(str(each["seed"]))
    for message, found in seeds.items():
        yield f"Seed{'s' * (len(found) > 1)} {', '.join(found)}: {message}"


def when(summary: dict[str, Any], date: str | None) -> str:
    """Format one of the summary's dates. The time of day is given only for a short programme."""
    if date is None:
        return ""
    moment = datetime.fromisoformat(date)
    is_short = moment - datetime.fromisoformat(summary["start"]) < _TO_THE_MINUTE
    return f"{moment.day} {MONTHS[moment.month - 1][:3]} {moment.year}" + (f" {moment:%H:%M}" if is_short else "")


def verdicts(comparison: dict[str, Any]) -> Iterator[str]:
    """Yield a comparison's lines, for the terminal and the sidebar."""
    for name, plan in comparison["plans"].items():
        yield f"{name}: {runs_complete(plan)}"
    for name, difference in comparison["differences"].items():
        yield f"{name} against {comparison['base']}. {difference['verdict']}"
    for name, plan in comparison["plans"].items():
        yield from (f"{name}. {line}" for line in actions_not_done(plan))
