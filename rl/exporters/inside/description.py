"""What a page is told about its class, and loading that class."""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NamedTuple

from envs.code_spelling import read_arguments
from envs.user_code import users_code


class Description(NamedTuple):
    """What was found out or chosen at export. It travels as JSON."""

    file: str
    """The file to run, or empty for a class that is imported from `module`."""
    module: str
    name: str
    arguments: str
    """Such as `(players=3)`."""
    whole: bool
    """Whether a state's identity is its whole content."""
    several: bool
    max_moves: int
    limit_texts: dict[str, str]
    layout: dict[str, Any] | None
    """The fields of the `BoardLayout`, if the class has a board."""
    shows_board: bool
    """Whether the observation begins with the board's planes."""
    encoding: str


def make_user(folder: str, description: Description) -> Any:
    """The instance of the user's class. As in `load_module`, their folder comes first only while the file loads."""
    sys.path.insert(0, folder)
    with users_code(f"loading {description.file or description.module}"):
        module = _run_file(Path(folder, description.file)) if description.file else import_module(description.module)
    sys.path.remove(folder)
    sys.path.append(folder)
    given, named = read_arguments(description.arguments)
    with users_code(description.name + description.arguments):
        return getattr(module, description.name)(*given, **named)


def _run_file(path: Path) -> Any:
    spec: Any = spec_from_file_location("_nought_user", path)
    module = module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return module
