"""Importing what comes with one of the project's extras."""

import importlib
from types import ModuleType

from envs.errors import UserError


def require(module: str, extra: str) -> ModuleType:
    """The module or, where it is missing, the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise UserError(
            f'this needs {module}, from the "{extra}" extra. In a clone of Nought, run: pip install -e ".[{extra}]"'
        ) from None
