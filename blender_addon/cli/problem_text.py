"""A problem and its remedies, as the terminal shows them."""

from collections.abc import Iterable

from . import output

_STYLES = {"stop": "red", "warning": "yellow", "note": "dim"}


def tell_problem(severity: str, message: str, remedies: Iterable[str]) -> None:
    output.console.print(f"{severity.title()}: {message}", style=_STYLES[severity], soft_wrap=True)
    for remedy in remedies:
        output.say(f"  - {remedy}")
