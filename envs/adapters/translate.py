"""Making a user's object into something that Numba can compile, with its methods left as they were written.

`self` becomes a value of a type of its own. Its attributes are that type's constants, and its methods that type's.
"""

import hashlib
import inspect
import marshal
from collections.abc import Callable
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.core.extending import models, overload_attribute, overload_method, register_model
from numba.core.imputils import lower_constant
from numba.core.typing.typeof import typeof_impl

from envs.adapters.code import is_library
from envs.adapters.constants import names_in
from envs.adapters.empties import with_typed_empties

OPTIONS: dict[str, Any] = {"boundscheck": True, "nogil": True}
OVERLOADING: dict[str, Any] = {"jit_options": OPTIONS, "strict": False}

OR_NONE = "_or_none"
"""After a method's name: the same method `with_typed_empties`."""

_LONGEST_TUPLE = 100


class _SelfType(types.Dummy):
    """Each `Translation` derives a class from this."""


class _Self:
    def __init__(self, kind: _SelfType) -> None:
        self.kind = kind


typeof_impl.register(_Self)(lambda value, _context: value.kind)
lower_constant(_SelfType)(lambda context, _builder, _kind, _value: context.get_dummy_value())


class Translation:
    """`this` stands for `user` in compiled code, with the `methods` and all that they use. `move` is any move."""

    def __init__(self, user: Any, methods: list[str], move: Any) -> None:
        self._user, self._facts = user, hashlib.sha256()
        self._type: Any = type("SelfType", (_SelfType,), {})
        register_model(self._type)(models.OpaqueModel)
        self._members: set[str] = set()
        self._functions: dict[FunctionType, FunctionType] = {}
        self._jitted: dict[Any, Any] = {}
        self.files: set[str] = set()
        """Those that hold the code."""
        for method in methods:
            self._add_member(method, getattr(user, method))
            self._add_member(
                f"{method}{OR_NONE}", with_typed_empties(getattr(user, method), move if method == "legal" else None)
            )
        self.digest = self._facts.hexdigest()[:16]
        """Of all the code and constants."""
        self.this = _Self(self._type(f"{type(user).__name__}<{self.digest}.{id(self):x}>"))
        for function in self._functions.values():  # code from the disk's cache is linked by name
            function.__qualname__ += f"_{self.digest}"

    def _add_member(self, name: str, value: Any) -> None:
        if name in self._members:
            return
        self._members.add(name)
        self._note(name)
        if isinstance(value, MethodType) and isinstance(value.__func__, FunctionType):
            method = self._copied(value.__func__)

            def choose(*_arguments: Any, **_named: Any) -> FunctionType:
                return method

            choose.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
            overload_method(self._type, name, **OVERLOADING)(choose)
        else:
            overload_attribute(self._type, name)(_giving(self._constant(value)))

    def _copied(self, function: FunctionType) -> FunctionType:
        """The same code, with its globals and its closure as constants. Any name in it may be a member of `self`."""
        if function not in self._functions:
            code, scope = function.__code__, {"__name__": __name__, "__builtins__": __builtins__}
            cells = tuple(CellType() for _ in code.co_freevars)
            copy = self._functions[function] = FunctionType(code, scope, function.__name__, None, cells)
            copy.__defaults__ = function.__defaults__ and tuple(map(self._constant, function.__defaults__))
            self.files.add(code.co_filename)
            self._note(_essence(code))
            for cell, old in zip(cells, function.__closure__ or (), strict=True):
                cell.cell_contents = self._constant(old.cell_contents)
            for name in names_in(code):
                if name in function.__globals__ and name not in scope:
                    scope[name] = self._constant(function.__globals__[name], names_in(code))
                if not name.startswith("__") and hasattr(self._user, name):
                    self._add_member(name, getattr(self._user, name))
        return self._functions[function]

    def _constant(self, value: Any, used: list[str] | None = None) -> Any:
        """`value` as Numba can hold it. Lists become arrays or tuples. Of a module, only the `used` names count."""
        inner = getattr(value, "py_func", value)  # one that the user has jitted would not check its indices
        if isinstance(inner, FunctionType) and not is_library(inner.__code__.co_filename):
            copy = self._copied(inner)
            return self._jitted.setdefault(inner, numba.njit(**OPTIONS)(copy))
        if isinstance(value, ModuleType) and not is_library(getattr(value, "__file__", None) or "<frozen"):
            module = ModuleType(value.__name__)
            vars(module).update({name: self._constant(vars(value)[name]) for name in used or () if name in vars(value)})
            return module
        if isinstance(value, list | set | frozenset | range):
            items = sorted(value) if isinstance(value, set | frozenset) else value
            parts = tuple(map(self._constant, items))
            return self._constant(np.array(parts, None if parts else np.int64)) if _is_table(parts) else parts
        if type(value) is tuple:
            return tuple(map(self._constant, value))
        self._note((value.dtype.str, value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(value))
        return value

    def _note(self, fact: Any) -> None:
        self._facts.update(marshal.dumps(fact, 2))


def _giving(constant: Any) -> Callable[[Any], Callable[[Any], Any]]:
    def choose(this: Any) -> Callable[[Any], Any]:
        def get(this: Any) -> Any:
            return constant

        get.__qualname__ += f"_{hashlib.sha256(repr(constant).encode() + str(id(constant)).encode()).hexdigest()[:16]}"
        return get

    return choose


def _is_table(parts: tuple[Any, ...]) -> bool:
    """Whether they are numbers, or arrays of one shape. A few tuples stay tuples, since they may be moves."""
    if all(isinstance(part, int | float | np.number) for part in parts):
        return True
    rows = (np.ndarray, tuple) if len(parts) > _LONGEST_TUPLE else np.ndarray
    return all(isinstance(part, rows) for part in parts) and len({np.shape(part) for part in parts}) == 1


def _essence(code: CodeType) -> Any:
    values = [_essence(value) if isinstance(value, CodeType) else repr(value) for value in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, values
