"""What the rules cost, in lines of Python run. Unlike seconds, that is the same on every machine and every day."""

import sys
from collections.abc import Callable
from typing import Any


def lines_run(work: Callable[[], object]) -> int:
    count = 0

    def note_line(_frame: Any, _event: str, _argument: Any) -> Any:
        nonlocal count
        count += 1
        return note_line

    before = sys.gettrace()
    sys.settrace(note_line)
    try:
        work()
    finally:
        sys.settrace(before)
    return count
