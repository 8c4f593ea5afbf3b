"""Which of two plans is the better, by their scores in the real model."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from .results import LATE_SHARE, Plan, Score

_CLEARLY_DEARER = 1.04


@dataclass(frozen=True)
class Ranking:
    is_for_finish: bool
    finish_by_s: float = math.inf

    def of(self, score: Score) -> tuple[float, ...]:
        """Return a rank that is lower for a better plan: complete, then in time, and then by the goal."""
        late_s = max(score.finish_s - self.finish_by_s, 0)
        goals = (score.finish_s, score.cost) if self.is_for_finish else (round(score.cost), score.finish_s)
        missed = max(score.late_runs / score.runs - LATE_SHARE, 0)
        return 1 - score.complete / score.runs, missed, late_s, *goals, score.set_ups

    def is_in_time(self, score: Score) -> bool:
        return not any(self.of(score)[:3])

    def rules_out(self, best: Score, cost: float) -> bool:
        """Tell whether a plan of this cost cannot win, because the best is in time and clearly cheaper."""
        return not self.is_for_finish and self.is_in_time(best) and _CLEARLY_DEARER * best.cost < cost


def worth_picking_from(best: Plan, plans: Iterable[Plan]) -> list[Plan]:
    """Return the other plans, cheapest first, without those that cost more than another and also finish later."""
    shown = [best]
    for plan in sorted(plans, key=lambda plan: (plan.score.cost, plan.score.finish_s)):
        if not any(each.score.cost <= plan.score.cost and each.score.finish_s <= plan.score.finish_s for each in shown):
            shown.append(plan)
    return shown[1:]
