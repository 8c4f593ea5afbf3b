"""What is drawn over the viewport: routes, the navigation mesh, blockers, labels, the board and the timeline strip."""

from .board import draw_board
from .drawing import draw_ground, draw_labels
from .strip import Strip

__all__ = ["Strip", "draw_board", "draw_ground", "draw_labels"]
