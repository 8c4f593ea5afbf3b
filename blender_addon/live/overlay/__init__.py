"""What is drawn over the viewport: routes, the navigation mesh, blockers, and the date."""

from .drawing import draw_ground, draw_screen

__all__ = ["draw_ground", "draw_screen"]
