"""Phrases that messages on both sides of the bridge share."""

from collections.abc import Iterable


def listed(names: Iterable[str], most: int | None = None) -> str:
    """Return "A, B and C". A list of more than `most` names is cut to that length, as in "A, B and 7 more"."""
    shown = list(names)
    if most is not None and len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
