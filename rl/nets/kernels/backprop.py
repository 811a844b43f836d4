"""The gradient of dense layers on the CPU, in one kernel call that leaves the GIL free."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from envs.game import Array
from envs.jit import inner, kernel
from rl.nets.kernels.dense import CHUNK, Matrices, forward, matrix_of, take_inputs
from rl.nets.kernels.loss import Targets, loss_slopes
from rl.nets.kernels.vectors import ROWS, aligned_zeros, multiply_add
from rl.nets.network import NO_ROWS, Front


class Backprop:
    """Finds the gradients of `layers`. Each of `shards` threads has buffers of its own."""

    def __init__(self, layers: Sequence[Any], residual: bool, shards: int) -> None:
        self.ahead, self.back = Matrices(layers, residual), Matrices(layers, residual, turned=True)
        room = self.ahead.room
        self._memory = [aligned_zeros(2, len(layers) + 1, CHUNK, room) for _ in range(shards)]
        self._scratch = [np.empty((2, max(room, CHUNK)), np.uint32) for _ in range(shards)]
        self._weights = [Matrices(layers, residual, turned=True) for _ in range(shards)]
        self._biases = [aligned_zeros(len(layers), room) for _ in range(shards)]
        self._views = [
            {
                parameter: torch.from_numpy(found[tuple(map(slice, parameter.shape))])
                for layer, *both in zip(layers, weights.matrices, biases, strict=True)
                for parameter, found in zip((layer.weight, layer.bias), both, strict=True)
            }
            for weights, biases in zip(self._weights, self._biases, strict=True)
        ]

    def load(self) -> None:
        """Call this whenever the weights have changed."""
        self.ahead.load()
        self.back.load()

    def gradients(self, shard: int, front: Front, to_play: Array, targets: Targets) -> dict[Tensor, Tensor]:
        """Each parameter's gradient, valid until the shard's next call.

        A front that has weights gets its outputs overwritten with their gradients.
        """
        inputs = front.inputs.reshape(len(to_play), -1)
        network = self.ahead.flat, self.ahead.plan, self.back.flat, self.back.plan
        buffers = self._memory[shard], self._scratch[shard], self._weights[shard].flat, self._biases[shard]
        _run(inputs, to_play, targets, inputs if len(front.selected) else NO_ROWS, front.direct, network, buffers)
        return self._views[shard]


@kernel(_nrt=False)
def _run(
    inputs: Array,
    extra: Array,
    targets: Targets,
    below: Array,
    added: Array,
    network: tuple[Array, Array, Array, Array],
    buffers: tuple[Array, Array, Array, Array],
) -> None:
    """Forwards, the loss and backwards, by chunks. `below` and `added` get their gradients, if they have rows."""
    (ahead, ahead_plan, back, plan), (memory, scratch, gradient, biases) = network, buffers
    x, slopes, last, actions = memory[0], memory[1], len(plan), targets.policy.shape[1]
    _clear(gradient)
    _clear(biases.reshape(-1))
    for start in range(0, len(inputs), CHUNK):
        count = min(CHUNK, len(inputs) - start)
        take_inputs(inputs[start : start + count], extra[start:], x[0])
        forward(ahead, ahead_plan, x, count, scratch)
        for row in range(count):
            _copy(x[last, row], slopes[last, row], actions + 1)
            if len(added):
                for j in range(actions + 1):
                    slopes[last, row, j] += added[start + row, j]
        loss_slopes(slopes[last, :count, :actions], slopes[last, :count, actions], targets, start)
        for index in range(last - 1, -1, -1):
            _step_back(index, count, len(below) > 0, x, slopes, back, plan, gradient, biases[index], scratch)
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
    layer, above, lowest = plan[index], slopes[index + 1], np.float32(-np.inf)
    shape = layer.outputs, count, layer.inputs
    total = matrix_of(gradient, layer)
    multiply_add(above, True, x[index], total, total, shape, lowest, scratch)
    for row in range(count):
        for j in range(layer.outputs):
            bias[j] += above[row, j]
    if index == 0 and not to_inputs:
        return
    for row in range(count + -count % ROWS):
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
