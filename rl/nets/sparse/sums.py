"""Summing rows of the sparse network's table, which takes as long as fetching them from memory does."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel, prefetch
from rl.nets.kernels.rows import sum_rows
from rl.nets.kernels.vectors import aligned_zeros
from rl.nets.network import ScaledRows

_STAYS_IN_CACHE = 3 * 2**19
"""The rows of a table of up to this many bytes come quickly enough, and asking for them early costs more."""


class Summing(NamedTuple):
    """What the rows that `B` positions select are summed from, and into."""

    rows: Array
    units: Array
    """These two are the table, as in `ScaledRows`."""
    first_rows: Array
    """`[B]`: the row that is always on, which is the mover's own."""
    sums: Array
    """`[views x B, 2 x width]`, or a single row that is used over again."""
    gated: Array
    """`[B, views, width]`: relu(first half) x second half, of each sum."""


class ByteTable:
    """A copy of `weights` with a byte for each. Its rounding moves a weight about as far as one gradient step does."""

    def __init__(self, weights: Array, most_selected: int) -> None:
        self.weights = weights
        self.table = ScaledRows(aligned_zeros(*weights.shape, dtype=np.int8), np.zeros(weights.shape[1], np.float32))
        self.largest = min(127, (2**15 - 1) // most_selected)
        """So that no sum overflows 16 bits."""

    def refresh(self) -> None:
        _round_all(self.weights, self.largest, *self.table)


def in_16_bits(weights: Array | None) -> ScaledRows | None:
    """A large table in 16 bits, which is fetched in half the time. A value moves by less than 0.001."""
    if weights is None or weights.nbytes <= _STAYS_IN_CACHE:
        return None
    table = ScaledRows(aligned_zeros(*weights.shape, dtype=np.int16), np.zeros(weights.shape[1], np.float32))
    _round_all(weights, 2**15 - 1, *table)
    return table


@kernel(fastmath=True)
def _round_all(weights: Array, largest: int, rows: Array, units: Array) -> None:
    fit_units(weights, largest, units)
    factors = 1 / units
    for row in range(len(weights)):
        round_row(weights[row], factors, largest, rows[row])


@inner(fastmath=True)
def fit_units(matrix: Array, largest: int, units: Array) -> None:
    """Give each column the unit in which its greatest entry is `largest`."""
    for j in range(len(units)):
        units[j] = 1e-20
    for row in range(len(matrix)):
        for j in range(len(units)):
            units[j] = max(units[j], abs(matrix[row, j]))
    for j in range(len(units)):
        units[j] /= largest


@inner(fastmath=True)
def round_row(weights: Array, factors: Array, largest: int, row: Array) -> None:
    limit = np.float32(largest)
    for j in range(len(row)):
        row[j] = np.int32(np.rint(min(max(weights[j] * factors[j], -limit), limit)))


@kernel(_nrt=False)
def sum_selected(into: Summing, selected: Array, halves: Array) -> None:
    """For features with one view, whose rows are all listed first. It reads one half of the table at a time."""
    for half in range(2):
        for b in range(len(selected)):
            if halves[b] == half:
                selected[b, 1] = into.first_rows[b]
                if into.rows.size * into.rows.itemsize > _STAYS_IN_CACHE:
                    _fetch_early(into.rows, selected[_next_in_half(halves, b)])
                sum_and_gate(into, selected[b, 1 : selected[b, 0] + 1], b, 0)


@inner
def _next_in_half(halves: Array, b: int) -> int:
    """The next position that reads the same half, or else the last."""
    later = min(b + 1, len(halves) - 1)
    while later < len(halves) - 1 and halves[later] != halves[b]:
        later += 1
    return later


@inner(fastmath=True)
def sum_and_gate(into: Summing, rows: Array, b: int, view: int) -> None:
    total = into.sums[min(view * len(into.gated) + b, len(into.sums) - 1)]
    sum_rows(into.rows, rows, into.units, total, False)
    gated = into.gated[b, view]
    second = total[len(gated) :]
    for j in range(len(gated)):
        gated[j] = max(total[j], np.float32(0)) * second[j]


@inner
def _fetch_early(rows: Array, selected: Array) -> None:
    entries = rows.reshape(-1)
    size = rows.shape[1]
    line = 64 // rows.itemsize  # the entries in a line of the CPU's cache
    ahead = min(4 * line, size)  # how many of a row to fetch early. The CPU goes on from there.
    for i in range(1, np.uint32(selected[0] + 1)):
        start = np.int64(selected[i]) * size
        prefetch(entries, start)
        if ahead > line:
            for further in range(1, 4):
                prefetch(entries, start + min(further * line, ahead - 1))
