"""Messages for the user, and the commands and spellings that they suggest."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterable
from typing import TextIO

from envs.spelling import nearest
from envs.text import printable
from rl.console.streams import expendable


def say(message: str, stream: TextIO | None = None) -> None:
    """Tell the user something, on standard error. If nobody is listening, the work goes on."""
    print(printable(message), file=expendable(stream or sys.stderr), flush=True)


def command_line(module: str, *arguments: object) -> str:
    """`python -m module ...`, ready to paste."""
    return shell_words("python", "-m", module, *arguments)


def shell_words(*arguments: object) -> str:
    """A command that the user can paste into this system's shell."""
    words = [str(argument) for argument in arguments]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def suggest(word: str, known: Iterable[str]) -> str:
    """` Did you mean X?` for a known word that is close, or nothing."""
    return f" Did you mean {close}?" if (close := nearest(word, known)) else ""
