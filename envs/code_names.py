"""Names of the user's code, such as `FILE.py:Class(size=7)`. Nothing here runs that code."""

import re
from types import ModuleType
from typing import Any

SPEC = re.compile(r"(.+?\.py)\s*(?::+\s*([^:/\\(]*)(\(.*)?)?", re.IGNORECASE | re.DOTALL)
_OF_TOML = ("builtins", "datetime")


def names_code(spec: Any) -> bool:
    """Whether `spec` is the user's own: `FILE.py:Class`, or an object such as a class, an instance or a function."""
    if isinstance(spec, str):
        return SPEC.fullmatch(spec.strip()) is not None
    return callable(spec) or isinstance(spec, ModuleType) or type(spec).__module__ not in _OF_TOML
