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

from envs.game import Array
from envs.jit import inner, kernel, prefetch

GAIN = 8.0
"""The weights count this many times, so that at the head's learning rate they soon reach the size of a logit."""


class Wiring(NamedTuple):
    patterns: Array
    """`[table rows]`: the row of shared weights for a row of the table, or -1."""
    windows: Array
    """`[table rows]`: the line or window that it belongs to."""
    slots: Array
    """`[windows, places]`: the slot to which each of those weights is added."""
    reads: Array
    """`[outputs, n]`: the slots whose sum is each logit, and then the raw value."""

    @property
    def slot_count(self) -> int:
        return int(max(self.slots.max(), self.reads.max())) + 1


def direct_in_torch(wiring: Wiring, weights: Tensor, rows: Tensor, on: Tensor) -> Tensor:
    """`[B, outputs]`, from the windows' rows `[B, windows]` and whether each is selected."""
    spread = torch.from_numpy(np.eye(wiring.slot_count, dtype=np.float32)[wiring.slots.ravel()])
    patterns = torch.from_numpy(wiring.patterns.clip(0).astype(np.int64))[rows]
    totals = GAIN * (embedding(patterns, weights) * on[..., None]).flatten(1) @ spread
    return totals[:, torch.from_numpy(wiring.reads.astype(np.int64))].sum(2)


@kernel(_nrt=False)
def add_direct(
    wiring: Wiring, selected: Array, views: int, picks: Array, weights: Array, totals: Array, outputs: Array
) -> None:
    """Fill `outputs` `[B, n]` from the first of each position's `views`. `totals` has room for the slots.

    `picks` says which `n` outputs each position wants. A single row serves them all.
    """
    for b in range(len(outputs)):
        _fetch_ahead(wiring, selected, b, views, weights)
        for slot in range(len(totals)):
            totals[slot] = 0
        for row in selected[b * views, 2 : selected[b * views, 0] + 1]:
            pattern, window = wiring.patterns[np.uint32(row)], np.uint32(wiring.windows[np.uint32(row)])
            if pattern >= 0:
                for place in range(weights.shape[1]):
                    totals[wiring.slots[window, place]] += np.float32(GAIN) * weights[np.uint32(pattern), place]
        wanted = picks[min(b, len(picks) - 1)]
        for i in range(outputs.shape[1]):
            outputs[b, i] = totals[wiring.reads[np.uint32(wanted[i]), 0]]
        for n in range(1, wiring.reads.shape[1]):
            for i in range(outputs.shape[1]):
                outputs[b, i] += totals[wiring.reads[np.uint32(wanted[i]), n]]


@kernel(_nrt=False)
def add_gradient(
    wiring: Wiring, selected: Array, views: int, picks: Array, slopes: Array, totals: Array, gradient: Array
) -> None:
    """`add_direct` backwards: from the outputs' `slopes` to the weights' `gradient`."""
    for b in range(len(slopes)):
        _fetch_ahead(wiring, selected, b, views, gradient)
        for slot in range(len(totals)):
            totals[slot] = 0
        wanted = picks[min(b, len(picks) - 1)]
        for i in range(slopes.shape[1]):
            for n in range(wiring.reads.shape[1]):
                totals[wiring.reads[np.uint32(wanted[i]), n]] += slopes[b, i]
        for row in selected[b * views, 2 : selected[b * views, 0] + 1]:
            pattern, window = wiring.patterns[np.uint32(row)], np.uint32(wiring.windows[np.uint32(row)])
            if pattern >= 0:
                for place in range(gradient.shape[1]):
                    gradient[np.uint32(pattern), place] += np.float32(GAIN) * totals[wiring.slots[window, place]]


@inner
def _fetch_ahead(wiring: Wiring, selected: Array, b: int, views: int, weights: Array) -> None:
    """Start loading the weights of the position after `b`."""
    following = selected[min((b + 1) * views, len(selected) - 1)]
    for row in following[2 : following[0] + 1]:
        prefetch(wiring.windows, row)
        prefetch(weights, wiring.patterns[np.uint32(row)])
