"""The levels of one slot of `Slots`, and the ways to read them.

A slot's commonest level selects nothing, and the row that is always on speaks for it. So most slots cost nothing.
"""

import math
from collections.abc import Iterator

import numpy as np

from envs.arrays import Array
from envs.encoding.parts import ABSENT

_DECIMALS = 6
_MOST_STEPS = 128
"""A slot has a level for each step between its lowest and its highest number, up to this many."""
_QUANTILES = 64
_LEAST_ROOM = 5
_MOST_ROOM = 32
"""Levels beyond what random play reached: as many again within these limits, and then a few that double."""
_DOUBLINGS = 3
_MOST_CUTS = 24
_PAIR_CODES = 16


class Levels:
    """From the `column` of numbers that a slot had in random play. Each way to read it is a code for each level."""

    def __init__(self, column: Array) -> None:
        self.values = _values(np.unique(column.astype(np.float64).round(_DECIMALS)))
        """The number in the middle of each level."""
        self.edges = ((self.values[:-1] + self.values[1:]) / 2).clip(-3e38, 3e38).astype(np.float32)
        self.seen = self.edges.searchsorted(column, "right")
        self.all = np.arange(len(self.values))
        self.usual = int(np.bincount(self.seen).argmax())
        self.numbers = np.unique(self.seen[_is_a_number(self.values[self.seen])])
        """The levels at which it was seen to hold a number, and not an encoding's mark for something else."""
        self.is_ordered = len(self.numbers) > 3

    def alone(self, smooth: bool) -> Iterator[Array]:
        """A row for each *cut* that lies between the number and the usual one, so that near numbers share most rows.

        Each level also has a row of its own. If `smooth`, it has not where the cuts already tell it from the next.
        """
        exact = _without(self.all, self.usual)
        if self.is_ordered:
            low, high = self._reach(self.numbers)
            step = math.ceil((high - low) / _MOST_CUTS)
            for cut in range(low if self.usual < low else low + step, high + 1, step):
                yield np.where((self.all >= cut) != (self.usual >= cut), 0, -1)
            if smooth and step == 1:
                exact[low + 1 : high] = -1
        yield exact

    def for_a_pair(self, smooth: bool) -> Array:
        """Few codes, since a pair has a row for every two. If `smooth`, only "below", "above" and "far above"."""
        if smooth and self.is_ordered:
            above = self.seen[self.seen > self.usual]
            is_far = self.all > (np.median(above) if len(above) else self.all[-1])
            return _without(np.sign(self.all - self.usual) + is_far, self.usual)
        low, high = self._reach(self.seen)
        width = (high - low) // _PAIR_CODES + 1
        return _without(self.all.clip(low, high) // width, self.usual)

    def for_a_difference(self) -> Array:
        """Whole numbers, counted from the lowest. Other levels have no code."""
        lowest = self.values[self.numbers[0]] - (_MOST_ROOM if self.values[self.numbers[0]] else 0)
        counted = self.values - lowest
        is_counted = (counted == counted.round()) & (counted >= 0) & (counted <= _MOST_STEPS + 2 * _MOST_ROOM)
        return np.where(is_counted, counted, -1).astype(np.int64)

    def _reach(self, levels: Array) -> tuple[int, int]:
        """From the lowest of `levels` to half as far again as the highest, which strong play may well reach."""
        low = int(levels.min())
        high = int(levels.max())
        return low, min(high + (high - low) // 2, len(self.values) - 1)


def _is_a_number(values: Array) -> Array:
    below = ABSENT - values
    return (below < -0.5) | (np.abs(below - below.round()) > 1e-4)


def _values(seen: Array) -> Array:
    """Those that were `seen`, the steps between them, and more steps on both sides."""
    numbers = seen[_is_a_number(seen)]
    is_whole = (numbers == numbers.round()).all()
    step = 1.0 if is_whole or len(numbers) < 2 else np.diff(numbers).min()
    steps = round(np.ptp(numbers) / step) if len(numbers) else 0
    if steps > _MOST_STEPS:
        if len(numbers) > _MOST_STEPS:
            kept = np.quantile(numbers, np.linspace(0, 1, _QUANTILES), method="nearest")
            seen = np.union1d(seen[~_is_a_number(seen)], kept)
        steps = min(len(numbers), _MOST_STEPS)
        step = np.ptp(numbers) / steps
    elif steps:
        grid = numbers[0] + step * np.arange(steps)
        seen = np.union1d(seen, grid[np.abs(grid[:, None] - seen).min(axis=1) > step / 2])

    room = min(max(steps, _LEAST_ROOM), _MOST_ROOM)
    beyond = step * np.append(np.arange(1, room + 1), room * 2 ** np.arange(1, _DOUBLINGS + 1))
    start = numbers[0] if len(numbers) else 0
    end = numbers[-1] if len(numbers) else -1
    lower_numbers = start - beyond if start else []  # a count that starts at 0 seldom goes below it
    unknown_marks = min(seen[0], ABSENT - 1) - np.arange(-1, _LEAST_ROOM)
    return np.unique(np.concatenate([seen, end + beyond, lower_numbers, unknown_marks]).round(_DECIMALS))


def _without(groups: Array, usual: int) -> Array:
    """The levels' groups numbered from 0, and -1 for that of the `usual` level."""
    groups = groups - groups.min()
    return np.where(groups == groups[usual], -1, groups - (groups > groups[usual]))
