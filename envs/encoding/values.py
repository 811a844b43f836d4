"""Reading any ordinary Python value as *atoms* and *groups*, whatever classes the user built it from."""

import dataclasses
import enum
import math
import numbers
from collections import deque
from collections.abc import Callable, Mapping, Sequence, Set
from functools import lru_cache
from types import MemberDescriptorType, NoneType
from typing import Any, NamedTuple

DEEPEST = 24


class CannotEncode(Exception):
    """A part of a state is none of the ordinary kinds of value."""


class Group(NamedTuple):
    """A value that has parts. Any other is an *atom*: a number, a text or `None`."""

    kind: str
    """`sequence`, `set`, `dict`, or the name of a class."""
    contents: tuple[Any, ...]
    """For a dict or a class, pairs of a key and a value."""


def unpack(value: Any) -> Any:
    """An atom, or a `Group` whose contents are still as the user made them."""
    kind: Any = type(value)
    return _unpacker(kind)(value)


@lru_cache(1024)
def _unpacker(kind: Any) -> Callable[[Any], Any]:
    if kind in (int, str, NoneType, Group):
        return lambda value: value
    if issubclass(kind, enum.Enum):
        return _unpack_enum
    if issubclass(kind, tuple | list | deque | range | bytes | bytearray):
        return lambda value: Group("sequence", tuple(value))
    if issubclass(kind, Mapping):
        return lambda value: Group("dict", tuple(value.items()))
    if issubclass(kind, Set):
        return lambda value: Group("set", tuple(value))
    if issubclass(kind, str):
        return str
    if issubclass(kind, numbers.Integral):
        return int
    if issubclass(kind, numbers.Number):
        return _unpack_number
    if hasattr(kind, "__dataclass_fields__"):
        names = [field.name for field in dataclasses.fields(kind) if field.compare]
        return lambda value: Group(kind.__name__, tuple([(name, getattr(value, name)) for name in names]))
    if hasattr(kind, "tolist"):
        return lambda value: unpack(value.tolist())
    return _unpack_object


def _unpack_enum(value: enum.Enum) -> Any:
    if isinstance(value, int | str | enum.Flag):
        return unpack(value.value)
    return f"{type(value).__name__}.{value.name}"


def _unpack_number(value: Any) -> Any:
    if isinstance(value, complex):
        return Group("sequence", (value.real, value.imag))
    number = float(value)
    if not math.isfinite(number):
        return str(number)
    return int(number) if number.is_integer() else number


def _unpack_object(value: Any) -> Group:
    if callable(value):
        raise CannotEncode("is a function or a class")
    kind: Any = type(value)
    names = sorted([*getattr(value, "__dict__", ()), *_slots_of(kind)])
    if not (names and is_all_python(kind)):
        raise CannotEncode(f"is of type {kind.__name__}, whose content cannot be read")
    return Group(f"{kind.__name__} object", tuple([(name, getattr(value, name, None)) for name in names]))


@lru_cache(1024)
def _slots_of(kind: type) -> list[str]:
    members = [member for base in kind.__mro__ for member in vars(base).items()]
    return [name for name, member in members if isinstance(member, MemberDescriptorType)]


@lru_cache(1024)
def is_all_python(kind: type) -> bool:
    """Whether its attributes are all that an instance holds. Python refuses this call for a class with a C base."""
    try:
        object.__new__(kind)
    except TypeError:
        return False
    return True


def freeze(value: Any, path: str = "", depth: int = 0) -> Any:
    """`unpack` all the way down. The result is hashable, and its `repr` is the same in every process."""
    if type(value) is int:
        return value
    if depth > DEEPEST:
        raise CannotEncode(f"{path[:80]}... is nested more than {DEEPEST} deep, or contains itself")
    try:
        found = unpack(value)
    except CannotEncode as error:
        raise CannotEncode(f"{path} {error}") from None
    if type(found) is not Group:
        return found
    if found.kind in ("sequence", "set"):
        fields = () if found is value else getattr(value, "_fields", ())
        names = [f".{name}" for name in fields] or map("[{}]".format, range(len(found.contents)))
        parts = [freeze(part, path + name, depth + 1) for name, part in zip(names, found.contents, strict=False)]
    else:
        label = "[{!r}]" if found.kind == "dict" else ".{}"
        parts = [
            (freeze(key, f"a key of {path}", depth + 1), freeze(part, path + label.format(key), depth + 1))
            for key, part in found.contents
        ]
    if found.kind in ("set", "dict"):
        parts.sort(key=repr)
    return Group(found.kind, tuple(parts))


def text_of(value: Any) -> str:
    return repr(freeze(value))


def is_sorted(items: Sequence[Any]) -> bool:
    for comparable in (items, map(freeze, items)):
        listed = list(comparable)
        try:
            return bool(listed == sorted(listed))
        except (TypeError, ValueError):
            continue
    return False
