"""The board in the viewport's corner: the date, a progress bar, and some lines about the run."""

import textwrap
from collections.abc import Sequence

from .marks import CAUTION, WHITE, Colour, rgba
from .paint import MARGIN_PX, PANEL, Rectangle, fill, open_width, scale, width_of, write

_WRAP, _LEAST_WIDTH_PX = 64, 400
"""The board is as wide as a full line, so that it stands still while its text changes."""


def draw_board(title: str, share: float, lines: Sequence[tuple[str, Colour]], bottom: float) -> None:
    """Draw the board with its lower edge at this height."""
    wrapped = [(part, colour) for text, colour in lines for part in textwrap.wrap(text, _WRAP)]
    unit = scale()
    width = max([_LEAST_WIDTH_PX * unit, *(width_of(text, 12) for text, _ in wrapped)])
    margin, pad, pitch = MARGIN_PX * unit, 12 * unit, 17 * unit
    left = max(open_width() - width - 2 * pad - margin, margin)
    bar = bottom + pad + pitch * len(wrapped) + 2 * unit
    fill(Rectangle(left, bottom, width + 2 * pad, bar - bottom + 40 * unit), PANEL)
    for number, (text, colour) in enumerate(reversed(wrapped)):
        write(text, left + pad, bottom + pad + pitch * number, 12, colour)
    fill(Rectangle(left + pad, bar, width, 4 * unit), rgba(WHITE, 0.2))
    fill(Rectangle(left + pad, bar, width * share, 4 * unit), rgba(CAUTION))
    write(title, left + pad, bar + 14 * unit, 18, rgba(WHITE))
