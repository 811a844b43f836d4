"""A linear layer that works out only a few outputs for each sample: those of its legal moves."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from envs.arrays import Array
from envs.jit import kernel


def picked_outputs(layer: nn.Linear, x: Tensor, picks: Array) -> Tensor:
    """`layer(x).gather(1, picks)`, for `picks` `[B, n]`. On a CPU its cost follows `n`."""
    if x.device.type != "cpu":
        return layer(x).gather(1, torch.from_numpy(picks).to(x.device))
    return _Picked.apply(x.float().contiguous(), layer.weight, layer.bias, picks)


def with_other_seats(picks: Array, values: int) -> Array:
    """`picks` end in the mover's value, and the network's other `values` come after that one."""
    return np.column_stack([picks[:, :-1], picks[:, -1:] + np.arange(values)])


class _Picked(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weights: Tensor, biases: Tensor, picks: Array) -> Tensor:
        context.arrays = x.detach().numpy(), weights.detach().numpy(), picks
        y = biases.detach().numpy()[picks]
        _add_products(*context.arrays, y)
        return torch.from_numpy(y)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        x, weights, picks = context.arrays
        gradients = tuple(np.zeros(shape, np.float32) for shape in (x.shape, weights.shape, len(weights)))
        _add_gradients(x, weights, picks, slopes.contiguous().numpy(), *gradients)
        return *map(torch.from_numpy, gradients), None


@kernel(_nrt=False, fastmath=True)
def _add_products(x: Array, weights: Array, picks: Array, y: Array) -> None:
    for b in range(len(x)):
        for i in range(picks.shape[1]):
            row = weights[picks[b, i]]
            total = np.float32(0)
            for j in range(len(row)):
                total += row[j] * x[b, j]
            y[b, i] += total


@kernel(_nrt=False, fastmath=True)
def _add_gradients(
    x: Array, weights: Array, picks: Array, slopes: Array, of_x: Array, of_weights: Array, of_biases: Array
) -> None:
    for b in range(len(x)):
        for i in range(picks.shape[1]):
            output = picks[b, i]
            slope = slopes[b, i]
            if slope:
                of_biases[output] += slope
                for j in range(x.shape[1]):
                    of_x[b, j] += slope * weights[output, j]
                for j in range(x.shape[1]):
                    of_weights[output, j] += slope * x[b, j]
