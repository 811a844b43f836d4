"""How every Numba kernel in the project is compiled."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic


def kernel(function: Callable[..., Any] | None = None, /, *, signature: Any = None, **options: Any) -> Any:
    """`numba.njit` that releases the GIL and caches on disk, where any folder can be written.

    Numba notices a change only in the kernel's own file. After editing a kernel that other files call, delete the
    `__pycache__` folders (`make clean`).
    """

    def compile_(target: Callable[..., Any]) -> Any:
        arguments = () if signature is None else (signature,)
        settings = {"nogil": True, "error_model": "numpy", **options}
        try:
            return numba.njit(*arguments, cache=True, **settings)(target)
        except RuntimeError:  # neither the install folder nor the user's cache folder is writable
            return numba.njit(*arguments, **settings)(target)

    return compile_ if function is None else compile_(function)


def _popcount(_typing: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), emit


def _lowest_bit(_typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.uint64), emit


popcount: Any = intrinsic(_popcount)
"""Inside a kernel: the number of set bits in a uint64."""

lowest_bit: Any = intrinsic(_lowest_bit)
"""Inside a kernel: the index of a uint64's lowest set bit, or 64 for zero."""
