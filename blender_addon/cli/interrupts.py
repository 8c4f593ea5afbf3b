"""Ctrl+C, and a request to terminate, at any moment of a command."""

import signal
import sys
import traceback
from types import FrameType


def handle_interrupts() -> None:
    """Have both signals raise `KeyboardInterrupt`, but not in the middle of an import."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Raise now, or as the outermost import returns: interrupted while they load, numpy fails and `bpy` crashes."""
    imports = [each for each, _ in traceback.walk_stack(frame) if each.f_code.co_name == "_find_and_load"]
    if not imports:
        raise KeyboardInterrupt

    def raise_on_return(running: FrameType, event: str, _value: object) -> None:
        if running is imports[-1] and event == "return":
            raise KeyboardInterrupt

    signal.signal(number, signal.default_int_handler)  # a second Ctrl+C does not wait
    sys.setprofile(raise_on_return)
