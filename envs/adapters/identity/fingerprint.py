"""A state's content as bytes. Python's `hash` will not do as a key: it changes between processes, and -1 equals -2.

The *whole* content is everything that can be read. The *declared* content leaves out what the state's class says does
not count: `compare=False` fields, what it keeps from `pickle`, the order of a dict, and which of its parts are shared.
"""

import dataclasses
import enum
import marshal
import sys
from collections.abc import Iterable
from functools import cache, cached_property
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from envs.adapters.identity.constants import ATOMS, Constants, attributes, captured
from envs.encoding.values import is_all_python
from envs.user_code import is_library

UNSHARED = 2
"""The last version of `marshal` whose output does not depend on which objects are shared."""

_BYTES_TAG = ord("s")
_DICT_TAG = ord("{")
_NO_CONSTANTS = Constants(None)


def fingerprint(state: Any, constants: Constants = _NO_CONSTANTS, whole: bool = False) -> bytes:
    reader = _Whole if whole else _Declared
    return _plain_bytes(state) or marshal.dumps(reader(constants).read(state), UNSHARED)


def leaves_something_out(state: Any, constants: Constants) -> bool:
    """Whether the state holds an object whose class says that some part of it does not count."""
    reader = _Declared(constants)
    reader.as_bytes(state)
    return reader.left_out


def _plain_bytes(value: Any) -> bytes | None:
    """The fast path, for tuples, lists, sets, numbers and text."""
    try:
        data = marshal.dumps(value, UNSHARED)
    except ValueError:
        return None
    # marshal writes arrays and NumPy's numbers as bare bytes, without their type or shape, and a dict in its order.
    doubtful = _BYTES_TAG in data or _DICT_TAG in data
    return None if doubtful and not _is_plain(value) else data


