"""Long work as a generator that yields between short steps, so that a window can be drawn meanwhile."""

from collections.abc import Generator, Iterable
from typing import TypeVar

T = TypeVar("T")
InSteps = Generator[None, None, T]


def all_at_once(work: InSteps[T]) -> T:
    """Take every step, and return the work's result."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        return done.value


def collected(items: Iterable[T]) -> InSteps[list[T]]:
    """Return the items as a list, taking one step for each."""
    found = []
    for item in items:
        found.append(item)
        yield
    return found
