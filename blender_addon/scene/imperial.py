"""Twins of the metric properties, which the sidebar shows in feet and pounds.

A twin stores nothing. It reads and writes the metric property, so the site is the same in either units.
"""

from dataclasses import replace
from typing import Any

from bridge.shown_units import IMPERIAL, Unit

from .fields import SPELLINGS, Field, as_typed

_OPTIONAL_NUMBER = SPELLINGS[float | None]


def twin_of(field: Field) -> Field:
    """Return the field's twin, with its name and limits in feet or pounds, or the field itself if it has none."""
    if not (unit := IMPERIAL.of(field.name)):
        return field
    about = field.about
    low, high, default = (each and each / unit.size for each in (about.low, about.high, field.default))
    return Field(IMPERIAL.renamed(field.name), field.kind, default, replace(about, low=low, high=high))


def accessors(field: Field, unit: Unit) -> dict[str, Any]:
    """Return the options that make a Blender property the twin of this metric field.

    Setting the value that is shown already, as loading a library override does, must not round the metric one.
    """

    def get_number(group: Any) -> float:
        return as_typed(getattr(group, field.name)) / unit.size

    def set_number(group: Any, number: float) -> None:
        if as_typed(number) != as_typed(get_number(group)):
            setattr(group, field.name, as_typed(number) * unit.size)

    def get_text(group: Any) -> str:
        return _scaled(getattr(group, field.name), 1 / unit.size, unit.most_decimals)

    def set_text(group: Any, text: str) -> None:
        if text != get_text(group):
            setattr(group, field.name, _scaled(text, unit.size, 7))

    if field.kind is float:
        return {"get": get_number, "set": set_number, "precision": min(unit.most_decimals, 2)}
    return {"get": get_text, "set": set_text}


def _scaled(text: str, factor: float, decimals: int) -> str:
    """Scale a number that is kept as text. Other text passes unchanged, for the sidebar to flag."""
    try:
        number = _OPTIONAL_NUMBER.parse(text.strip())
    except ValueError:
        return text
    return "" if number is None else _OPTIONAL_NUMBER.show(round(number * factor, decimals))
