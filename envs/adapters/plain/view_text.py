"""What a class's `view` gives, as text that a person can read."""

import dataclasses
import enum
from collections.abc import Mapping
from typing import Any

import numpy as np

from envs.adapters.identity.constants import attributes
from envs.text import printable

NOTHING = "-"
"""For None, and for whatever is empty."""


def view_parts(view: Any) -> list[tuple[str, str]]:
    """A label and a text for each field. The parts of a plain tuple have no names, so they are numbered."""
    fields = fields_of(view)
    if not fields and isinstance(view, tuple | list):
        fields = [(f"part {number}", part) for number, part in enumerate(view, 1)]
    return [(printable(label), printable(text_of(part))) for label, part in fields or [("view", view)]]


def fields_of(value: Any) -> list[tuple[str, Any]]:
    """Empty for a value whose parts have no names."""
    if isinstance(value, Mapping):
        # Dicts in two orders are one view, so the order must not show: it could tell of something hidden.
        return [(_inner_text(key), value[key]) for key in in_order(value)]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        names = list(value._fields)
    elif dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.compare]
    elif type(value).__repr__ is object.__repr__:
        names = sorted(attributes(value))
    else:
        names = []
    return [(name.replace("_", " "), getattr(value, name)) for name in names]


def text_of(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if _has_own_text(value):
        return str(value)
    if isinstance(value, enum.Enum):
        return str(value.name)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if fields := fields_of(value):
        return ", ".join(f"{label}: {_inner_text(part)}" for label, part in fields)
    if isinstance(value, set | frozenset | Mapping):
        value = in_order(value)
    if isinstance(value, tuple | list):
        return ", ".join(map(_inner_text, value)) or NOTHING
    return NOTHING if value is None else str(value) or NOTHING


def _inner_text(value: Any) -> str:
    """In brackets if it has parts of its own."""
    has_parts = isinstance(value, tuple | list | set | frozenset | np.ndarray) or fields_of(value)
    return f"({text_of(value)})" if has_parts and not _has_own_text(value) else text_of(value)


def _has_own_text(value: Any) -> bool:
    """Such as a card whose class writes it as `QH`."""
    return getattr(type(value).__str__, "__module__", "builtins") not in ("builtins", "enum")


def in_order(values: Any) -> list[Any]:
    """Numbers by size, and then everything else by its text."""
    numbers = sorted(value for value in values if isinstance(value, int | float))
    others = sorted((value for value in values if not isinstance(value, int | float)), key=text_of)
    return numbers + others
