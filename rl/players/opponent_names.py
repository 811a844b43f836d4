"""What `--vs` can name. Reading it needs no game, so a mistake in it is found before anything is loaded."""

import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from envs.code_names import names_code
from envs.errors import UserError
from rl.players.child_process import split_command
from rl.players.levels import BEST_LEVEL
from rl.settings.limits import MAX_SIMULATIONS

MAX_DEPTH = 64

FIXED = ("minimax", "random", "mcts")
"""The kinds that need nothing but the game."""

KINDS = (*FIXED, "exploiter", "level", "gtp", "gomocup")
FORMS = "minimax, minimax:DEPTH, random, mcts:SIMS, exploiter, level:L, gtp:COMMAND, gomocup:COMMAND, FILE.py:function"

_LARGEST = {"minimax": MAX_DEPTH, "mcts": MAX_SIMULATIONS, "level": BEST_LEVEL}


class Named(NamedTuple):
    """One of the `KINDS`, `function` or `run`, with its number, command line, function or path."""

    kind: str
    argument: Any = None


def read_opponent(spec: Any) -> Named:
    if callable(spec):
        return Named("function", spec)
    if not isinstance(spec, str | Path) or not str(spec).strip():
        raise UserError(f"--vs needs an opponent: {FORMS} or a run")
    if isinstance(spec, Path):
        return Named("run", spec)
    kind, colon, rest = spec.partition(":")
    kind = kind.strip().lower()
    if kind in FIXED or (colon and kind == "level"):
        return _numbered(spec, kind, rest.strip() if colon else None)
    if kind == "exploiter" and not colon:
        return Named(kind)
    if colon and kind in ("gtp", "gomocup"):
        _require_program(rest)
        return Named(kind, rest.strip())
    if is_function(spec):
        return Named("function", spec.strip())
    return Named("run", spec)


def is_function(spec: Any) -> bool:
    """Whether it is a function or `FILE.py:function`, and so no run. A faulty name of that kind is refused."""
    if isinstance(spec, str) and names_code(spec) and not Path(spec).is_dir():
        _require_function(spec)
        return True
    return callable(spec)


def _require_program(command: str) -> None:
    program = split_command(command)[0]
    if not shutil.which(program):
        raise UserError(f"cannot start {program[:200]!r}: there is no such program. Give its whole path.")


def _require_function(spec: str) -> None:
    file, _, name = spec.strip().rpartition(":")
    if not name.strip().isidentifier():
        raise UserError(f"{spec[:200]!r} should name a file and a function in it, as in FILE.py:function")
    if not Path(file.strip()).expanduser().is_file():
        raise UserError(f"cannot read {file[:200]}: there is no such file")


def _numbered(spec: str, kind: str, number: str | None) -> Named:
    if number is None and kind != "mcts":
        return Named(kind)
    if number and re.fullmatch(r"[0-9]{1,9}", number) and 1 <= int(number) <= _LARGEST.get(kind, 0):
        return Named(kind, int(number))
    raise UserError(
        f"unknown opponent {spec[:80]!r}. Choose minimax, minimax:DEPTH (1 to {MAX_DEPTH}), random, "
        f"mcts:SIMS (1 to {MAX_SIMULATIONS:,}), level:L (1 to {BEST_LEVEL}) or a run"
    )
