"""Training a sparse network's table, touching only the rows that a batch used.

A row's gradient is the sum of the slopes of the samples that selected it. It is made when the row is updated, and
never stored. With a byte table the slopes are rounded to bytes too, since each is fetched for dozens of rows.
"""

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel, prefetch
from rl.nets.kernels.rows import sum_rows
from rl.nets.kernels.vectors import aligned_zeros
from rl.nets.network import Front
from rl.nets.sparse.rmsprop import step_row
from rl.nets.sparse.sums import ByteTable, fit_units, round_row
from rl.settings.games import LearnSettings
from rl.threads import Workers, shares

_NO_COPY = np.empty((0, 0), np.int8), np.empty(0, np.float32), 0

MOST_TERMS = 256
"""So many bytes can be summed in 16 bits."""


class TableOptimiser:
    """Trains `table`, of which each of `views` selects up to `most` rows. `parts` are the shards' shares of a batch."""

    def __init__(
        self, table: Array, views: int, most: int, settings: LearnSettings, parts: list[slice], workers: Workers
    ) -> None:
        parts = [slice(part.start * views, part.stop * views) for part in parts]  # each view is a sample here
        self.table = table
        self.settings = settings
        self.parts = parts
        self.workers = workers
        self._bytes = ByteTable(table, most) if settings.byte_table else None
        self.stand_in = None if self._bytes is None else self._bytes.table
        """What training reads in place of the table, if anything."""
        self.moments = np.zeros((len(table), 2), np.float32)
        """A row's mean squared gradient, and the total weight of the terms in that mean."""
        self.slopes = aligned_zeros(parts[-1].stop, table.shape[1])
        """Each sample's sum of rows, which `note` turns into that sum's gradient."""
        self._terms = aligned_zeros(*self.slopes.shape, dtype=np.int8) if settings.byte_table else self.slopes
        self._units = np.ones((len(parts), table.shape[1]), np.float32)
        """What 1 stands for, in each shard's `_terms`."""
        self._samples = np.empty((len(parts), most * (parts[-1].stop // len(parts) + views)), np.int32)
        self._bounds = np.zeros((len(parts), len(table) + 2), np.int32)
        """`_samples[shard, _bounds[shard, row] : _bounds[shard, row + 1]]` selected the row."""
        self.refresh()

    def refresh(self) -> None:
        """Fit the stand-in's range to the table. Steps keep its rows up to date, within that range."""
        if self._bytes is not None:
            self._bytes.refresh()

    def decay(self, rates: float) -> None:
        """The weight decay of several steps, given the sum of their `rates`. It reaches unused rows too."""
        if self.settings.table_decay:
            self.table *= np.float32(np.exp(-self.settings.table_decay * rates))

    def note(self, shard: int, front: Front, halves: Array) -> None:
        """Take in a shard's samples. `front` has its sums in `slopes`, and its `inputs` hold their gradient."""
        _back_through_gate(front.sums, front.inputs)
        if self.settings.centre:
            _centre(front.sums, halves)
        if self.settings.byte_table:
            _round_slopes(front.sums, self._terms[self.parts[shard]], self._units[shard])
        _invert(front.selected, self.parts[shard].start, self._bounds[shard], self._samples[shard])

    def step(self, rate: float) -> None:
        """Update the rows that the noted samples selected. Each thread takes a range of the table."""
        terms = self._terms, self._units, self._bounds, self._samples
        rounded = self._bytes
        copy = _NO_COPY if rounded is None else (rounded.table.rows, 1 / rounded.table.units, rounded.largest)
        rate *= self.settings.table_rate_factor

        def update(rows: slice) -> None:
            _update(self.table, self.moments, terms, copy, rate, rows.start, rows.stop)

        self.workers.map(update, shares(len(self.table), len(self.parts)))


@kernel(_nrt=False)
def _back_through_gate(sums: Array, upstream: Array) -> None:
    """Overwrite `sums` with their gradient, given that of each view's relu(first half) x second half."""
    width = sums.shape[1] // 2
    for sample in range(len(sums)):
        view, b = divmod(np.uint32(sample), np.uint32(len(upstream)))
        first, second = sums[sample, :width], sums[sample, width:]
        up = upstream[b, view * width :]
        for j in range(width):
            opening, passing = first[j], second[j]
            first[j] = up[j] * passing * np.float32(opening > 0)
            second[j] = up[j] * max(opening, np.float32(0))


@kernel
def _centre(slopes: Array, halves: Array) -> None:
    """Take from each slope the mean of those in its half of the table.

    Every row would follow that mean, so a sum of a hundred would move a hundred steps at once, and shut its gates.
    """
    means = np.zeros((2, slopes.shape[1]), np.float32)
    counts = np.zeros(2, np.float32)
    for first in range(0, len(slopes), len(halves)):  # each view
        for b in range(len(halves)):
            counts[halves[b]] += 1
            _add_multiple(means[halves[b]], slopes[first + b], np.float32(1))
    for first in range(0, len(slopes), len(halves)):
        for b in range(len(halves)):
            _add_multiple(slopes[first + b], means[halves[b]], np.float32(-1) / counts[halves[b]])


@inner
def _add_multiple(total: Array, term: Array, factor: np.float32) -> None:
    for j in range(len(total)):
        total[j] += factor * term[j]


@kernel(fastmath=True)
def _round_slopes(slopes: Array, rounded: Array, units: Array) -> None:
    """What rounding takes from one sample goes to the next. A column then keeps its total, which centring made 0."""
    fit_units(slopes, 126, units)
    factors = 1 / units
    carried = np.zeros(len(units), np.float32)
    for b in range(len(slopes)):
        for j in range(len(units)):
            exact = slopes[b, j] * factors[j] + carried[j]
            rounded[b, j] = np.int32(np.rint(exact))
            carried[j] = exact - np.rint(exact)


@kernel(_nrt=False)
def _invert(selected: Array, first_sample: int, bounds: Array, samples: Array) -> None:
    """A counting sort, from each sample's rows to each row's samples."""
    for row in range(len(bounds)):
        bounds[row] = 0
    _each_entry(selected, first_sample, bounds[2:], samples[:0])
    for row in range(1, len(bounds)):
        bounds[row] += bounds[row - 1]
    _each_entry(selected, first_sample, bounds[1:], samples)


@inner
def _each_entry(selected: Array, first_sample: int, counts: Array, samples: Array) -> None:
    """Count each entry under its row, in the order of memory. If there are `samples`, it is placed by that count."""
    if selected.strides[0] < selected.strides[1]:  # by windows, which every sample has
        for i in range(1, selected.shape[1]):
            for b in range(len(selected)):
                _enter(selected[b, i], first_sample + b, counts, samples)
    else:
        for b in range(len(selected)):
            for i in range(1, np.uint32(selected[b, 0] + 1)):
                _enter(selected[b, i], first_sample + b, counts, samples)


@inner
def _enter(row: int, sample: int, counts: Array, samples: Array) -> None:
    place = counts[np.uint32(row)]
    counts[np.uint32(row)] = place + 1
    if len(samples):
        samples[np.uint32(place)] = sample


@inner
def _row_gradient(slopes: Array, units: Array, bounds: Array, samples: Array, row: int, total: Array) -> None:
    adds = False
    for shard in range(len(bounds)):
        end = bounds[shard, row + 1]
        for start in range(bounds[shard, row], end, MOST_TERMS):
            sum_rows(slopes, samples[shard, start : min(start + MOST_TERMS, end)], units[shard], total, adds)
            adds = True


@inner
def _is_used(bounds: Array, row: int) -> bool:
    terms = 0
    for shard in range(len(bounds)):
        terms += bounds[shard, row + 1] - bounds[shard, row]
    return terms > 0


@kernel(fastmath=True)
def _update(
    table: Array,
    moments: Array,
    terms: tuple[Array, Array, Array, Array],
    copy: tuple[Array, Array, int],
    rate: float,
    start: int,
    stop: int,
) -> None:
    """Step each used row from `start` to `stop`, and round it into the table's `copy` in bytes, if there is one."""
    slopes, units, bounds, samples = terms
    rounded, factors, largest = copy
    width = table.shape[1]
    total = np.empty(width, np.float32)
    entries = table.reshape(-1)
    for row in range(start, stop):
        if row + 2 < stop and _is_used(bounds, row + 2):
            for j in range(0, width, 16):
                prefetch(entries, (row + 2) * width + j)
        if _is_used(bounds, row):
            _row_gradient(slopes, units, bounds, samples, row, total)
            step_row(table[row], total, moments[row], rate, False)
            if len(rounded):
                round_row(table[row], factors, largest, rounded[row])
