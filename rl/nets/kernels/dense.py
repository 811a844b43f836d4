"""Dense layers on the CPU, in one kernel call.

A search evaluates small batches on small layers, where calling torch costs as much as the arithmetic and holds the GIL.
Here a chunk of samples at a time passes through every layer. A sample's result does not depend on the others.

ReLU follows every layer but the last, whose outputs are the logits and then the raw values.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.nets.kernels.vectors import LANES, ROWS, aligned_zeros, multiply_add, rounded_up, to_panels
from rl.nets.network import Front

CHUNK = 64

WIDEST = 256
"""Wider layers outgrow the CPU's cache, and torch's matrix product handles that better."""

LAYER = np.dtype(
    [
        ("inputs", "i8"),
        ("outputs", "i8"),
        ("start", "i8"),  # of its matrix, in a flat array of them all
        ("rows", "i8"),
        ("stride", "i8"),
        ("residual", "?"),  # it adds the input of the layer before
    ],
    align=True,
)


def padded(size: int) -> int:
    """An odd number of whole vectors, so that a column does not fall into a few sets of the CPU's cache."""
    vectors = rounded_up(size, LANES) // LANES
    return (vectors | 1) * LANES


def plan_of(layers: Sequence[Any], residual: bool, shape: Callable[[int, int], tuple[int, int]]) -> tuple[Array, int]:
    """A `LAYER` for each, and the size of all their matrices. `shape` gives a matrix's, from its inputs and outputs.

    With `residual`, the layers between the first and the last are blocks of two.
    """
    plan = np.zeros(len(layers), LAYER)
    size = 0
    for index, layer in enumerate(layers):
        outputs, inputs = layer.weight.shape
        rows, stride = shape(inputs, outputs)
        adds = residual and 0 < index < len(layers) - 1 and index % 2 == 0
        plan[index] = inputs, outputs, size, rows, stride, adds
        size += rows * stride
    return plan, size


class Matrices:
    """A matrix for each layer, with a row for each input and one for the biases, or else `turned` as torch has it."""

    def __init__(self, layers: Sequence[Any], residual: bool, turned: bool = False) -> None:
        def shape(inputs: int, outputs: int) -> tuple[int, int]:
            return (padded(outputs), padded(inputs)) if turned else (inputs + 1, padded(outputs))

        self.plan, size = plan_of(layers, residual, shape)
        self.flat = aligned_zeros(size)
        self.matrices = [matrix_of.py_func(self.flat, layer) for layer in self.plan]
        self.room = padded(max(self.plan["inputs"].max() + 1, self.plan["outputs"].max()))
        """The length of a row of activations."""
        self.outputs = len(layers[-1].bias)
        self._turned = turned
        self._sources = [(layer.weight.detach().numpy(), layer.bias.detach().numpy()) for layer in layers]
        self.load()

    def load(self) -> None:
        """Copy the layers' weights as they are now, in panels."""
        for matrix, (weights, bias) in zip(self.matrices, self._sources, strict=True):
            if self._turned:
                to_panels(weights, matrix.ravel())
            else:
                to_panels(weights.T, matrix.ravel())
                matrix[-1, : len(bias)] = bias

    def run(self, inputs: Array, extra: Array, added: Array, logits: Array, raw: Array) -> None:
        run_layers(inputs, extra, self.flat, self.plan, self.room, added, logits, raw)


def outputs_of(weights: Any, front: Front, to_play: Array, values: int) -> tuple[Array, Array]:
    """The logits and the raw values, with the front's direct path. `weights` are `Matrices` or `IntegerLayers`."""
    count = len(to_play)
    logits = np.empty((count, weights.outputs - values), np.float32)
    raw = np.empty((count, values), np.float32)
    weights.run(front.inputs.reshape(count, -1), to_play, front.direct, logits, raw)
    return logits, raw[:, 0] if values == 1 else raw


@kernel(inline="always")
def matrix_of(flat: Array, layer: Any) -> Array:
    return flat[layer["start"] : layer["start"] + layer["rows"] * layer["stride"]].reshape(layer["rows"], -1)


@inner(forceinline=False)
def take_inputs(inputs: Array, extra: Array, x: Array) -> None:
    """`extra` `[n]` follows `inputs` `[n, size]`, in case the first layer takes one more. The last tile is filled."""
    for row in range(rounded_up(len(inputs), ROWS)):
        b = min(row, len(inputs) - 1)
        for i in range(inputs.shape[1]):
            x[row, i] = inputs[b, i]
        x[row, inputs.shape[1]] = extra[b]


@inner(forceinline=False)
def forward(flat: Array, plan: Array, x: Array, count: int, scratch: Array) -> None:
    """y = relu(x @ weights + bias), layer by layer.

    `x` is `[layers + 1, CHUNK, room]`: each layer's inputs, and then the outputs.
    """
    for index in range(len(plan)):
        layer = plan[index]
        weights = matrix_of(flat, layer)
        bias = weights[layer.inputs :]
        y = x[index + 1]
        columns = rounded_up(layer.outputs, LANES)
        if layer.residual:
            for row in range(rounded_up(count, ROWS)):
                for j in range(columns):
                    y[row, j] = bias[0, j] + x[index - 1, row, j]
        floor = np.float32(0 if index < len(plan) - 1 else -np.inf)
        base = y if layer.residual else bias
        multiply_add(x[index], False, weights, base, y, (count, layer.inputs, columns), floor, scratch)


@kernel
def run_layers(
    inputs: Array, extra: Array, flat: Array, plan: Array, room: int, added: Array, logits: Array, raw: Array
) -> None:
    x = np.empty((len(plan) + 1, CHUNK, room), np.float32)
    scratch = np.empty((2, room), np.uint32)
    for start in range(0, len(inputs), CHUNK):
        count = min(CHUNK, len(inputs) - start)
        take_inputs(inputs[start : start + count], extra[start:], x[0])
        forward(flat, plan, x, count, scratch)
        for row in range(count):
            give_outputs(x[len(plan), row], added, logits, raw, start + row)


@inner
def give_outputs(y: Array, added: Array, logits: Array, raw: Array, b: int) -> None:
    """Write sample `b`'s. `added` is as `Front.direct`."""
    actions = logits.shape[1]
    if len(added):
        for output in range(actions + 1):
            y[output] += added[b, output]
    for action in range(actions):
        logits[b, action] = y[action]
    for seat in range(raw.shape[1]):
        raw[b, seat] = y[actions + seat]
