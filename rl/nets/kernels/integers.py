"""Dense layers in 16-bit integers, for self-play. They do what dense.py does, in under half the time.

A vector holds twice as many of these as floats, and an activation of 0 is skipped. Each output's weights are rounded
with a unit of their own, and so are each sample's activations. The outputs keep two or three digits.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.nets.kernels.dense import give_outputs, plan_of
from rl.nets.kernels.integer_vectors import LARGEST, MOST_COLUMNS, TERMS_AT_ONCE, add_panel, round_activations
from rl.nets.kernels.vectors import LANES, aligned_zeros, rounded_up

CHUNK = 32

LARGEST_TOTAL = 60_000
"""Of the sizes of one output's weights. With that, a sum fits in 16 bits, whatever the activations."""


class IntegerLayers:
    """`layers` as they are now, rounded. A layer's matrix is in *panels* of columns, each `[inputs, columns]`."""

    def __init__(self, layers: Sequence[Any], residual: bool) -> None:
        self.plan, size = plan_of(layers, residual, _shape)
        self.flat = aligned_zeros(size, dtype=np.int16)
        self.outputs = len(layers[-1].bias)
        widest = max(self.plan["inputs"].max() + 1, self.plan["stride"].max())
        self.units, self.biases = aligned_zeros(2, len(layers), rounded_up(widest, TERMS_AT_ONCE) + LANES)
        for index, layer in enumerate(layers):
            self.biases[index, : layer.out_features] = layer.bias.detach().numpy()
            _round_weights(layer.weight.detach().numpy(), self.plan, index, self.flat, self.units[index])

    def run(self, inputs: Array, extra: Array, added: Array, logits: Array, raw: Array) -> None:
        _run_layers(inputs, extra, self.flat, self.plan, self.units, self.biases, added, logits, raw)


def _shape(inputs: int, outputs: int) -> tuple[int, int]:
    return inputs, rounded_up(outputs, LANES)


@inner
def _panel_width(columns: int, left: int) -> int:
    """That of the panel that begins at column `left`. The last takes a few more, to spare a narrow one."""
    return columns - left if columns - left <= MOST_COLUMNS else MOST_COLUMNS - LANES


@kernel(_nrt=False, fastmath={"reassoc"})
def _round_weights(weights: Array, plan: Array, index: int, flat: Array, units: Array) -> None:
    layer = plan[index]
    left = 0
    while left < layer.stride:
        width = _panel_width(layer.stride, left)
        panel = flat[layer.start + left * layer.rows :]
        for column in range(min(width, layer.outputs - left)):
            own = weights[left + column]
            total = largest = np.float32(1e-20)
            for term in range(len(own)):
                total += abs(own[term])
                largest = max(largest, abs(own[term]))
            unit = max(total / np.float32(LARGEST_TOTAL), largest / np.float32(LARGEST))
            units[left + column] = unit * 2**16
            for term in range(len(own)):
                panel[term * width + column] = np.int32(np.rint(own[term] / unit))
        left += width


@kernel
def _run_layers(
    inputs: Array,
    extra: Array,
    flat: Array,
    plan: Array,
    units: Array,
    biases: Array,
    added: Array,
    logits: Array,
    raw: Array,
) -> None:
    """`x` has each layer's inputs, and then the outputs. `rounded` has the inputs again, in `row_units`."""
    chunk = min(CHUNK, len(inputs))
    x = np.zeros((len(plan) + 1, chunk, units.shape[1]), np.float32)
    rounded = np.zeros((len(plan), chunk, units.shape[1]), np.int16)
    row_units = np.empty(chunk, np.float32)
    for start in range(0, len(inputs), CHUNK):
        count = min(CHUNK, len(inputs) - start)
        for row in range(count):
            _take_inputs(inputs[start + row], extra[start + row], plan[0].inputs, x[0, row])
        for index in range(len(plan)):
            size = plan[index].inputs
            for row in range(count):
                row_units[row] = round_activations(x[index, row], size, rounded[index, row])
            _apply_layer(flat, plan, index, units[index], biases[index], rounded[index, :count], row_units, x)
        for row in range(count):
            give_outputs(x[len(plan), row], added, logits, raw, start + row)


@inner
def _take_inputs(inputs: Array, extra: int, size: int, x: Array) -> None:
    """`extra` follows the inputs, if the first layer's `size` is one more."""
    for i in range(len(inputs)):
        x[i] = inputs[i]
    if size > len(inputs):
        x[len(inputs)] = extra


@inner
def _apply_layer(
    flat: Array, plan: Array, index: int, units: Array, bias: Array, rounded: Array, row_units: Array, x: Array
) -> None:
    """y = relu(x @ weights + bias). A panel stays in the CPU's cache while all the rows go through it."""
    layer = plan[index]
    floor = np.float32(0 if index < len(plan) - 1 else -np.inf)
    left = 0
    while left < layer.stride:
        width = _panel_width(layer.stride, left)
        panel = flat[layer.start + left * layer.rows :]
        for row in range(len(rounded)):
            y = x[index + 1, row, left:]
            base = bias[left:]
            if layer.residual:
                skipped = x[index - 1, row, left:]
                for j in range(width):
                    y[j] = base[j] + skipped[j]
                base = y
            add_panel(rounded[row], panel, units[left:], base, y, (layer.rows, width), (row_units[row], floor))
        left += width
