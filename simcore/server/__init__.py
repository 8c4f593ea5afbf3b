"""The simulation as a server: it runs a model for the member that owns the site, and publishes to all members."""

from .child import Child
from .models import Model, Simulation
from .serving import serve

__all__ = ["Child", "Model", "Simulation", "serve"]
