"""One spelling for the name of a user's object, and for the arguments that follow a name. Nothing here runs code."""

import ast
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

from envs.code_names import SPEC
from envs.errors import UserError

NO_FILE = "FILE.py"
"""Stands for the file of a class that has none, as in a notebook."""

_LONGEST_ARGUMENTS = 10_000


def code_name(spec: Any) -> str:
    """`FILE.py:Class(arguments)` in one spelling, with no folder, so that a run still opens after a move."""
    if not isinstance(spec, str):
        return object_name(spec)
    path, name = split_spec(spec)
    return f"{path.name}:{name}{spelled_arguments(arguments_in(spec))}"


def arguments_in(spec: str) -> str:
    """What follows the name in `FILE.py:Class(7, name="x")`."""
    match = SPEC.fullmatch(spec.strip())
    return (match and match[3]) or "()"


def file_and_class(name: str) -> tuple[str, str]:
    """The two parts of a `code_name`. The second has the arguments."""
    file = split_spec(name)[0].name
    return file, name.partition(f"{file}:")[2]


def split_spec(spec: str) -> tuple[Path, str]:
    """The file, and the name in it."""
    match = SPEC.fullmatch(spec.strip())
    if match is None or not match[2]:
        file = match[1] if match else "FILE.py"
        raise UserError(f"{spec[:200]!r} should name a file and a class in it, as in {file[:200]}:Class")
    return Path(match[1]).expanduser(), match[2].strip()


def object_name(spec: Any) -> str:
    """`FILE.py:NAME` for a class, an instance or a function."""
    named = spec if isinstance(spec, type | FunctionType) else type(spec)
    file = getattr(sys.modules.get(named.__module__), "__file__", None) or ""
    return f"{Path(file).name if file.endswith('.py') else NO_FILE}:{named.__name__}"


def spelled_arguments(text: str) -> str:
    return spell(*read_arguments(text))


def spell(given: Sequence[Any], named: Mapping[str, Any]) -> str:
    """Such as `(7, name='x')`. Empty if there are none."""
    words = [*map(repr, given), *(f"{key}={named[key]!r}" for key in sorted(named))]
    return f"({', '.join(words)})" if words else ""


def read_arguments(text: str) -> tuple[list[Any], dict[str, Any]]:
    """The literals in `(7, name="x")`."""
    try:
        call = ast.parse(f"f{text}" if len(text) <= _LONGEST_ARGUMENTS else "", mode="eval").body
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise ValueError
        named = {word.arg or "": ast.literal_eval(word.value) for word in call.keywords}
        if "" in named or len(named) < len(call.keywords):
            raise ValueError
        return [ast.literal_eval(value) for value in call.args], named
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise UserError(
            f"cannot read the arguments {text[:200]}. They should be numbers, text in quotes, True, False, None or "
            """lists of those, each given once, as in 'FILE.py:Class(size=7, name="x")'"""
        ) from None


def missing_code(flag: str, name: str, source: object = "a saved setting") -> UserError:
    """The refusal to run the `name` that `source` asks for."""
    return UserError(
        f"{source} names the code {name[:200]}, and Nought runs only code that you name yourself. "
        f"Add {flag} {shlex.quote(name[:200])}, with the path to that file (in Python, {flag[2:]}=...)."
    )
