"""The load charts that a new crane comes with. They are invented, and only of a realistic shape."""

from bridge.project import ChartCell

SAMPLE = "Invented sample"
"""Begins the name of each such chart, by which warnings know it."""


def _chart(name: str, boom_m: float, capacities_t: dict[int, int]) -> tuple[ChartCell, ...]:
    return tuple(ChartCell(f"{SAMPLE}, {name}", boom_m, radius_m, t) for radius_m, t in capacities_t.items())


CRAWLER = _chart("crawler", 60, {10: 230, 12: 190, 16: 140, 20: 110, 24: 88, 28: 72, 32: 61, 36: 50, 40: 42, 48: 30})
OUTRIGGER = _chart("outrigger", 45, {8: 70, 10: 60, 12: 51, 16: 38, 20: 29, 24: 22, 30: 15, 36: 10})
