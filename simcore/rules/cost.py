"""What a crane costs."""

from dataclasses import dataclass

from bridge.project import Crane


@dataclass(frozen=True)
class Cost:
    hire: float
    mobilisation: float
    teardown: float

    @property
    def total(self) -> float:
        return self.hire + self.mobilisation + self.teardown


def cost_of(crane: Crane, paid_h: float, mobilisations: int, teardowns: int) -> Cost:
    """`paid_h` are its working hours on hire, and any overtime in which it lifts or travels."""
    return Cost(paid_h * crane.cost_per_h, mobilisations * crane.mobilisation_cost, teardowns * crane.teardown_cost)
