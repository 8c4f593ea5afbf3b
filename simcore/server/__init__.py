"""The simulation as a server: it runs a model for the member that owns the site, and publishes to all members."""

from .child import Child
from .models import DEFAULT_MODEL, Model, ServedModel
from .serving import serve

__all__ = ["DEFAULT_MODEL", "Child", "Model", "ServedModel", "serve"]
