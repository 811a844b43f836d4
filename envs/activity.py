"""What the rules' side of Nought is busy with, for whoever tells the user that it is still working."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_under_way: list[Callable[[], str]] = []


@contextmanager
def busy(describe: Callable[[], str]) -> Iterator[None]:
    _under_way.append(describe)
    try:
        yield
    finally:
        _under_way.remove(describe)


def activity() -> str:
    """Such as `surveying the game, 12,000 positions so far`. Empty if nothing long is under way."""
    return "".join(describe() for describe in _under_way[-1:])
