"""A progress bar on standard error, or an occasional line where that is a log file."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rl.console.messages import say

LOG_SECONDS = 10


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, str], None]]:
    """Yields `show(share_done, status)`. The bar disappears at the end."""
    if not sys.stderr.isatty():
        yield _log_lines(title)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=5,
    ) as bar:
        task = bar.add_task(title, total=1, status="")
        yield lambda done, status: bar.update(task, completed=done, status=status)


def _log_lines(title: str) -> Callable[[float, str], None]:
    last = time.monotonic()

    def show(done: float, status: str) -> None:
        nonlocal last
        if time.monotonic() - last >= LOG_SECONDS:
            last = time.monotonic()
            say(f"{title} {done:4.0%}  {status}")

    return show
