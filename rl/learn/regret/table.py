"""What is kept of views from one iteration to the next."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from rl.algorithm.regret import discount

MOST_ENTRIES = 2**21
"""Of views times moves. Beyond that, the views that are met least are left to the network."""


class Table(NamedTuple):
    """A row for each view, in the order of `keys`, and a column for each of its legal moves. It is never changed."""

    keys: Array = np.empty(0, np.uint64)
    visits: Array = np.empty(0, np.float32)
    """How often regrets were added."""
    regrets: Array = np.empty((0, 1), np.float32)
    played: Array = np.empty((0, 1), np.float32)
    """The sum of the policies with which it was played. Its shares are the average policy."""

    @property
    def width(self) -> int:
        return int(self.regrets.shape[1])

    def find(self, keys: Array) -> tuple[Array, Array]:
        """Which of `keys` it has, as a mask, and the rows of those."""
        rows = self.keys.searchsorted(keys)
        found = rows < len(self.keys)
        found[found] = self.keys[rows[found]] == keys[found]
        return found, rows[found]

    def updated(self, newer: "Table") -> "Table":
        """With the rows of `newer`, which is at least as wide, in place of its own or beside them."""
        own = self._replace(regrets=padded(self.regrets, newer.width), played=padded(self.played, newer.width))
        both = Table._make(map(np.concatenate, zip(newer, own, strict=True)))
        _, rows = np.unique(both.keys, return_index=True)  # of equal keys it gives the first
        most_rows = MOST_ENTRIES // newer.width
        if len(rows) > most_rows:
            met = both.visits[rows] + both.played[rows].sum(axis=1)
            rows = rows[np.sort(np.argsort(-met, kind="stable")[:most_rows])]
        return both.take(rows)

    def take(self, rows: Array) -> "Table":
        return Table._make(column[rows] for column in self)

    def aged(self, iteration: int) -> "Table":
        """The average forgets faster than the regrets do, as in discounted CFR."""
        left = discount(iteration)
        return Table(self.keys, self.visits * left, self.regrets * left, self.played * left**2)


def padded(rows: Array, width: int) -> Array:
    """`rows` with zeros after them, up to `width` columns."""
    return np.pad(rows, ((0, 0), (0, width - rows.shape[1])))
