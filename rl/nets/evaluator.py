"""A network as the function that the search calls."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
import torch

from envs.game import Array, Game
from rl.nets.hardware import Hardware
from rl.nets.kernels import dense
from rl.nets.network import Network, ScaledRows
from rl.search.cache import Evaluator

CPU_CHUNK = 512
"""The activations of a larger batch fall out of the CPU's cache."""

_FP32_CPU = Hardware()


def is_compiled(network: Network, hardware: Hardware) -> bool:
    """Whether kernels run this network's dense part, in place of torch."""
    return hardware == _FP32_CPU and any(first.out_features <= dense.WIDEST for first in network.layers()[:1])


def make_evaluator(
    game: Game, network: Network, hardware: Hardware = _FP32_CPU, table: ScaledRows | None = None
) -> Evaluator:
    """A function from states to logits and values, by the network's weights as they are at each call.

    Threads may share it. Make it once the network is on its device. `table` stands in for a sparse network's own.
    """
    run_dense = _in_kernels(network) if is_compiled(network, hardware) else partial(_in_torch, network, hardware)

    def evaluate(states: Array) -> tuple[Array, Array]:
        to_play = game.to_play(states)
        front = network.front(game.observe(states), to_play, table)
        logits, raw = np.empty((len(states), game.num_actions), np.float32), np.empty(len(states), np.float32)
        run_dense(front.inputs, to_play, logits, raw)
        front.add_direct(logits, raw)
        return logits, np.tanh(raw, out=raw)

    return evaluate


def _in_torch(network: Network, hardware: Hardware, inputs: Array, to_play: Array, logits: Array, raw: Array) -> None:
    chunks = -(-len(raw) // CPU_CHUNK) if hardware.device == "cpu" else 1
    with torch.inference_mode(), hardware.autocast():
        for chunk in range(chunks):
            part = slice(len(raw) * chunk // chunks, len(raw) * (chunk + 1) // chunks)
            outputs = network.dense(hardware.tensor(inputs[part]), hardware.tensor(to_play[part]))
            logits[part], raw[part] = (output.to("cpu", torch.float32).numpy() for output in outputs)


def _in_kernels(network: Network) -> Callable[[Array, Array, Array, Array], None]:
    layers = network.layers()

    @lru_cache(maxsize=1)
    def packed(_version: int) -> dense.Matrices:
        """The weights as the kernels read them. torch counts a tensor's changes, and the layers all change together."""
        matrices = dense.Matrices(layers, network.residual)
        matrices.load()
        return matrices

    def run(inputs: Array, to_play: Array, logits: Array, raw: Array) -> None:
        weights = packed(layers[0].weight._version)
        dense.run_layers(inputs.reshape(len(raw), -1), to_play, weights.flat, weights.plan, weights.room, logits, raw)

    return run
