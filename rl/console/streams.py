"""Output that may lose its reader, as when `head` has seen enough or the terminal is closed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TextIO, cast


class _Expendable:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with self._or_discard():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._or_discard():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _or_discard(self) -> Iterator[None]:
        try:
            yield
        except OSError:  # Python flushes again as it exits, and a failure then would change the status to 120
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


def expendable(stream: TextIO) -> TextIO:
    """`stream`, but what cannot be written to it is dropped in silence."""
    return cast(TextIO, _Expendable(stream))


@contextmanager
def expendable_stdout() -> Iterator[None]:
    """For a command whose work is a folder. No `print` can end it, not even one in the user's own rules."""
    with redirect_stdout(expendable(sys.stdout)):
        try:
            yield
        finally:
            sys.stdout.flush()
