"""The threads that help the caller's, where `Workers` has more than one."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Helpers(ThreadPoolExecutor):
    def share(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """The caller does the first item itself, and then any that no thread has been free to begin."""
        futures = [self.submit(copy_context().run, work, item) for item in items[1:]]
        try:
            results = [work(items[0])]
            for item, future in zip(items[1:], futures, strict=True):
                not_begun = future.cancel()
                results.append(work(item) if not_begun else future.result())
            return results
        finally:  # after an error too, no thread may be left at work
            wait([future for future in futures if not future.cancel()])
