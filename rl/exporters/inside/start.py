"""Loading Nought's own files where there is no NumPy."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


class _NoValue:
    """The class of nothing."""

    def __class_getitem__(cls, _item: object) -> type:
        return cls


@contextmanager
def numpy_in_name_only() -> Iterator[None]:
    """The files that read a class's answers allow for NumPy's values, which rules in a page never give."""
    numpy = ModuleType("numpy")
    vars(numpy).update(dict.fromkeys(["ndarray", "generic", "integer", "number", "bool_", "NDArray"], _NoValue))
    vars(numpy)["empty"] = tuple  # for the default of a field that a page does not read
    sys.modules["numpy"] = numpy
    sys.modules["numpy.typing"] = numpy
    yield
    # The user's files may try to import it, and must find that it is missing.
    del sys.modules["numpy"]
    del sys.modules["numpy.typing"]


def json_calls() -> Any:
    with numpy_in_name_only():
        from rl.exporters.inside.calls import Calls

    return Calls()
