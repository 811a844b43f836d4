"""A state's content as bytes. Python's `hash` will not do as a key: it changes between processes, and -1 equals -2."""

import dataclasses
import enum
import marshal
from types import BuiltinFunctionType, FunctionType
from typing import Any

_UNSHARED = 2
"""The last version of `marshal` whose output does not depend on which objects are shared."""

_ATOMS = (int, str, bytes, float, bool, type(None))


def fingerprint(state: Any) -> bytes:
    try:
        return marshal.dumps(state, _UNSHARED)
    except ValueError:  # it holds something other than tuples, frozensets, numbers and text
        return marshal.dumps(_plain(state), _UNSHARED)


def _plain(value: Any) -> Any:
    kind = type(value)
    if kind in _ATOMS:
        return value
    if isinstance(value, tuple | list):
        return [item if type(item) in _ATOMS else _plain(item) for item in value]
    if isinstance(value, enum.Enum):
        return _plain(value.value) if isinstance(value, int | str) else (kind.__qualname__, _plain(value.value))
    if isinstance(value, frozenset | set):
        return sorted(map(fingerprint, value))
    if isinstance(value, dict):
        return sorted(map(fingerprint, value.items()))
    if isinstance(value, type | FunctionType | BuiltinFunctionType):
        return value.__qualname__
    if dataclasses.is_dataclass(value):
        return kind.__qualname__, [_plain(getattr(value, f.name)) for f in dataclasses.fields(value) if f.compare]
    recipe = value.__reduce_ex__(4)  # how `copy` and `pickle` see any other object
    return recipe if isinstance(recipe, str) else _plain([*recipe[:3], *(list(items or ()) for items in recipe[3:5])])
