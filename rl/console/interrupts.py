"""Turning Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that no number of them can break a save."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class Interrupted(Exception):
    """The work in progress is being dropped, because of a `StopRequest`."""


@dataclass
class StopRequest:
    """True once a signal has asked the program to stop."""

    signal: int = 0

    def __bool__(self) -> bool:
        return self.signal != 0

    def check(self) -> None:
        if self:
            raise Interrupted

    @property
    def exit_status(self) -> int:
        """What a shell reports for a process that the signal ended."""
        return 128 + self.signal


@contextmanager
def stop_requests() -> Iterator[StopRequest]:
    """Yields a flag that turns true on a signal. Only the main thread can receive one."""
    request = StopRequest()
    if threading.current_thread() is not threading.main_thread():
        yield request
        return

    def note(number: int, _frame: object) -> None:
        request.signal = number

    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` ignores it
        numbers.append(signal.SIGHUP)
    previous = {number: signal.signal(number, note) for number in numbers}
    try:
        yield request
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
