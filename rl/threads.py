"""Python threads over kernels that release the GIL. Work is split the same way however they are scheduled."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Split(NamedTuple):
    """Into how many parts the games and a batch are divided, and whether they are worked on at the same time."""

    games: int
    batch: int
    overlap: bool = False

    @property
    def threads(self) -> int:
        """The most that it can keep busy."""
        return max(self.games, self.batch) + (1 if self.overlap else 0)


class Workers:
    """`threads` threads, of which the caller's is one. Whoever watches the caller's progress watches them all."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pool = None
        if threads > 1:
            from rl.thread_pool import Helpers

            self._pool = Helpers(threads - 1)

    def map(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        if self._pool is None or len(items) == 1:
            return [work(item) for item in items]
        return self._pool.share(work, items)

    def run(self, jobs: Sequence[Callable[[], R]]) -> list[R]:
        return self.map(lambda job: job(), jobs)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()


def shares(total: int, parts: int) -> list[slice]:
    """`range(total)` in `parts` pieces of nearly equal size."""
    return [slice(total * part // parts, total * (part + 1) // parts) for part in range(parts)]