def _is_plain(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return ATOMS.issuperset(map(type, value)) or all(map(_is_plain, value))
    return type(value) in ATOMS


class _Declared:
    """Reads one state into lists and atoms, which `marshal` can write."""

    def __init__(self, constants: Constants) -> None:
        self.constants = constants
        self.met: dict[int, tuple[int, Any]] = {}
        """The objects that are being read, numbered, so that a cycle of references ends."""
        self.left_out = False

    def read(self, value: Any) -> Any:
        kind = type(value)
        if kind in ATOMS:
            return value
        if kind is tuple:
            return self.items(value)
        if kind is object and self.constants.name(value):
            return "constant", self.constants.name(value)
        if (kind is np.ndarray or isinstance(value, np.generic)) and not value.dtype.hasobject:
            return value.dtype.str, value.shape, value.tobytes()
        if id(value) in self.met:
            return "again", self.met[id(value)][0]
        name = self.constants.name(value) if kind.__eq__ is object.__eq__ else None
        if name == "self" or isinstance(value, ModuleType):
            return "constant", name or value.__name__
        if isinstance(value, type):
            return self.class_name(value)
        self.met[id(value)] = len(self.met), value
        try:
            if name is None or isinstance(value, enum.Enum):
                return self.content(value)
            return "constant", name, self.content(value)
        except TypeError:
            if name is None:
                raise
            return "constant", name  # such as a lock or a C object, which its name is enough for
        finally:
            self.leave(value)

    def items(self, values: Iterable[Any]) -> list[Any]:
        return [value if type(value) in ATOMS else self.read(value) for value in values]

    def class_name(self, kind: type) -> Any:
        return kind.__qualname__

    def leave(self, value: Any) -> None:
        del self.met[id(value)]

    def content(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind is not list and kind is not dict:
            self.left_out = self.left_out or _has_more_than_it_shows(value)
        if isinstance(value, tuple | list):
            return self.items(value)
        if isinstance(value, enum.Enum):
            own = self.read(value.value)
            return own if isinstance(value, int | str) else (kind.__qualname__, own)
        if isinstance(value, frozenset | set | dict):
            return sorted(map(self.as_bytes, value.items() if isinstance(value, dict) else value))
        if isinstance(value, FunctionType):
            if "<" not in value.__qualname__ and not value.__closure__:  # neither a lambda nor an inner function
                return value.__qualname__
            return value.__qualname__, _code(value.__code__), self.items(captured(value).values())
        if isinstance(value, BuiltinFunctionType):
            return value.__qualname__, self.read(value.__self__)
        if dataclasses.is_dataclass(value):
            return kind.__qualname__, [self.read(getattr(value, name)) for name in _compared(kind)]
        try:
            return self.recipe(value)
        except TypeError:
            return _Whole(self.constants).read(value)

    def recipe(self, value: Any) -> Any:
        """The object as `copy` and `pickle` see it, which is the only way into one that is written in C."""
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return recipe
        return self.read((*recipe[:3], *(tuple(items or ()) for items in recipe[3:5])))

    def as_bytes(self, value: Any) -> bytes:
        return _plain_bytes(value) or marshal.dumps(self.read(value), UNSHARED)


class _Whole(_Declared):
    def class_name(self, kind: type) -> Any:
        return kind.__qualname__, self.constants.name(kind)

    def leave(self, value: Any) -> None:
        """An object that is equal only to itself stays numbered, since `a is b` can then be a rule of the game."""
        if type(value).__eq__ is not object.__eq__:
            super().leave(value)

    def content(self, value: Any) -> Any:
        kind: Any = type(value)
        if isinstance(value, enum.Enum):
            return self.class_name(kind), value.name, self.read(value.value)
        stored = sorted(attributes(value).items())
        parts = [(name, self.read(part)) for name, part in stored if name not in _derived(kind)]
        return self.class_name(kind), parts, self.built_in_part(value)

    def built_in_part(self, value: Any) -> Any:
        if isinstance(value, tuple | list):
            return self.items(value)
        if is_all_python(type(value)):  # type: ignore[arg-type]
            return None
        if isinstance(value, frozenset | set):
            return self.items(self.in_order(value))
        if isinstance(value, dict):
            return self.items(value.items())
        if isinstance(value, FunctionType | BuiltinFunctionType):
            return super().content(value)
        if isinstance(value, np.ndarray):
            return value.shape, self.read(tuple(value.flat) if value.dtype.hasobject else np.asarray(value))
        if isinstance(value, int | float | str | bytes):
            return value.__getnewargs__()
        return self.recipe(value)

    def in_order(self, items: Iterable[Any]) -> list[Any]:
        """A set's items in an order that does not depend on their addresses."""

        def alone(item: Any) -> bytes:
            reader = _Declared(self.constants)
            reader.met = dict(self.met)
            return reader.as_bytes(item)

        return sorted(items, key=alone)


def _has_more_than_it_shows(value: Any) -> bool:
    """Whether an object has attributes that `_Declared` may not read."""
    kind: Any = type(value)
    if isinstance(value, enum.Enum | FunctionType) or _is_a_librarys(kind):
        return False
    stored = attributes(value).keys() - _derived(kind)
    if dataclasses.is_dataclass(value):
        return bool(stored - set(_compared(kind)))
    if isinstance(value, tuple | list | frozenset | set | dict):
        return bool(stored)
    hooks = ("__getstate__", "__reduce__", "__reduce_ex__")
    return any(isinstance(getattr(kind, hook), FunctionType) for hook in hooks)


@cache
def _is_a_librarys(kind: type) -> bool:
    """Such as `Fraction`, which can be trusted to tell `pickle` all that it holds."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return bool(file and is_library(file)) and not dataclasses.is_dataclass(kind)


def _code(code: CodeType) -> Any:
    """What tells two lambdas apart, even on one line."""
    values = [_code(value) if isinstance(value, CodeType) else value for value in code.co_consts]
    return code.co_code, code.co_names, values


@cache
def _compared(dataclass: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(dataclass) if field.compare]


@cache
def _derived(kind: type) -> set[str]:
    """The attributes that `cached_property` works out from the others."""
    return {name for base in kind.__mro__ for name, member in vars(base).items() if isinstance(member, cached_property)}
