"""Where a user's class is, so that a page can make the same instance of it."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from envs.adapters.identity.fingerprint import fingerprint
from envs.code_spelling import arguments_in, split_spec
from envs.errors import UserError


class Origin(NamedTuple):
    path: Path
    module: str
    """Empty for a file that is run by its path, and not imported from a package."""
    name: str
    arguments: str


def origin_of(spec: Any, user: Any) -> Origin:
    """`spec` is the game as the user gave it, and `user` the instance that Nought plays."""
    if isinstance(spec, str):
        path, name = split_spec(spec)
        return Origin(path.resolve(), "", name, arguments_in(spec))
    cls = type(user)
    module = sys.modules.get(cls.__module__)
    file = getattr(module, "__file__", None) or ""
    if not file.endswith(".py") or getattr(module, cls.__name__, None) is not cls:
        raise UserError(f"a page runs the file of {cls.__name__}, so that class has to be at the top of a .py file")
    if not _is_made_with_no_arguments(user):
        raise UserError(
            f"a page makes its own {cls.__name__}, and cannot tell how this one was made. Train and export with a game "
            f'such as "{Path(file).name}:{cls.__name__}(size=7)", or with a subclass that needs no arguments'
        )
    in_package = bool(getattr(module, "__package__", "")) and cls.__module__ != "__main__"
    return Origin(Path(file).resolve(), cls.__module__ if in_package else "", cls.__name__, "()")


def _is_made_with_no_arguments(user: Any) -> bool:
    """Attributes that play has added, such as caches, do not count."""
    try:
        fresh = getattr(type(user)(), "__dict__", {})
        return all(fingerprint(value) == fingerprint(vars(user)[name]) for name, value in fresh.items())
    except Exception:  # it needs arguments, or holds what cannot be compared
        return False
