"""Reading a config file of the user's, or of a run."""

import tomllib
from pathlib import Path
from typing import Any

from envs.errors import UserError
from envs.text import read_text
from rl.settings.base import flatten
from rl.settings.mistakes import not_toml

MAX_CONFIG_BYTES = 2**20


def read_toml(path: str | Path) -> dict[str, Any]:
    """A config file's settings, flattened."""
    text = read_text(path, MAX_CONFIG_BYTES)
    try:
        return flatten(tomllib.loads(text))
    except RecursionError:
        raise UserError(f"{path} is nested too deeply to be a config") from None
    except ValueError as error:
        raise UserError(not_toml(path, text, error)) from None
