"""The SimPy model: who lifts what, and when. It knows points, weights and dates, and asks a `Site` about shapes."""

from . import built_in  # noqa: F401  (it registers the intents)
from .intents import Refusal, intent
from .simulation import Simulation

__all__ = ["Refusal", "Simulation", "intent"]
