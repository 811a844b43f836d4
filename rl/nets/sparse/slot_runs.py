"""Finding the numbers that an observation writes one-hot, as OpenSpiel's do with scores.

Each value of such a number is a slot of its own, so nothing says that 41 is like 42. Slots that are near each other
therefore also select rows that they share.
"""

from collections.abc import Iterator

import numpy as np

from envs.arrays import Array

SHORTEST_RUN = 12
WIDTHS = (3, 8, 21)
"""Of the ranges that share a row. Their ends seldom meet, so together they also tell near numbers apart."""


def ranges_of_one_hot_numbers(seen: Array) -> Iterator[range]:
    """Each is some slots that should share a row. `seen` is `[positions, slots]`."""
    for run in _runs(seen):
        for width in WIDTHS:
            if width < len(run):
                yield from (run[start : start + width] for start in range(0, len(run), width))


def _runs(seen: Array) -> Iterator[range]:
    """Stretches of slots that hold only 0 and 1, and of which exactly one is 1 in every position."""
    is_bit = ((seen == 0) | (seen == 1)).all(axis=0)
    start = 0
    while start < len(is_bit):
        end = start
        ones = np.zeros(len(seen))
        while end < len(is_bit) and is_bit[end] and (ones + seen[:, end]).max() <= 1:
            ones += seen[:, end]
            end += 1
        if end - start >= SHORTEST_RUN and ones.all():
            yield range(start, end)
        start = max(end, start + 1)
