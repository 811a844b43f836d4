"""The sparse network's direct path, on boards where any cell can be played.

A line's pattern adds to the logit of each of its cells, and to the value. All lines share these weights, so what three
in a row means is learned once. The table and the head have to learn it for each place on the board.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from envs.game import Array
from envs.jit import kernel

GAIN = 8.0
"""The weights count this many times, so that at the head's learning rate they soon reach the size of a logit."""


class Wiring(NamedTuple):
    patterns: Array
    """`[table rows]`: the pattern that a row stands for, or -1."""
    outputs: Array
    """`[table rows, k + 1]`: its line's cells, and then the place of the value."""


def direct_in_torch(wiring: Wiring, weights: Tensor, rows: Tensor, on: Tensor) -> Tensor:
    """`[B, num_actions + 1]`, from each line's row `[B, lines]` and whether it is selected."""
    outputs = wiring.outputs[1 : len(wiring.outputs) // 2 : len(weights)].ravel()
    spread = torch.from_numpy(np.eye(int(outputs[-1]) + 1, dtype=np.float32)[outputs])
    patterns = torch.from_numpy(wiring.patterns.clip(0))[rows]
    return GAIN * (embedding(patterns, weights) * on[..., None]).flatten(1) @ spread


@kernel(_nrt=False)
def add_direct(patterns: Array, outputs: Array, selected: Array, weights: Array, totals: Array) -> None:
    for b in range(len(selected)):
        for row in selected[b, 2 : selected[b, 0] + 1]:
            for place in range(weights.shape[1]):
                totals[b, outputs[row, place]] += np.float32(GAIN) * weights[patterns[row], place]


@kernel(_nrt=False)
def add_gradient(patterns: Array, outputs: Array, selected: Array, slopes: Array, gradient: Array) -> None:
    for b in range(len(selected)):
        for row in selected[b, 2 : selected[b, 0] + 1]:
            for place in range(gradient.shape[1]):
                gradient[patterns[row], place] += np.float32(GAIN) * slopes[b, outputs[row, place]]
