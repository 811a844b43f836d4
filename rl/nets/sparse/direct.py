"""The sparse network's direct path, from a pattern straight to the logits of the moves that touch it.

The pattern on a line or in a window adds to a *slot* for each of its cells, and to one for the value. A move's logit
is the sum of its cells' slots. Patterns of one kind share these weights, so what three in a row means is learned once.
The table and the head have to learn it for each place on the board.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from envs.arrays import Array
from envs.jit import inner, kernel

GAIN = 8.0
"""The weights count this many times, so that at the head's learning rate they soon reach the size of a logit."""

_Places = tuple[int, ...]
"""A tuple with an entry for each of a pattern's weights. Its length is part of its type, so loops over it unroll."""


class Wiring(NamedTuple):
    patterns: Array
    """`[table rows]`: the row of shared weights for a row of the table, or -1."""
    windows: Array
    """`[table rows]`: the line or window that it belongs to."""
    slots: Array
    """`[windows, places]`: the slot to which each of those weights is added."""
    reads: Array
    """`[outputs, n]`: the slots whose sum is each logit, and then the raw value."""
    slot_count: int


def direct_in_torch(wiring: Wiring, weights: Tensor, rows: Tensor, on: Tensor) -> Tensor:
    """`[B, outputs]`, from the windows' rows `[B, windows]` and whether each is selected."""
    spread = torch.from_numpy(np.eye(wiring.slot_count, dtype=np.float32)[wiring.slots.ravel()])
    patterns = torch.from_numpy(wiring.patterns.clip(0).astype(np.int64))[rows]
    totals = GAIN * (embedding(patterns, weights) * on[..., None]).flatten(1) @ spread
    return totals[:, torch.from_numpy(wiring.reads.astype(np.int64))].sum(2)


def direct_outputs(wiring: Wiring, rows: Array, picks: Array, weights: Array) -> Array:
    """`[B, n]`, from each position's `rows`, as in `Features.sum_rows`.

    `picks` says which `n` outputs each position wants. A single row serves them all.
    """
    outputs = np.empty((len(rows), picks.shape[1]), np.float32)
    _forwards(wiring, (0,) * weights.shape[1], rows, picks, weights.ravel(), outputs)
    return outputs


def direct_gradient(wiring: Wiring, rows: Array, picks: Array, slopes: Array, shape: tuple[int, ...]) -> Array:
    """`direct_outputs` backwards: from the outputs' `slopes` to the gradient of weights of that `shape`."""
    gradient = np.zeros(shape, np.float32)
    _backwards(wiring, (0,) * shape[1], rows, picks, slopes, gradient.ravel())
    return gradient


@kernel
def _forwards(wiring: Wiring, places: _Places, rows: Array, picks: Array, weights: Array, outputs: Array) -> None:
    slots = wiring.slots.reshape(-1)
    totals = np.empty(wiring.slot_count, np.float32)
    for b in range(len(outputs)):
        totals[:] = 0
        for i in range(2, np.uint32(rows[b, 0] + 1)):
            weight, slot = _firsts(wiring, rows[b, i], len(places))
            if weight >= 0:
                for place in range(len(places)):
                    totals[slots[np.uint32(slot + place)]] += weights[np.uint32(weight + place)]
        wanted = picks[min(b, len(picks) - 1)]
        for i in range(outputs.shape[1]):
            outputs[b, i] = np.float32(GAIN) * totals[wiring.reads[np.uint32(wanted[i]), 0]]
        for n in range(1, wiring.reads.shape[1]):
            for i in range(outputs.shape[1]):
                outputs[b, i] += np.float32(GAIN) * totals[wiring.reads[np.uint32(wanted[i]), n]]


@kernel
def _backwards(wiring: Wiring, places: _Places, rows: Array, picks: Array, slopes: Array, gradient: Array) -> None:
    slots = wiring.slots.reshape(-1)
    totals = np.empty(wiring.slot_count, np.float32)
    for b in range(len(slopes)):
        totals[:] = 0
        wanted = picks[min(b, len(picks) - 1)]
        for n in range(wiring.reads.shape[1]):
            for i in range(slopes.shape[1]):
                totals[wiring.reads[np.uint32(wanted[i]), n]] += np.float32(GAIN) * slopes[b, i]
        for i in range(2, np.uint32(rows[b, 0] + 1)):
            weight, slot = _firsts(wiring, rows[b, i], len(places))
            if weight >= 0:
                for place in range(len(places)):
                    gradient[np.uint32(weight + place)] += totals[slots[np.uint32(slot + place)]]


@inner
def _firsts(wiring: Wiring, row: int, places: int) -> tuple[int, int]:
    """Where a row's weights begin in the flat array, which is negative if it has none, and where its slots do."""
    return wiring.patterns[np.uint32(row)] * places, wiring.windows[np.uint32(row)] * places
