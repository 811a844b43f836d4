"""Files that a command is asked to write."""

import os
from contextlib import suppress
from pathlib import Path

from envs.errors import UserError


def output_path(name: str | Path, ending: str = "", make_folder: bool = False) -> Path:
    """Where to write `name`. A file that cannot be written is refused now, before the work is done.

    With an `ending`, such as `.svg`, a name that promises another format is refused too.
    """
    path = Path(name).expanduser()
    if ending and path.suffix.lower() not in ("", ending):
        raise UserError(f"cannot write {path}: it would be {ending[1:].upper()}, so its name should end in {ending}")
    if make_folder:
        with suppress(OSError):  # the tests below say why
            path.parent.mkdir(parents=True, exist_ok=True)
    if os.path.isdir(path):
        raise UserError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(path.parent):
        raise UserError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise UserError(f"cannot write {path}: permission denied")
    return path
