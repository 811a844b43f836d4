"""Signs of life on standard error: a progress bar on a terminal, and elsewhere a line every few seconds."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TextIO, TypeAlias

from envs.activity import activity
from rl.console.messages import say
from rl.console.streams import expendable

LOG_SECONDS = 4.0

Show: TypeAlias = Callable[[float, str], None]
"""Takes the share of the work that is done, and a few words on it."""

_Describe: TypeAlias = Callable[[], str] | None
_tasks: ContextVar[list[_Describe]] = ContextVar("tasks")


@contextmanager
def heartbeat(describe: _Describe) -> Iterator[None]:
    """Say `describe()` every few seconds, or with None keep quiet. Of nested blocks, the innermost speaks.

    A thread does the talking, so it goes on while a kernel compiles or a slow game takes its step. Nested blocks
    share its clock, so that several short waits do not add up to a long silence.
    """
    with ExitStack() as stack:
        if (tasks := _tasks.get(None)) is None:
            tasks, ended = [None], threading.Event()
            stack.callback(_tasks.reset, _tasks.set(tasks))
            thread = threading.Thread(target=_beat, args=(tasks, ended, sys.stderr), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(ended.set)
        tasks.append(describe)
        stack.callback(tasks.pop)
        yield


@contextmanager
def waiting(task: str) -> Iterator[None]:
    """For a block or function whose work is of unknown length. It says nothing unless there is a wait."""
    with heartbeat(lambda: f"{task}: {activity()}..." if activity() else f"{task}..."):
        yield


@contextmanager
def progress_bar(title: str) -> Iterator[Show]:
    """Yields `show(share_done, status)`. The bar disappears at the end."""
    if not sys.stderr.isatty():
        latest = 0.0, ""

        def show(done: float, status: str) -> None:
            nonlocal latest
            latest = done, status

        with heartbeat(lambda: "{} {:4.0%}  {}".format(title, *latest).rstrip()):
            yield show
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        console=Console(file=expendable(sys.stderr)),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=5,
    )
    with heartbeat(None), bar:
        task = bar.add_task(title, total=1, status="")
        yield lambda done, status: bar.update(task, completed=done, status=status)


def _beat(tasks: list[_Describe], ended: threading.Event, stream: TextIO) -> None:
    """It keeps its own `stream`, because the work may redirect standard error to quieten a library."""
    last = time.monotonic()
    while not ended.wait(LOG_SECONDS / 10):
        if (describe := tasks[-1]) and time.monotonic() - last >= LOG_SECONDS:
            last = time.monotonic()
            say(describe(), stream)
