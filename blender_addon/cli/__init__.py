"""The `craneway` command line."""

import sys
from typing import NoReturn

from .interrupts import handle_interrupts

__all__ = ["main"]


def main() -> NoReturn:
    """Run the command in `sys.argv`, and end the process."""
    try:
        handle_interrupts()
        from . import entry  # only now, as it is slow enough to load for Ctrl+C to come first

        entry.main()
    except KeyboardInterrupt:
        from .commands import INTERRUPTED

        print("Interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
