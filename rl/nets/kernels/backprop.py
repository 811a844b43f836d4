"""The gradient of dense layers on the CPU, in one kernel call that leaves the GIL free."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.nets.kernels.dense import CHUNK, Matrices, forward, matrix_of, take_inputs
from rl.nets.kernels.loss import Targets, loss_slopes
from rl.nets.kernels.vectors import ROWS, aligned_zeros, multiply_add, rounded_up
from rl.nets.network import NO_ROWS, Front, Inputs


class _Weights(NamedTuple):
    """The `flat` and the `plan` of the matrices for the way forwards, and of the turned ones for the way back."""

    ahead: Array
    ahead_plan: Array
    back: Array
    back_plan: Array


class _Buffers(NamedTuple):
    """One thread's memory."""

    x: Array
    """`[layers + 1, CHUNK, room]`: each layer's inputs, and then the outputs."""
    slopes: Array
    """The loss's slope for each of those."""
    scratch: Array
    weight_gradients: Array
    """Laid out as the turned matrices are."""
    bias_gradients: Array


class Backprop:
    """Finds the gradients of `layers`. Each of `shards` threads has buffers of its own."""

    def __init__(self, layers: Sequence[Any], residual: bool, shards: int) -> None:
        self.ahead = Matrices(layers, residual)
        self.back = Matrices(layers, residual, turned=True)
        self._weights = _Weights(self.ahead.flat, self.ahead.plan, self.back.flat, self.back.plan)
        self._shards = [_buffers_for(layers, residual, self.ahead.room) for _ in range(shards)]

    def load(self) -> None:
        """Call this whenever the weights have changed."""
        self.ahead.load()
        self.back.load()

    def gradients(self, shard: int, inputs: Inputs, front: Front, targets: Targets) -> dict[Tensor, Tensor]:
        """Each parameter's gradient, valid until the shard's next call.

        A front that has weights gets its outputs overwritten with their gradients.
        """
        buffers, gradients = self._shards[shard]
        x = front.inputs.reshape(len(inputs.to_play), -1)
        below = x if len(front.selected) else NO_ROWS
        _run(x, inputs.to_play, targets, below, front.direct, self._weights, buffers)
        return gradients


def _buffers_for(layers: Sequence[Any], residual: bool, room: int) -> tuple[_Buffers, dict[Tensor, Tensor]]:
    """New buffers, and a view into them of each parameter's gradient."""
    x, slopes = aligned_zeros(2, len(layers) + 1, CHUNK, room)
    weights = Matrices(layers, residual, turned=True)
    biases = aligned_zeros(len(layers), room)
    gradients = {}
    for layer, matrix, bias in zip(layers, weights.matrices, biases, strict=True):
        outputs, inputs = layer.weight.shape
        gradients[layer.weight] = torch.from_numpy(matrix[:outputs, :inputs])
        gradients[layer.bias] = torch.from_numpy(bias[:outputs])
    return _Buffers(x, slopes, np.empty((2, max(room, CHUNK)), np.uint32), weights.flat, biases), gradients


@kernel(_nrt=False)
def _run(
    inputs: Array, extra: Array, targets: Targets, below: Array, added: Array, weights: _Weights, buffers: _Buffers
) -> None:
    """Forwards, the loss and backwards, by chunks. `below` and `added` get their gradients, if they have rows."""
    x, slopes, scratch, gradient, biases = buffers
    plan = weights.back_plan
    last = len(plan)
    actions = targets.policy.shape[1]
    outputs = actions + targets.value.shape[1]
    _clear(gradient)
    _clear(biases.reshape(-1))
    for start in range(0, len(inputs), CHUNK):
        count = min(CHUNK, len(inputs) - start)
        take_inputs(inputs[start : start + count], extra[start:], x[0])
        forward(weights.ahead, weights.ahead_plan, x, count, scratch)
        for row in range(count):
            _copy(x[last, row], slopes[last, row], outputs)
            if len(added):
                for j in range(actions + 1):
                    slopes[last, row, j] += added[start + row, j]
        if len(targets.slopes):
            for row in range(count):
                _copy(targets.slopes[start + row], slopes[last, row], outputs)
        else:
            loss_slopes(slopes[last, :count, :actions], slopes[last, :count, actions:outputs], targets, start)
        for index in range(last - 1, -1, -1):
            _step_back(index, count, len(below) > 0, x, slopes, weights.back, plan, gradient, biases[index], scratch)
        for row in range(count):
            if len(added):
                _copy(slopes[last, row], added[start + row], actions + 1)
            if len(below):
                _copy(slopes[0, row], below[start + row], below.shape[1])


@inner(forceinline=False)
def _step_back(
    index: int,
    count: int,
    to_inputs: bool,
    x: Array,
    slopes: Array,
    back: Array,
    plan: Array,
    gradient: Array,
    bias: Array,
    scratch: Array,
) -> None:
    """From the slopes of a layer's outputs, add to its gradient and find the slopes of its inputs."""
    layer = plan[index]
    above = slopes[index + 1]
    lowest = np.float32(-np.inf)  # no ReLU
    shape = layer.outputs, count, layer.inputs
    total = matrix_of(gradient, layer)
    multiply_add(above, True, x[index], total, total, shape, lowest, scratch)
    for row in range(count):
        for j in range(layer.outputs):
            bias[j] += above[row, j]
    if index == 0 and not to_inputs:
        return
    for row in range(rounded_up(count, ROWS)):
        if index + 1 < len(plan) and plan[index + 1].residual:
            _copy(slopes[index + 2, row], slopes[index, row], layer.inputs)
        else:
            _clear(slopes[index, row, : layer.inputs])
    shape = count, layer.outputs, layer.inputs
    multiply_add(above, False, matrix_of(back, layer), slopes[index], slopes[index], shape, lowest, scratch)
    if index == 0:
        return
    for row in range(count):  # back through the ReLU
        slope, awake = slopes[index, row], x[index, row]
        for j in range(layer.inputs):
            slope[j] *= np.float32(awake[j] > 0)


@inner
def _copy(source: Array, target: Array, size: int) -> None:
    for j in range(size):
        target[j] = source[j]


@inner
def _clear(target: Array) -> None:
    for j in range(len(target)):
        target[j] = 0
